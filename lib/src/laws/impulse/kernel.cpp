// The impulses of hard balls, a vector of collisions at a time.
#include <algorithm>

#include "laws/impulse/collision.hpp"
#include "simd/target.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "laws/impulse/kernel.cpp"
#include <hwy/foreach_target.h>

#include "laws/movers-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::laws::HWY_NAMESPACE {

// As std::max and std::min. Highway's own treat NaN and -0 differently on different targets.
HWY_INLINE Doubles at_least(Doubles value, Doubles least) {
  return hn::IfThenElse(value < least, least, value);
}
HWY_INLINE Doubles at_most(Doubles most, Doubles value) { return hn::IfThenElse(value < most, value, most); }

/// Some vectors' numbers, to be read lane by lane.
template <std::size_t kCount>
class Spilled {
 public:
  HWY_INLINE explicit Spilled(const std::array<Doubles, kCount>& columns) {
#pragma GCC unroll 8
    for (std::size_t k = 0; k < kCount; ++k) hn::Store(columns[k], dd, &numbers_[k * kLanes]);
  }

  HWY_INLINE double number(std::size_t column, std::size_t lane) const {
    return numbers_[column * kLanes + lane];
  }
  HWY_INLINE Vec3 vector(std::size_t column, std::size_t lane) const {
    return {number(column, lane), number(column + 1, lane), number(column + 2, lane)};
  }

 private:
  HWY_ALIGN std::array<double, kCount * kLanes> numbers_;
};

/// Collisions and their balls, one in each lane. Spare lanes repeat the last, and are not stored.
class Colliders {
 public:
  HWY_INLINE Colliders(const CollisionRecords& records, std::span<const std::size_t> places)
      : records_(records), count_(std::min(places.size(), kLanes)) {
    for (std::size_t lane = 0; lane < kLanes; ++lane) places_[lane] = places[std::min(lane, count_ - 1)];
    const Quads own = load_quads([&](std::size_t lane) { return &collision(lane).normal; });
    normal_ = own.vector;
    push_ = own.fourth;
    a_ = load_movers([&](std::size_t lane) { return &records.motions[collision(lane).a]; });
    b_ = load_movers([&](std::size_t lane) { return &records.motions[collision(lane).b]; });
    per_mass_a_ = hn::IfThenZeroElse(a_.frozen, all(1) / a_.mass);
    per_mass_b_ = are_at_walls() ? all(0) : hn::IfThenZeroElse(b_.frozen, all(1) / b_.mass);
    if (records.rubbings == nullptr) return;
    drag_ = load_quads([&](std::size_t lane) { return &records.rubbings[places_[lane]].impulse; }).vector;
    const auto [ignored, squared_share, lever_a, lever_b] =
        load_transposed(dd, [&](std::size_t lane) { return &records.rubbings[places_[lane]].impulse.z; });
    twist_share_ = all(2.5) * squared_share;
    lever_a_ = lever_a;
    lever_b_ = lever_b;
  }

  HWY_INLINE void apply_support() {
    push_ = load_supports()[0];
    apply(push_ * normal_, mask_of(~0U));
    if (records_.rubbings != nullptr) apply_drag(drag_, mask_of(~0U));
  }

  /// Returns the speeds of approach.
  HWY_INLINE Doubles resolve() {
    const Vectors velocity = relative_velocity();
    const Doubles approach = hn::Neg(dot(velocity, normal_));
    const Doubles mobility = per_mass_a_ + per_mass_b_;
    const Doubles needed = approach / mobility;
    const Doubles borne = records_.supports != nullptr ? take_support(needed) : all(0);
    const auto [restitution, friction] = surface();
    const Doubles push = borne + (all(1) + restitution) * at_least(needed - borne, all(0));
    push_ += push;
    apply(push * normal_, mask_of(~0U));
    if (records_.rubbings != nullptr) rub(velocity, mobility, friction);
    return approach;
  }

  HWY_INLINE void store() const {
    store_balls(&Collision::a, a_, per_mass_a_);
    store_balls(&Collision::b, b_, per_mass_b_);
    const Spilled<4> impulses({push_, drag_.x, drag_.y, drag_.z});
    for (std::size_t lane = 0; lane < count_; ++lane) {
      records_.collisions[places_[lane]].push = impulses.number(0, lane);
      if (records_.rubbings != nullptr) records_.rubbings[places_[lane]].impulse = impulses.vector(1, lane);
    }
  }

 private:
  HWY_INLINE const Collision& collision(std::size_t lane) const { return records_.collisions[places_[lane]]; }
  /// A round has only pairs, or only walls.
  HWY_INLINE bool are_at_walls() const { return places_[0] >= records_.first_wall; }

  HWY_INLINE std::array<Doubles, 4> load_supports() const {
    return load_transposed(dd, [&](std::size_t lane) { return &records_.supports[places_[lane]].held; });
  }

  /// The restitution and the friction.
  HWY_INLINE std::array<Doubles, 2> surface() const {
    if (records_.mixtures == nullptr)
      return {all(records_.surface.restitution), all(records_.surface.friction)};
    const auto row =
        load_transposed(dd, [&](std::size_t lane) { return &records_.mixtures[places_[lane]].restitution; });
    return {row[0], row[1]};
  }

