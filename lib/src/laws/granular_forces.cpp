#include "laws/granular_forces.hpp"

#include <bit>
#include <limits>

#include "simd/target.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "laws/granular_forces.cpp"
#include <hwy/foreach_target.h>

#include "geometry/images-inl.hpp"
#include "laws/contact_vectors-inl.hpp"
#include "laws/friction-inl.hpp"
#include "simd/quad-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::laws::HWY_NAMESPACE {

/// A vector of contacts, each of a ball `a` with another ball or a wall, as the law sees them.
struct Meeting {
  Vectors normal;  ///< Toward a.
  Doubles overlap;
  Doubles radius_a, radius_b;  ///< A wall's is 0.
  Doubles least_radius;
  Doubles reduced_radius, reduced_mass;
  Vectors velocity;  ///< Of a's center, from b's.
  Vectors spin_a, spin_b;
  std::array<const GranularConstants*, kLanes> constants;
  /// The normal that `velocity` is split by.
  Vectors parting;
  /// From each center to where friction acts.
  Doubles lever_a, lever_b;
};

HWY_INLINE Vectors unit(const Vectors& vector, const Vectors& if_zero) {
  const Doubles size = hn::Sqrt(dot(vector, vector));
  return select(size > all(0), (all(1) / size) * vector, if_zero);
}

struct Movers {
  Vectors velocity, spin;
  Doubles mass;
  Mask frozen;
};

template <class MotionAt>
HWY_INLINE Movers load_movers(const MotionAt& motion_at) {
  const Quads linear = load_quads([&](std::size_t lane) { return &motion_at(lane)->velocity; });
  const Quads angular = load_quads([&](std::size_t lane) { return &motion_at(lane)->spin; });
  const hn::RebindToUnsigned<DoubleTag> du;
  const auto frozen_bit = hn::Set(du, std::bit_cast<std::uint64_t>(std::array<std::uint32_t, 2>{0, 1}));
  return {linear.vector, angular.vector, angular.fourth,
          hn::RebindMask(dd, hn::TestBit(hn::BitCast(du, linear.fourth), frozen_bit))};
}

HWY_INLINE Meeting meeting_of(const GranularStep& step, const Images& images, const Pair* pairs) {
  const Sphere* spheres = step.balls.sphere.data();
  const Motion* motions = step.balls.motion.data();
  const auto [center_a, radius_a] =
      load_quads([=](std::size_t lane) { return &spheres[pairs[lane].i].center; });
  const auto [center_b, radius_b] =
      load_quads([=](std::size_t lane) { return &spheres[pairs[lane].j].center; });
  const Movers a = load_movers([=](std::size_t lane) { return &motions[pairs[lane].i]; });
  const Movers b = load_movers([=](std::size_t lane) { return &motions[pairs[lane].j]; });

  const Vectors offset = images.shortest(center_b - center_a);
  const Doubles distance = hn::Sqrt(dot(offset, offset));
  const Doubles both_free = a.mass * b.mass / (a.mass + b.mass);
  const Vectors normal = select(distance > all(0), (all(-1) / distance) * offset, all(Vec3{-1, 0, 0}));
  Meeting meeting{
      .normal = normal,
      .overlap = hn::Max((radius_a + radius_b) - distance, all(0)),
      .radius_a = radius_a,
      .radius_b = radius_b,
      .least_radius = hn::Min(radius_a, radius_b),
      .reduced_radius = radius_a * radius_b / (radius_a + radius_b),
      .reduced_mass = hn::IfThenElse(a.frozen, b.mass, hn::IfThenElse(b.frozen, a.mass, both_free)),
      .velocity = a.velocity - b.velocity,
      .spin_a = a.spin,
      .spin_b = b.spin,
      .constants = {},
      .parting = normal,
      .lever_a = radius_a,
      .lever_b = radius_b};
  if (step.model.corrected_friction) {
    // Velocities are those of the middle of the step. Split by the normal of its end, they would make a slip
    // out of rolling, enough to hold a fine grain between two large ones (Vyas and others, 2025).
    if (step.stepped) meeting.parting = unit(all(-0.5 * step.dt) * meeting.velocity - offset, normal);
    // Levers that meet at one point keep angular momentum.
    const Doubles squeeze = distance / (radius_a + radius_b);
    meeting.lever_a *= squeeze;
    meeting.lever_b *= squeeze;
  }
  if (step.model.material_count == 1) return meeting;
  for (std::size_t lane = 0; lane < kLanes; ++lane) {
    meeting.constants[lane] =
        &step.model.between(motions[pairs[lane].i].material, motions[pairs[lane].j].material);
  }
  return meeting;
}

