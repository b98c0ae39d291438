// The solver's passes over the contacts that it has prepared.
#include <algorithm>
#include <functional>

#include "laws/impulse/solver.hpp"
#include "parallel/arrays.hpp"
#include "parallel/merge_blocks.hpp"
#include "parallel/stage.hpp"

namespace carom::laws {
namespace {

using Places = std::span<std::size_t>;

/// Without a load, two will do if no contact closes by this share of a radius in a step. What still
/// approaches then bounces in the next, and no sweeps would bring a jammed bed to an end.
constexpr double kHarmlessApproach = 1e-3;

struct ContactCount {
  std::size_t value = 0;

  void add(const ContactCount& other) { value += other.value; }
};

}  // namespace

CollisionRecords ImpulseSolver::records(const Collisions& step) {
  const auto unless_empty = [](auto& buffer) { return buffer.empty() ? nullptr : buffer.data(); };
  return {.motions = step.balls.motion.data(),
          .collisions = collisions_,
          .supports = mode_.bears_loads ? supports_.data() : nullptr,
          .rubbings = unless_empty(rubbings_),
          .mixtures = unless_empty(mixtures_),
          .surface = surfaces_.given,
          .jumps = unless_empty(jumps_),
          .wall_velocities = wall_velocities_.data(),
          .first_wall = schedule_.first_wall()};
}

void ImpulseSolver::sweep(const Collisions& step, const Extremes& extremes) {
  const Rounds& rounds = schedule_.rounds();
  const CollisionRecords all = records(step);
  const auto sweep_until_done = [&](const auto& is_due, double harmless) {
    for (int sweep = 0; sweep < kSweeps; ++sweep) {
      parallel::note_traffic([&] { return bytes_of_sweep(); });
      const double least = sweep == 0 ? std::min(harmless, 0.0) : harmless;
      if (!rounds.sweep(step, is_due, [&](Places places) { return resolve(all, places) > least; }))
        return true;
    }
    return false;
  };
  bool is_done = false;
  if (mode_.bears_loads) {
    rounds.sweep(
        step, [&](std::size_t k) { return supports_[k].held > 0; },
        [&](Places places) {
          apply_supports(all, places);
          return false;
        });
    is_done = sweep_until_done(
        [&](std::size_t k) { return std::max(all.approach(k), supports_[k].held) > 0; }, -HUGE_VAL);
  } else {
    is_done = sweep_until_done(
        [&](std::size_t k) { return all.approach(k) > 0; },
        extremes.has_heavy_balls() ? 0 : kHarmlessApproach * extremes.least_radius / step.dt);
  }
  if (!is_done && extremes.has_heavy_balls())
    bear_heavy_balls(step, extremes.most_mass / extremes.least_mass);
}

/// The contacts among `count` collisions, on all processes. Each is counted by one.
double ImpulseSolver::total_of(const Collisions& step, std::size_t count, const auto& place_of) const {
  const ContactCount own = parallel::merge_blocks(
      count, parallel::kRowsToCopy, step.team, [&](std::size_t begin, std::size_t end) {
        ContactCount found;
        for (std::size_t k = begin; k < end; ++k) {
          const Collision& collision = collisions_[place_of(k)];
          found.value += collision.a < step.balls.size() && collision.normal != Vec3{} ? 1 : 0;
        }
        return found;
      });
  return static_cast<double>(step.ranks.total(own.value));
}

void ImpulseSolver::mark_stirred(const dynamics::BallStore& balls, std::span<const std::size_t> places) {
  for (const std::size_t k : places) {
    for (const Slot slot : {collisions_[k].a, collisions_[k].b}) {
      if (balls.motion[slot].frozen == 0) is_stirred_[slot] = 1;
    }
  }
}

/// A light ball passes on only its own small momentum in each sweep, so to stop a heavy one takes as many
/// sweeps as the ratio of their masses. Those go only over the balls that are not settled.
void ImpulseSolver::bear_heavy_balls(const Collisions& step, double mass_ratio) {
  constexpr double kSweepsForEachRatio = 16;
  // The work of a step is bounded, in visits to a contact. What is left over goes on in the next.
  constexpr double kVisitsInAnyCase = 1 << 18;
  constexpr double kVisitsForEachContact = 2 * kSweeps;
  const double contacts = total_of(step, collisions_.size(), std::identity());
  double visits_left = std::min(kVisitsInAnyCase + kVisitsForEachContact * contacts,
                                kSweepsForEachRatio * (mass_ratio - kSweeps) * contacts);
  const CollisionRecords collisions = records(step);
  const auto is_unsettled = [&](std::size_t k) { return !supports_[k].is_settled(collisions.approach(k)); };
  const auto stir = [&](Places places) {
    mark_stirred(step.balls, places);
    resolve(collisions, places);
    return true;
  };
  const Rounds& all = schedule_.rounds();
  parallel::assign(is_stirred_, step.balls.id.size(), 0, step.team);
  for (std::size_t turn = kSweeps; visits_left > 0; visits_left -= contacts) {
    if (!all.sweep(step, is_unsettled, stir)) return;
    step.ranks.refresh_ghost_numbers(is_stirred_);
    const parallel::Buffer<std::size_t> stirred = parallel::select(
        collisions_.size(), step.team,
        [&](std::size_t k) { return (is_stirred_[collisions_[k].a] | is_stirred_[collisions_[k].b]) != 0; },
        [](std::size_t k) { return k; });
    Rounds some;
    for (const std::size_t start : all.starts) {
      const auto place = static_cast<std::size_t>(std::ranges::lower_bound(stirred, start) - stirred.begin());
      if (some.starts.empty() || step.ranks.any(place > some.starts.back())) some.starts.push_back(place);
    }
    const double visits = total_of(step, stirred.size(), [&](std::size_t k) { return stirred[k]; });
    bool goes_on = true;
    for (std::size_t sweep = 0; goes_on && sweep < turn && visits_left > 0; ++sweep, visits_left -= visits)
      goes_on = some.sweep(
          step, [&](std::size_t k) { return is_unsettled(stirred[k]); },
          [&](Places places) {
            for (std::size_t& k : places) k = stirred[k];
            return stir(places);
          });
    if (goes_on) turn *= 4;
  }
}

/// No two contacts of a round share a ball, so each fetches its own two.
std::size_t ImpulseSolver::bytes_of_sweep() const {
  return collisions_.size() * (sizeof(Collision) + 2 * sizeof(Motion)) + supports_.size() * sizeof(Support) +
         rubbings_.size() * sizeof(Rubbing) + mixtures_.size() * sizeof(Surface);
}

}  // namespace carom::laws