  /// Of ball a, from the other or the wall.
  HWY_INLINE Vectors relative_velocity() const {
    const Vectors velocity = a_.velocity - (are_at_walls() ? load_quads([&](std::size_t lane) {
                                                               return &records_.other_velocity(places_[lane]);
                                                             }).vector
                                                           : b_.velocity);
    if (records_.jumps == nullptr) return velocity;
    return velocity - load_quads([&](std::size_t lane) { return &records_.jumps[places_[lane]]; }).vector;
  }

  /// The share of a `needed` push that the supports take.
  HWY_INLINE Doubles take_support(Doubles needed) const {
    const auto [held, most, settled_approach, settled_parting] = load_supports();
    const Doubles taken = at_most(at_least(needed, hn::Neg(held)), most - held);
    const Spilled<1> now({held + taken});
    for (std::size_t lane = 0; lane < count_; ++lane)
      records_.supports[places_[lane]].held = now.number(0, lane);
    return taken;
  }

  /// The limit goes by the whole step's push.
  HWY_INLINE void rub(const Vectors& velocity, Doubles mobility, Doubles friction) {
    const Vectors slip =
        velocity - dot(velocity, normal_) * normal_ - cross(lever_a_ * a_.spin + lever_b_ * b_.spin, normal_);
    // A push along the surface of a solid sphere moves that point 7/2 times as much as it moves the center.
    Vectors wanted = drag_ - (all(1) / ((all(1) + twist_share_) * mobility)) * slip;
    const Doubles limit = friction * at_least(push_, all(0));
    wanted = at_most(all(1), limit / hn::Sqrt(dot(wanted, wanted))) * wanted;
    const Mask is_rough = friction > all(0);
    apply_drag(wanted - drag_, is_rough);
    drag_ = select(is_rough, wanted, drag_);
  }

  HWY_INLINE void apply(const Vectors& on_a, Mask lanes) {
    a_.velocity = select(lanes, a_.velocity + per_mass_a_ * on_a, a_.velocity);
    b_.velocity = select(lanes, b_.velocity - per_mass_b_ * on_a, b_.velocity);
  }

  HWY_INLINE void apply_drag(const Vectors& drag, Mask lanes) {
    apply(drag, lanes);
    const Vectors twist = twist_share_ * cross(drag, normal_);
    a_.spin = select(hn::And(lanes, lever_a_ > all(0)), a_.spin + (per_mass_a_ / lever_a_) * twist, a_.spin);
    b_.spin = select(hn::And(lanes, lever_b_ > all(0)), b_.spin + (per_mass_b_ / lever_b_) * twist, b_.spin);
  }

  /// Other threads may be reading a frozen ball, so that is never written to.
  HWY_INLINE void store_balls(Slot Collision::* end, const Movers& balls, Doubles per_mass) const {
    const auto& [velocity, spin, mass, frozen] = balls;
    const Spilled<6> motions({velocity.x, velocity.y, velocity.z, spin.x, spin.y, spin.z});
    const std::uint64_t are_free = bits_of(per_mass > all(0));
    for (std::size_t lane = 0; lane < count_; ++lane) {
      if ((are_free >> lane & 1) == 0) continue;
      Motion& motion = records_.motions[collision(lane).*end];
      motion.velocity = motions.vector(0, lane);
      if (records_.rubbings != nullptr) motion.spin = motions.vector(3, lane);
    }
  }

  const CollisionRecords& records_;
  std::size_t count_;
  std::array<std::size_t, kLanes> places_;
  Movers a_, b_;
  /// 0 for a frozen ball or a wall.
  Doubles per_mass_a_, per_mass_b_;
  Vectors normal_;
  Doubles push_;
  // Only where there is friction.
  Vectors drag_ = all(Vec3{});
  Doubles twist_share_ = all(0), lever_a_ = all(0), lever_b_ = all(0);
};

void apply_all_supports(const CollisionRecords& records, std::span<const std::size_t> places) {
  for (std::size_t first = 0; first < places.size(); first += kLanes) {
    Colliders colliders(records, places.subspan(first));
    colliders.apply_support();
    colliders.store();
  }
}

double resolve_all(const CollisionRecords& records, std::span<const std::size_t> places) {
  Doubles fastest = all(-HUGE_VAL);
  for (std::size_t first = 0; first < places.size(); first += kLanes) {
    Colliders colliders(records, places.subspan(first));
    fastest = at_least(fastest, colliders.resolve());
    colliders.store();
  }
  return hn::GetLane(hn::MaxOfLanes(dd, fastest));
}

}  // namespace carom::laws::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace carom::laws {

void apply_supports(const CollisionRecords& records, std::span<const std::size_t> places) {
  CAROM_KERNEL(apply_all_supports)(records, places);
}

double resolve(const CollisionRecords& records, std::span<const std::size_t> places) {
  return CAROM_KERNEL(resolve_all)(records, places);
}

}  // namespace carom::laws
#endif