HWY_INLINE Meeting meeting_of(const GranularStep& step, const Images& /*images*/, const WallContact* walls) {
  const auto [normal, depth] = load_quads([=](std::size_t lane) { return &walls[lane].normal; });
  const Doubles radius =
      load_quads([&](std::size_t lane) { return &step.balls.sphere[walls[lane].slot].center; }).fourth;
  const Movers a = load_movers([&](std::size_t lane) { return &step.balls.motion[walls[lane].slot]; });
  const Vectors velocity = load_quads([=](std::size_t lane) { return &walls[lane].velocity; }).vector;
  const Vectors spin = load_quads([=](std::size_t lane) { return &walls[lane].spin; }).vector;
  Meeting meeting{.normal = normal,
                  .overlap = depth,
                  .radius_a = radius,
                  .radius_b = all(0),
                  .least_radius = radius,
                  .reduced_radius = radius,
                  .reduced_mass = a.mass,
                  .velocity = a.velocity - velocity,
                  .spin_a = a.spin,
                  .spin_b = spin,
                  .constants = {},
                  .parting = normal,
                  .lever_a = radius,
                  .lever_b = all(0)};
  if (step.model.corrected_friction && step.stepped) {
    const Vectors earlier = load_quads([=](std::size_t lane) { return &walls[lane].earlier_normal; }).vector;
    meeting.parting = unit(normal + earlier, normal);
  }
  for (std::size_t lane = 0; lane < kLanes; ++lane) {
    meeting.constants[lane] = &step.model.between(step.balls.motion[walls[lane].slot].material,
                                                  step.materials.of_wall(walls[lane].wall));
  }
  return meeting;
}

struct Response {
  SpringAndDashpot normal, tangent;
  Doubles friction, rolling_friction;
};

/// GranularConstants, for each lane.
HWY_INLINE Response constants_of(const GranularModel& model, const Meeting& meeting) {
  if (model.material_count == 1) {
    const GranularConstants& only = model.table[0];
    return {{all(only.kn), all(only.normal_damping)},
            {all(only.kt), all(only.tangent_damping)},
            all(only.friction),
            all(only.rolling_friction)};
  }
  const auto front = load_transposed(dd, [&](std::size_t lane) { return &meeting.constants[lane]->kn; });
  const auto back =
      load_transposed(dd, [&](std::size_t lane) { return &meeting.constants[lane]->normal_damping; });
  return {{front[0], front[2]}, {front[1], front[3]}, back[2], back[3]};
}

/// Takes out the two first-order errors that a time step puts into a rebound, which would otherwise cost a
/// restitution of 0.1 several percent. Both corrections vanish with the step.
HWY_INLINE Doubles damping_for_step(Doubles damping, const Meeting& meeting, Doubles normal_speed,
                                    double dt) {
  // The dashpot sees the velocity of half a step ago, which is too fast.
  damping = damping / (all(1) + damping * all(0.25 * dt) / meeting.reduced_mass);
  // A contact begins and ends between steps. These weights on its first two and last two add up to the time
  // that it really lasts.
  const Doubles travel = hn::Abs(normal_speed) * all(dt);
  const Doubles steps_deep =
      hn::IfThenElse(meeting.overlap < all(2) * travel, meeting.overlap / travel, all(2));
  return damping * hn::Min(all(1.5) * steps_deep, all(2) - all(0.5) * steps_deep);
}

HWY_INLINE Response response_of(const GranularStep& step, const Meeting& meeting, Doubles normal_speed) {
  const GranularModel& model = step.model;
  const Doubles c = model.hertz            ? hn::Sqrt(meeting.reduced_radius * meeting.overlap)
                    : model.from_materials ? meeting.reduced_radius * all(GranularModel::kHookeContactRadius)
                                           : all(1);
  Response response = constants_of(model, meeting);
  const auto scale = [&](SpringAndDashpot& part) HWY_ATTR {
    part.stiffness *= c;
    part.damping *=
        model.from_materials ? hn::Sqrt(meeting.reduced_mass * part.stiffness) : meeting.reduced_mass * c;
  };
  scale(response.normal);
  scale(response.tangent);
  if (model.from_materials)
    response.normal.damping = damping_for_step(response.normal.damping, meeting, normal_speed, step.dt);
  return response;
}

/// What the sliding and rolling springs of a contact share in one step.
struct Rubbing {
  const GranularStep& step;
  const Meeting& meeting;
  const Response& response;
  Doubles push;
  /// What a spring's stretch is scaled by before it grows.
  Doubles carried;

  /// A contact that pulls has no friction.
  HWY_INLINE Resistance corrected(const Vectors& spring, const Vectors& speed, Doubles friction) const {
    const Grip grip{meeting.normal, response.tangent, friction * hn::Max(push, all(0))};
    if (!step.stepped) return {resist(grip, spring, speed).force, spring};
    // The new stretch comes halfway through the step, and so gets half of that scaling.
    return resist(grip, carried * spring + (all(0.5 * step.dt) * (all(1) + carried)) * speed, speed);
  }

