#include "dynamics/staging/new_planes.hpp"

#include <algorithm>

#include "carom/error.hpp"
#include "geometry/limits.hpp"
#include "geometry/plane.hpp"
#include "parallel/merge_blocks.hpp"
#include "walls/wall_changes.hpp"

namespace carom::dynamics {
namespace {

struct BallsBehind {
  std::uint64_t count = 0;
  /// To the far side of the farthest.
  double depth = 0;

  void add(const BallsBehind& other) { *this = {count + other.count, std::max(depth, other.depth)}; }
};

BallsBehind balls_behind(const Plane& plane, const Snapshot& world) {
  const BallStore& balls = world.state.balls;
  return world.setup.ranks->merged(parallel::merge_blocks(
      balls.size(), kBallGrain, world.setup.team, [&](std::size_t begin, std::size_t end) {
        BallsBehind found;
        for (std::size_t slot = begin; slot < end; ++slot) {
          if (balls.is_vacant(slot) || balls.motion[slot].frozen != 0) continue;
          const double above = height(world.setup.cell.inside_cell(balls.sphere[slot].center), plane);
          if (above < 0) found.add({1, balls.sphere[slot].radius - above});
        }
        return found;
      }));
}

}  // namespace

void check_new_planes(std::span<const Wall> adds, const Snapshot& world) {
  for (const Wall& wall : adds) {
    const Plane* const plane = std::get_if<Plane>(&wall.shape);
    if (plane == nullptr || !walls::has_shape(wall)) continue;
    const std::string name = wall.name.empty() ? "its new plane" : "the plane \"" + wall.name + "\"";
    const auto [count, depth] = balls_behind(normalized(*plane, name), world);
    if (count == 0) continue;
    throw Error(
        name + " has " + std::to_string(count) + " of the " + std::to_string(world.size()) +
        " balls behind it, and would throw them out. Its normal must point toward the balls; if it does, "
        "move the plane back by " +
        to_text(depth));
  }
}

}  // namespace carom::dynamics
