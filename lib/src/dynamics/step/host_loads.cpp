#include "dynamics/step/host_loads.hpp"

#include <cstring>

#include "geometry/limits.hpp"
#include "geometry/mass.hpp"

namespace carom::dynamics {

bool can_take(const Load& load, const Sphere& sphere, const Motion& motion) {
  return is_point(load.force) && is_point(load.torque) && (motion.mass > 0 || load.force == Vec3{}) &&
         (std::isnormal(moment_of_inertia(motion.mass, sphere.radius)) || load.torque == Vec3{});
}

std::span<const Load> HostLoads::ask(const Coupling& coupling, const Patch& patch, const BallStore& balls,
                                     double time) {
  const Slot begin = patch.begin;
  places_.clear();
  for (std::uint32_t place = 0; balls.vacancies > 0 && place < patch.size(); ++place) {
    if (!balls.is_vacant(begin + place)) places_.push_back(place);
  }
  const bool has_gaps = balls.vacancies > 0 && places_.size() < patch.size();
  const std::size_t rows = has_gaps ? places_.size() : patch.size();
  loads_.assign(patch.size(), {});
  const Motion* const motions = balls.contact_motion() + begin;
  const WorldView block({&balls.sphere[begin], motions, &balls.id[begin], &balls.type[begin],
                         has_gaps ? places_.data() : nullptr},
                        rows, time);
  try {
    if (rows > 0) coupling(block, {loads_.data(), rows});
  } catch (...) {
    exception_ = std::current_exception();
    loads_.assign(patch.size(), {});
  }
  for (std::size_t row = rows; has_gaps && row-- > 0;) std::swap(loads_[row], loads_[places_[row]]);
  for (std::size_t place = 0; place < patch.size(); ++place) {
    if (can_take(loads_[place], balls.sphere[begin + place], motions[place])) [[likely]]
      continue;
    loads_[place] = {};
    trouble_.add({.bad_load = balls.id[begin + place]});
  }
  return loads_;
}

}  // namespace carom::dynamics
