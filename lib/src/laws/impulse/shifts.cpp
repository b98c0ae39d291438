#include "laws/impulse/shifts.hpp"

#include <algorithm>

#include "dynamics/neighbors/overlaps.hpp"

namespace carom::laws {
namespace {

/// Inelastic balls are pushed apart by this share of their overlap in each step.
constexpr double kShareOfOverlap = 0.2;
/// That leaves this share of the smaller radius for each ball, so that a resting contact lasts.
constexpr double kOverlapLeft = 0.005;
/// Of that push, a ball that bears a load takes at least this share however heavy it is. The light ball under
/// it cannot give way.
constexpr double kLeastShareUnderLoad = 0.25;

Vec3 no_longer_than(Vec3 vector, double most) {
  return dot(vector, vector) > most * most ? (most / length(vector)) * vector : vector;
}

}  // namespace

void ImpulseShifts::apply(const Collisions& previous, bool met_midway) {
  sums_.make_room(previous.team);
  shifts_.resize(previous.patches.size());
  previous.team.for_each_block(
      previous.patches.size(), 1, [&](std::size_t index, std::size_t, std::size_t worker) {
        const dynamics::Patch& patch = previous.patches[index];
        std::vector<Sums>& sums = sums_[worker];
        if (sums.size() < patch.size()) sums.resize(patch.size());
        std::vector<Shift>& shifts = shifts_[index].item;
        shifts.clear();
        // Nothing may fail until the sums are clear again.
        shifts.reserve(std::min(patch.size(), 2 * patch.live_count + patch.wall_contacts.size()));
        add_up(previous, patch, sums);
        // A ball is shifted once, which also clears its sums.
        const auto shift = [&](Slot slot) {
          if (!patch.holds(slot) || !sums[slot - patch.begin].has_any) return;
          const Sums own = std::exchange(sums[slot - patch.begin], {});
          shifts.push_back({slot, shift_of(previous, slot, own, met_midway)});
        };
        patch.for_each_ball_in_contact(shift);
      });
  previous.team.for_each_block(shifts_.size(), 1, [&](std::size_t index, std::size_t, std::size_t) {
    for (const auto& [slot, by] : shifts_[index].item) previous.balls.sphere[slot].center += by;
  });
}

void ImpulseShifts::add_up(const Collisions& previous, const dynamics::Patch& patch,
                           std::vector<Sums>& sums) const {
  const dynamics::BallStore& balls = previous.balls;
  dynamics::Overlaps overlaps(previous.contacts(), patch);
  if (patch.is_dense()) parallel::fetch(&balls.motion[patch.begin], patch.size());
  patch.for_each_contact([&](std::size_t contact) {
    const auto [a, b] = patch.slots(contact);
    const Motion& of_a = balls.motion[a];
    const Motion& of_b = balls.motion[b];
    const bool bears_load = patch.history(contact)[kSupport] > 0;
    Vec3 apart;
    double share_of_a = of_a.frozen != 0 ? 0 : 1;
    if (surfaces_.at(patch, contact, balls).restitution < 1) {
      const auto [normal, depth] = overlaps.of(contact);
      const double left =
          (a == b ? 1 : 2) * kOverlapLeft * std::min(balls.sphere[a].radius, balls.sphere[b].radius);
      apart = (kShareOfOverlap * std::max(depth - left, 0.0)) * normal;
    }
    if (a != b && of_a.frozen == 0 && of_b.frozen == 0) {
      const double least = bears_load ? kLeastShareUnderLoad : 0;
      share_of_a = std::clamp(of_b.mass / (of_a.mass + of_b.mass), least, 1 - least);
    }
    const Vec3 force = patch.history(contact).vector(0);
    const auto add = [&](Slot slot, double sign, double share) {
      if (!patch.holds(slot) || balls.motion[slot].frozen != 0) return;
      Sums& own = sums[slot - patch.begin];
      own.force += sign * force;
      own.apart -= (sign * share) * apart;
      own.bears_load |= bears_load;
      own.has_any = true;
    };
    add(a, 1, share_of_a);
    if (a != b) add(b, -1, 1 - share_of_a);
  });
}

Vec3 ImpulseShifts::shift_of(const Collisions& previous, Slot slot, const Sums& sums, bool met_midway) const {
  const dynamics::BallStore& balls = previous.balls;
  const double mass = balls.motion[slot].mass;
  const Vec3 acceleration = gravity_ + balls.own_force(slot) / mass;
  const double half_square = 0.5 * previous.dt * previous.dt;
  const Vec3 bounce = (half_square / mass) * sums.force;
  const Vec3 shift =
      sums.apart + (met_midway && acceleration == Vec3{} ? bounce
                    : sums.bears_load ? no_longer_than(bounce, half_square * length(acceleration))
                                      : Vec3{});
  const double radius = balls.sphere[slot].radius;
  return radius > 0 ? no_longer_than(shift, CollisionLaw::kMostShift * radius) : shift;
}

}  // namespace carom::laws
