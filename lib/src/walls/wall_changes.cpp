#include "walls/wall_changes.hpp"

#include <algorithm>

#include "options/declared.hpp"

namespace carom::walls {

bool has_shape(const Wall& wall) { return !options::same(wall.shape, WallShape()); }

Wall with_motion_of(const Wall& motion, const Wall& wall) {
  Wall changed = motion;
  std::tie(changed.shape, changed.type, changed.name) = std::tie(wall.shape, wall.type, wall.name);
  if (motion.pivot == Wall{}.pivot) changed.pivot = wall.pivot;
  changed.remove_at = std::min(motion.remove_at, wall.remove_at);
  return changed;
}

bool have_one_past(const Wall& a, const Wall& b, double now) {
  return std::min(a.stop, now) == std::min(b.stop, now) &&
         std::ranges::all_of(options::differences(a, b), [](const std::string& name) {
           return name == "type" || name == "name" || name == "stop" || name == "remove_at";
         });
}

void start_no_earlier(double now, Wall& wall) {
  if (wall.start >= now || wall.stop < wall.start) return;
  wall.start = now;
  wall.stop = std::max(wall.stop, now);
}

WallState state_after(const MovingWall& before, const MovingWall& changed) {
  WallState state = changed.state();
  state.move = before.pose();
  const WallResponse* const response = changed.response();
  if (response == nullptr) return state;
  if (state.velocity == Vec3{}) state.velocity = response->free_part(before.state().velocity);
  if (state.spin == Vec3{}) state.spin = response->free_part_of_spin(before.state().spin);
  return state;
}

}  // namespace carom::walls
