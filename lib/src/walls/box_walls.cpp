#include "carom/error.hpp"
#include "carom/wall.hpp"
#include "geometry/limits.hpp"
#include "parallel/float_mode.hpp"

namespace carom {

std::vector<Wall> box_walls(const Box& box) {
  const parallel::StandardFloatMode mode;
  check_vector("the box's min", box.min);
  check_vector("the box's max", box.max);
  std::vector<Wall> walls;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (box.min[axis] >= box.max[axis]) {
      throw Error("the box runs from " + to_text(box.min[axis]) + " to " + to_text(box.max[axis]) +
                  " along " + "xyz"[axis] + "; its min must be below its max");
    }
    Plane lower{.point = box.min};
    Plane upper{.point = box.max};
    lower.normal[axis] = 1;
    upper.normal[axis] = -1;
    walls.push_back({lower});
    walls.push_back({upper});
  }
  return walls;
}

}  // namespace carom
