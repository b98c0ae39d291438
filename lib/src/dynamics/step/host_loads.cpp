#include "dynamics/step/host_loads.hpp"

#include <cstring>

#include "geometry/limits.hpp"
#include "geometry/mass.hpp"
#include "parallel/prefetch.hpp"
#include "simd/target.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dynamics/step/host_loads.cpp"
#include <hwy/foreach_target.h>

#include "simd/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::dynamics::HWY_NAMESPACE {

using namespace simd::HWY_NAMESPACE;

/// The loads are followed by zeros, up to a whole vector.
bool are_in_range(std::span<const Load> loads) {
  const double* const numbers = &loads.front().force.x;
  Mask in_range = hn::FirstN(dd, kLanes);
  for (std::size_t k = 0; k < loads.size_bytes() / sizeof(double); k += kLanes)
    in_range = hn::And(in_range, hn::Abs(hn::Load(dd, numbers + k)) <= all(kLargestLength));
  return hn::AllTrue(dd, in_range);
}

}  // namespace carom::dynamics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace carom::dynamics {

bool can_take(const Load& load, const Sphere& sphere, const Motion& motion) {
  return is_point(load.force) && is_point(load.torque) && (motion.mass > 0 || load.force == Vec3{}) &&
         (std::isnormal(moment_of_inertia(motion.mass, sphere.radius)) || load.torque == Vec3{});
}

std::span<Load> HostLoads::ask(const Coupling& coupling, const Patch& patch, const BallStore& balls,
                               double time, bool may_have_points) {
  const Slot begin = patch.begin;
  places_.clear();
  for (std::uint32_t place = 0; balls.vacancies > 0 && place < patch.size(); ++place) {
    if (!balls.is_vacant(begin + place)) places_.push_back(place);
  }
  const bool has_gaps = balls.vacancies > 0 && places_.size() < patch.size();
  const std::size_t rows = has_gaps ? places_.size() : patch.size();
  const auto clear = [&] {
    loads_.reset(patch.size());
    std::memset(static_cast<void*>(loads_.data()), 0, (loads_.size() + 1) * sizeof(Load));
  };
  clear();
  if (!coupling) return loads_;
  const Motion* const motions = balls.contact_motion() + begin;
  // In a gas no contact has read these, and the host's loop would wait for each.
  parallel::fetch(motions, patch.size());
  const WorldView block(
      {&balls.sphere[begin], motions, &balls.id[begin], &balls.type[begin],
       has_gaps ? places_.data() : nullptr, balls.member.empty() ? nullptr : &balls.member[begin]},
      rows, time);
  try {
    if (rows > 0) coupling(block, {loads_.data(), rows});
  } catch (...) {
    exception_ = std::current_exception();
    clear();
  }
  for (std::size_t row = rows; has_gaps && row-- > 0;) std::swap(loads_[row], loads_[places_[row]]);
  if (!may_have_points && CAROM_KERNEL(are_in_range)(loads_)) return loads_;
  for (std::size_t place = 0; place < patch.size(); ++place) {
    if (can_take(loads_[place], balls.sphere[begin + place], motions[place])) [[likely]]
      continue;
    loads_[place] = {};
    trouble_.add({.bad_load = balls.id[begin + place]});
  }
  return loads_;
}

}  // namespace carom::dynamics
#endif