  HWY_INLINE Resistance as_lammps(const Vectors& spring, const Vectors& speed, Doubles friction) const {
    const Grip grip{meeting.normal, response.tangent, friction * hn::Abs(push)};
    if (!step.stepped) return {resist_as_lammps(grip, spring, speed).force, spring};
    return resist_as_lammps(grip, across(meeting.normal, spring + all(step.dt) * speed), speed);
  }
};

/// Divides only where a record may be broken, which is soon seldom.
HWY_INLINE void note_overlaps(const Meeting& meeting, parallel::Highest& deepest) {
  if (HWY_LIKELY(hn::AllTrue(dd, meeting.overlap < all(0.999 * deepest.value()) * meeting.least_radius)))
    return;
  deepest.offer(hn::GetLane(hn::MaxOfLanes(dd, meeting.overlap / meeting.least_radius)));
}

/// Returns the lanes that have blown up: a force that would fling a ball past its partner within one step.
HWY_INLINE Mask apply_law(const GranularStep& step, const Meeting& meeting, GranularContacts& contacts,
                          std::size_t first) {
  const Vectors& n = meeting.normal;
  const Doubles normal_speed = dot(meeting.velocity, meeting.parting);
  const Vectors sliding_speed =
      meeting.velocity - normal_speed * meeting.parting -
      cross(meeting.lever_a * meeting.spin_a + meeting.lever_b * meeting.spin_b, meeting.parting);
  const Response response = response_of(step, meeting, normal_speed);
  const Doubles push = response.normal.stiffness * meeting.overlap - response.normal.damping * normal_speed;
  if (step.stepped) note_overlaps(meeting, step.deepest_overlap);

  Rubbing rubbing{step, meeting, response, push, all(1)};
  if (step.model.hertz && (step.model.corrected_friction || step.model.rolling)) {
    rubbing.carried = stretch_of_same_energy(meeting.overlap,
                                             hn::Max(meeting.overlap + all(step.dt) * normal_speed, all(0)));
  }
  const Vectors spring = load(contacts.sliding_spring, first);
  const Resistance sliding = step.model.corrected_friction
                                 ? rubbing.corrected(spring, sliding_speed, response.friction)
                                 : rubbing.as_lammps(spring, sliding_speed, response.friction);
  const Vectors twist = cross(sliding.force, n);
  Vectors torque_a = meeting.lever_a * twist;
  Vectors torque_b = meeting.lever_b * twist;
  Resistance rolling{all(Vec3{}), all(Vec3{})};
  if (step.model.rolling) {
    const Vectors rolling_speed =
        meeting.reduced_radius * cross(meeting.spin_a - meeting.spin_b, meeting.parting);
    rolling =
        rubbing.corrected(load(contacts.rolling_spring, first), rolling_speed, response.rolling_friction);
    const Vectors couple = meeting.reduced_radius * cross(n, rolling.force);
    torque_a = torque_a + couple;
    torque_b = torque_b - couple;
  }

  const Mask sound = hn::And(
      hn::Abs(push) * all(step.dt * step.dt) <= meeting.reduced_mass * (meeting.radius_a + meeting.radius_b),
      dot(torque_a, torque_a) <= all(std::numeric_limits<double>::max()));
  const auto keep = [&](const Vectors& values, ContactVectors& column)
                        HWY_ATTR { store(select(sound, values, all(Vec3{})), column, first); };
  keep(push * n + sliding.force, contacts.force);
  keep(torque_a, contacts.torque_a);
  keep(torque_b, contacts.torque_b);
  keep(sliding.spring, contacts.sliding_spring);
  if (step.model.rolling) keep(rolling.spring, contacts.rolling_spring);
  return hn::Not(sound);
}

template <class Contact>
void find_all_forces(const GranularStep& step, std::span<const Contact> list, GranularContacts& contacts) {
  const Images images(step.cell);
  for (std::size_t first = 0; first < list.size(); first += kLanes) {
    const Mask blown = hn::And(apply_law(step, meeting_of(step, images, &list[first]), contacts, first),
                               hn::FirstN(dd, std::min(kLanes, list.size() - first)));
    if (HWY_LIKELY(hn::AllFalse(dd, blown))) continue;
    std::array<std::uint8_t, 8> lanes{};
    hn::StoreMaskBits(dd, blown, lanes.data());
    for (unsigned rest = lanes[0]; rest != 0; rest &= rest - 1) {
      const ContactKey key = key_of(list[first + std::countr_zero(rest)], step.balls);
      if (step.recalled == nullptr || step.recalled->find(key) == nullptr) step.blow_up.offer(key);
    }
  }
}

}  // namespace carom::laws::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace carom::laws {

void find_forces(const GranularStep& step, std::span<const Pair> pairs, GranularContacts& contacts) {
  CAROM_KERNEL(find_all_forces<Pair>)(step, pairs, contacts);
}

void find_forces(const GranularStep& step, std::span<const WallContact> walls, GranularContacts& contacts) {
  CAROM_KERNEL(find_all_forces<WallContact>)(step, walls, contacts);
}

}  // namespace carom::laws
#endif
