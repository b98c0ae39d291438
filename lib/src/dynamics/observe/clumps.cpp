#include <algorithm>

#include "dynamics/observe/observation.hpp"
#include "dynamics/step/clumps/clump_motion.hpp"
#include "rigid/ball_union.hpp"

namespace carom::dynamics {

Clump clump_at(Slot lead, const BallStore& balls) {
  const RigidBody& body = balls.body[lead];
  return {balls.clump_of(lead),  {body.center, body.inertia.axes}, body.velocity, balls.motion[lead].spin,
          body.angular_momentum, balls.motion[lead].mass,          body.volume,   body.inertia.moments};
}

double net_share_of_room(Slot lead, const BallStore& balls, Flatness flatness) {
  std::vector<Sphere> shape;
  double of_balls = 0;
  for (const Slot slot : balls.slots_with(lead)) {
    shape.push_back({balls.member[slot].offset, balls.sphere[slot].radius});
    of_balls += flatness.room_of(shape.back().radius);
  }
  return (flatness.is_flat() ? rigid::area_of_union(shape, flatness) : balls.body[lead].volume) / of_balls;
}

std::vector<Clump> own_clumps(const BallStore& balls) {
  std::vector<Clump> clumps;
  for_each_lead(balls, 0, balls.size(), [&](Slot lead) { clumps.push_back(clump_at(lead, balls)); });
  std::ranges::sort(clumps, {}, &Clump::number);
  return clumps;
}

}  // namespace carom::dynamics
