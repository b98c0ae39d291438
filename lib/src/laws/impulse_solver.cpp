#include "laws/impulse_solver.hpp"

#include <algorithm>
#include <bit>
#include <ranges>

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

/// The contacts of a dense patch ask for all of these, and in no order that the processor could foresee.
void fetch_balls(const Patch& patch, const BallStore& balls, bool with_motion) {
  if (patch.live_count <= patch.size()) return;
  parallel::fetch(&balls.sphere[patch.begin], patch.size());
  if (with_motion) parallel::fetch(&balls.motion[patch.begin], patch.size());
}

}  // namespace

Travel ImpulseSolver::solve(const Collisions& step, Mode mode) {
  mode_ = mode;
  schedule_.plan(step);
  share_accelerations(step);
  const std::size_t count = schedule_.size();
  collisions_.reset(count);
  supports_.reset(surfaces_.are_elastic() ? 0 : count);
  rubbings_.reset(surfaces_.are_smooth() ? 0 : count);
  jumps_.reset(step.cell.flows() ? count : 0);
  mixtures_.reset(surfaces_.materials.empty() ? 0 : count);
  // A contact's balls are read to prepare it and to record it, and its own records are written and read.
  parallel::note_traffic([&] { return 2 * bytes_of_sweep(); });
  const Extremes extremes =
      parallel::merge_blocks(step.patches.size(), 1, step.team, [&](std::size_t index, std::size_t) {
        const Patch& patch = step.patches[index];
        Extremes found;
        fetch_balls(patch, step.balls, !supports_.empty());
        schedule_.for_each_in_patch(index, [&](std::size_t contact, std::size_t k) {
          if (is_contact(patch, contact)) return found.add(prepare(step, patch, contact, k));
          // It never approaches.
          collisions_[k] = {{}, patch.candidates[contact].i, patch.candidates[contact].j, 0};
          if (!supports_.empty()) supports_[k] = {};
          if (!jumps_.empty()) jumps_[k] = {};
        });
        return found;
      });
  const Extremes of_all = step.ranks.merged(extremes);
  sweep(step, of_all);

  const Travel velocities =
      parallel::merge_blocks(step.patches.size(), 1, step.team, [&](std::size_t index, std::size_t) {
        Patch& patch = step.patches[index];
        Travel given;
        schedule_.for_each_in_patch(index, [&](std::size_t contact, std::size_t k) {
          if (is_contact(patch, contact)) record(step, patch, contact, k, of_all.most_weight);
        });
        const auto add = [&](Slot slot) {
          given.add(
              step.cell.velocity_in_flow(step.balls.motion[slot].velocity, step.balls.sphere[slot].center));
        };
        if (patch.live_count > patch.size()) {
          std::ranges::for_each(std::views::iota(patch.begin, patch.end), add);
        } else {
          patch.for_each_contact([&](std::size_t contact) {
            add(patch.slots(contact).i);
            add(patch.slots(contact).j);
          });
        }
        return given;
      });
  if (!surfaces_.are_elastic() || mode.meets_midway) {
    step.team.for_each_block(step.patches.size(), 1, [&](std::size_t index, std::size_t, std::size_t) {
      record_copies(step, step.patches[index]);
    });
  }
  return velocities;
}

double ImpulseSolver::own_acceleration(const BallStore& balls, std::size_t slot) const {
  return length(gravity_ + balls.own_force(slot) / balls.motion[slot].mass);
}

/// Only a ball's owner knows what drag or a coupling has given it.
void ImpulseSolver::share_accelerations(const Collisions& step) {
  const BallStore& balls = step.balls;
  if (!mode_.bears_loads || !step.has_coupling) return accelerations_.reset(0);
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

ImpulseSolver::Extremes ImpulseSolver::prepare(const Collisions& step, const Patch& patch,
                                               std::size_t contact, std::size_t k) {
  const BallStore& balls = step.balls;
  const auto [a, b] = patch.slots(contact);
  const bool is_wall = a == b;
  const Motion& of_a = balls.motion[a];
  const Motion& of_b = balls.motion[b];
  const double radius_a = balls.sphere[a].radius;
  const double radius_b = is_wall ? 0 : balls.sphere[b].radius;
  dynamics::Overlap overlap = step.contacts().overlap_of(patch, contact);
  if (!jumps_.empty()) jumps_[k] = step.cell.jump_to_image(balls.sphere[b].center - balls.sphere[a].center);
  if (mode_.meets_midway && !is_wall) {
    const Vec3 image_velocity = jumps_.empty() ? of_b.velocity : of_b.velocity + jumps_[k];
    const Vec3 offset = (radius_a + radius_b - overlap.depth) * overlap.normal;
    const Separation midway = separation(offset - (0.5 * step.dt) * (image_velocity - of_a.velocity), true);
    overlap = {midway.normal, radius_a + radius_b - midway.distance};
  }
  collisions_[k] = {-overlap.normal, a, b, 0};
  if (!mixtures_.empty()) mixtures_[k] = surfaces_.at(patch, contact, balls);
  if (!rubbings_.empty()) {
    const double share = is_wall ? 1 : 1 - overlap.depth / (radius_a + radius_b);
    rubbings_[k] = {share * radius_a, share * radius_b, share * share, {}};
  }
  const double radius = is_wall ? radius_a : std::min(radius_a, radius_b);
  if (supports_.empty()) return {.least_radius = radius};
  return prepare_support(step, {&patch, contact}, k, radius, overlap.depth);
}

/// `radius` is the smaller.
ImpulseSolver::Extremes ImpulseSolver::prepare_support(const Collisions& step, dynamics::ContactPlace place,
                                                       std::size_t k, double radius, double depth) {
  const BallStore& balls = step.balls;
  const Patch& patch = *place.patch;
  const std::size_t contact = place.contact;
  const auto [a, b] = patch.slots(contact);
  const Motion& of_a = balls.motion[a];
  const Motion& of_b = balls.motion[b];
  Extremes extremes;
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
  for (const Slot slot : {a, b}) {
    const Motion& motion = balls.motion[slot];
    if (motion.frozen != 0) continue;
    const double kick = !mode_.bears_loads ? 0 : slot == lighter ? fall : step.dt * acceleration_of(slot);
    extremes.add({motion.mass, motion.mass, radius, motion.mass * kick});
  }
  return extremes;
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

/// A pair that joins two patches has been solved in one of them.
void ImpulseSolver::record_copies(const Collisions& step, Patch& patch) {
  const auto key = [&](Pair pair) { return std::pair(step.balls.id[pair.i], step.balls.id[pair.j]); };
  patch.for_each_live_pair([&](std::size_t contact) {
    if (ImpulseSchedule::is_solved(patch, contact, step.balls)) return;
    const Pair pair = patch.candidates[contact];
    const Patch& owner = *std::ranges::upper_bound(step.patches, pair.i, {}, &Patch::end);
    const auto found = std::ranges::lower_bound(owner.candidates, key(pair), {}, key);
    patch.history(contact).assign(owner.history(found - owner.candidates.begin()), patch.history_width);
  });
}

}  // namespace carom::laws
