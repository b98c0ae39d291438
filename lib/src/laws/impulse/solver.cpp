#include "laws/impulse/solver.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "dynamics/neighbors/overlaps.hpp"
#include "parallel/arrays.hpp"
#include "parallel/merge_blocks.hpp"
#include "parallel/prefetch.hpp"
#include "parallel/stage.hpp"

namespace carom::laws {
namespace {

using dynamics::BallStore;
using dynamics::History;
using dynamics::Patch;
using dynamics::WallContact;

/// A contact bears up to this many times the load that it began with. More is an impact, and bounces.
constexpr double kMostOfSupport = 2;
/// In a step, a load may grow by this many weights of the contact's own lighter ball, and by as many of the
/// heaviest one's if it bore half of that before. So an impact is not taken for a load.
constexpr double kSupportGrowth = 4;

// A contact is settled if it closes by less than this share of the smaller radius in a step. Once it is deep,
// the second holds.
constexpr double kLooselySettled = 1e-2;
constexpr double kTightlySettled = 1e-4;
constexpr double kDeep = 0.02;
/// Under so many times a ball's own weight, the load would bob on it. There the second holds too, and at most
/// the speed of one step's fall.
constexpr double kLaden = 256;

bool is_contact(const Patch& patch, std::size_t contact) {
  return patch.is_wall(contact) || patch.is_live(contact);
}

/// The acceleration of a ball that rides on a wall.
double centrifugal_at(const WallContact& contact, const Collisions& step) {
  return length(cross(contact.spin, cross(contact.spin, contact.center - step.walls[contact.wall].pivot())));
}

}  // namespace

/// A patch's places lie in a run for each round, and those are more runs than the processor follows.
[[gnu::always_inline]] inline void ImpulseSolver::prefetch_after(std::size_t k) const {
  constexpr std::size_t kAhead = 3;
  parallel::prefetch(collisions_.data() + k + kAhead, 1);
  if (!supports_.empty()) parallel::prefetch(supports_.data() + k + kAhead, 1);
  if (!rubbings_.empty()) parallel::prefetch(rubbings_.data() + k + kAhead, 1);
}

Travel ImpulseSolver::solve(const Collisions& step, Mode mode) {
  mode_ = mode;
  schedule_.plan(step);
  share_accelerations(step);
  Extremes extremes = prepare_all(step);
  const bool had_heavy_balls = std::exchange(has_heavy_balls_, extremes.has_heavy_balls());
  if (has_heavy_balls_ && !had_heavy_balls && !mode.bears_loads) extremes = prepare_all(step);
  sweep(step, extremes);
  return record_all(step, extremes.most_weight);
}

/// Returns the extremes of all processes.
ImpulseSolver::Extremes ImpulseSolver::prepare_all(const Collisions& step) {
  const std::size_t count = schedule_.size();
  collisions_.reset(count);
  supports_.reset(mode_.bears_loads || has_heavy_balls_ ? count : 0);
  rubbings_.reset(surfaces_.are_smooth() ? 0 : count);
  jumps_.reset(step.cell.flows() ? count : 0);
  mixtures_.reset(surfaces_.materials.empty() ? 0 : count);
  wall_velocities_.reset(count - schedule_.first_wall());
  // A contact's balls are read to prepare it and to record it, and its own records are written and read.
  parallel::note_traffic([&] { return 2 * bytes_of_sweep(); });
  return step.ranks.merged(
      parallel::merge_blocks(step.patches.size(), 1, step.team, [&](std::size_t index, std::size_t) {
        const Patch& patch = step.patches[index];
        Extremes found;
        dynamics::Overlaps overlaps(step.contacts(), patch);
        if (patch.is_dense() && !surfaces_.are_elastic())
          parallel::fetch(&step.balls.motion[patch.begin], patch.size());
        schedule_.for_each_in_patch(index, [&](std::size_t contact, std::size_t k) {
          prefetch_after(k);
          if (is_contact(patch, contact))
            return found.add(prepare(step, {&patch, contact}, overlaps.of(contact), k));
          // It never approaches.
          collisions_[k] = {{}, 0, patch.candidates[contact].i, patch.candidates[contact].j};
          if (!supports_.empty()) supports_[k] = {};
          if (!jumps_.empty()) jumps_[k] = {};
        });
        return found;
      }));
}

/// Returns bounds on the velocities.
Travel ImpulseSolver::record_all(const Collisions& step, double most_weight) {
  return parallel::merge_blocks(step.patches.size(), 1, step.team, [&](std::size_t index, std::size_t) {
    Patch& patch = step.patches[index];
    const auto record_one = [&](std::size_t contact, std::size_t k) {
      prefetch_after(k);
      if (is_contact(patch, contact)) record(step, patch, contact, k, most_weight);
    };
    schedule_.for_each_in_patch(index, record_one);
    // Only shifts and supports read the history of a copy.
    if (!surfaces_.are_elastic() || mode_.meets_midway) {
      for (const auto [contact, place] : schedule_.copies_in(step, index)) record_one(contact, place);
    }
    Travel given;
    patch.for_each_ball_in_contact([&](Slot slot) {
      given.add(step.cell.velocity_in_flow(step.balls.motion[slot].velocity, step.balls.sphere[slot].center));
    });
    return given;
  });
}

double ImpulseSolver::own_acceleration(const BallStore& balls, std::size_t slot) const {
  return length(gravity_ + balls.own_force(slot) / balls.motion[slot].mass);
}

/// Only a ball's owner knows what drag or a coupling has given it.
void ImpulseSolver::share_accelerations(const Collisions& step) {
  const BallStore& balls = step.balls;
  if (!mode_.bears_loads || !step.has_coupling || step.ranks.is_alone()) return accelerations_.reset(0);
  parallel::assign(accelerations_, balls.id.size(), 0, step.team);
  step.team.for_each_block(
      balls.size(), dynamics::kBallGrain, [&](std::size_t begin, std::size_t end, std::size_t) {
        for (std::size_t slot = begin; slot < end; ++slot) {
          if (!balls.is_vacant(slot))
            accelerations_[slot] = std::bit_cast<std::uint64_t>(own_acceleration(balls, slot));
        }
      });
  step.ranks.refresh_ghost_numbers(accelerations_);
}

ImpulseSolver::Extremes ImpulseSolver::prepare(const Collisions& step, dynamics::ContactPlace place,
                                               dynamics::Overlap overlap, std::size_t k) {
  const BallStore& balls = step.balls;
  const Patch& patch = *place.patch;
  const std::size_t contact = place.contact;
  const auto [a, b] = patch.slots(contact);
  const bool is_wall = a == b;
  const Motion& of_a = balls.motion[a];
  const Motion& of_b = balls.motion[b];
  const double radius_a = balls.sphere[a].radius;
  const double radius_b = is_wall ? 0 : balls.sphere[b].radius;
  if (is_wall) wall_velocities_[k - schedule_.first_wall()] = patch.wall_contact(contact).velocity;
  if (!jumps_.empty()) jumps_[k] = step.cell.jump_to_image(balls.sphere[b].center - balls.sphere[a].center);
  if (mode_.meets_midway && !is_wall) {
    const Vec3 image_velocity = jumps_.empty() ? of_b.velocity : of_b.velocity + jumps_[k];
    const Vec3 offset = (radius_a + radius_b - overlap.depth) * overlap.normal;
    const Separation midway = separation(offset - (0.5 * step.dt) * (image_velocity - of_a.velocity), true);
    overlap = {midway.normal, radius_a + radius_b - midway.distance};
  }
  collisions_[k] = {-overlap.normal, 0, a, b};
  if (!mixtures_.empty()) mixtures_[k] = surfaces_.at(patch, contact, balls);
  if (!rubbings_.empty()) {
    const double share = is_wall ? 1 : 1 - overlap.depth / (radius_a + radius_b);
    rubbings_[k] = {{}, share * share, share * radius_a, share * radius_b};
  }
  const double radius = is_wall ? radius_a : std::min(radius_a, radius_b);
  Extremes extremes{.least_radius = radius};
  if (surfaces_.are_elastic()) return extremes;
  for (const Motion* ball : {&of_a, &of_b}) {
    if (ball->frozen == 0) extremes.add({ball->mass, ball->mass});
  }
  if (!supports_.empty()) extremes.most_weight = prepare_support(step, place, k, radius, overlap.depth);
  return extremes;
}

/// `radius` is the smaller. Returns Extremes::most_weight of its balls.
double ImpulseSolver::prepare_support(const Collisions& step, dynamics::ContactPlace place, std::size_t k,
                                      double radius, double depth) {
  const BallStore& balls = step.balls;
  const Patch& patch = *place.patch;
  const std::size_t contact = place.contact;
  const auto [a, b] = patch.slots(contact);
  const Motion& of_a = balls.motion[a];
  const Motion& of_b = balls.motion[b];
  const double held = mode_.bears_loads ? patch.history(contact)[kSupport] * (step.dt / dt_) : 0;
  double tight = kTightlySettled * radius / step.dt;
  if (held > 0 && !rubbings_.empty()) {
    // Friction begins with the same share of what it last gave as the push does.
    const Vec3 force = patch.history(contact).vector(0);
    const double push = dot(force, collisions_[k].normal);
    const Vec3 drag = force - push * collisions_[k].normal;
    const double share = std::min({held / push, step.dt, surface_of(k).friction * held / length(drag)});
    if (share > 0) rubbings_[k].impulse = share * drag;
  }
  const Slot lighter = of_b.frozen != 0 || (of_a.frozen == 0 && of_a.mass <= of_b.mass) ? a : b;
  const double mass = balls.motion[lighter].mass;
  const double centrifugal = a == b ? centrifugal_at(patch.wall_contact(contact), step) : 0;
  const auto acceleration_of = [&](Slot slot) {
    return (accelerations_.empty() ? own_acceleration(balls, slot)
                                   : std::bit_cast<double>(accelerations_[slot])) +
           centrifugal;
  };
  const double fall = mode_.bears_loads ? step.dt * acceleration_of(lighter) : 0;
  const bool is_laden = fall > 0 && held > kLaden * mass * fall;
  if (is_laden) tight = std::min(tight, fall);
  supports_[k] = {held, kMostOfSupport * held,
                  is_laden || depth > kDeep * radius ? tight : kLooselySettled * radius / step.dt, tight,
                  held + kSupportGrowth * mass * fall};
  const Slot other = lighter == a ? b : a;
  if (!mode_.bears_loads || other == lighter || balls.motion[other].frozen != 0) return mass * fall;
  return std::max(mass * fall, balls.motion[other].mass * (step.dt * acceleration_of(other)));
}

void ImpulseSolver::record(const Collisions& step, Patch& patch, std::size_t contact, std::size_t k,
                           double most_weight) const {
  const Collision& collision = collisions_[k];
  const History history = patch.history(contact);
  const double earlier = mode_.bears_loads ? dot(history.vector(0), collision.normal) : 0;
  const Vec3 force = (1 / step.dt) * (collision.push * collision.normal +
                                      (rubbings_.empty() ? Vec3{} : rubbings_[k].impulse));
  history.set_vector(0, force);
  history[kSupport] = 0;
  if (mode_.bears_loads && surface_of(k).restitution < 1) {
    const double most = supports_[k].next_most +
                        std::clamp(kMostOfSupport * earlier * step.dt, 0.0, kSupportGrowth * most_weight);
    history[kSupport] = (dt_ / step.dt) * std::clamp(collision.push, 0.0, most);
  }
  if (!patch.is_wall(contact)) return;
  WallContact& wall = patch.wall_contact(contact);
  wall.load = {force, step.balls.sphere[wall.slot].radius * cross(force, wall.normal)};
}

}  // namespace carom::laws
