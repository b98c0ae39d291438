// How an engine begins and ends a part of a step, and what its processes tell each other in between.
#include <utility>

#include "carom/error.hpp"
#include "dynamics/step/engine.hpp"
#include "parallel/stage.hpp"

namespace carom::dynamics {

/// Nothing if no length will do, and the step must end where it is.
std::optional<Halvings> Engine::choose_part() {
  const parallel::Stage stage("divide", &stats_.search_seconds);
  const auto close_own = [&] { close_step(); };
  const auto close_all = [&] {
    close_step();
    setup_.ranks->refresh_ghosts(state_.balls);
  };
  const auto rebuild_early = [&] {
    list_.make_stale();
    note_change();
    settle(true);
  };
  const Need need = divider_.next_part(outlook(), parts_, {close_own, close_all, rebuild_early});
  if (need.cause) divided_for_ = *need.cause;
  if (need.halvings <= StepParts::kMostHalvings && parts_.count() < StepParts::kMostParts)
    return need.halvings;
  trouble_.add({.too_fast = divided_for_});
  return std::nullopt;
}

/// If the latest news bounds the coming drift, the processes need not compare their moves after it.
std::optional<VerletList::Moves> Engine::foresee_moves() const {
  const bool shifts = setup_.collision_law != nullptr && setup_.collision_law->may_shift_centers();
  if (!divider_.foreseen_drift() || shifts || news_.has_detours || !walls_.are_steady() || state_.cell)
    return std::nullopt;
  return list_.moves_after(*divider_.foreseen_drift(), news_.next_wall_travel);
}

void Engine::begin_part(Halvings halvings) {
  const parallel::Stage stage("shift", &stats_.integrate_seconds);
  // What the previous part has left is of its own length.
  if (halvings != state_.balls.halvings) close_step();
  backstop_.watch(setup_, walls_, patches(), state_.balls);
  if (setup_.collision_law != nullptr) outlets_.watch(state_.balls);
  for (FlowMeter& meter : meters_) meter.watch(setup_, state_.balls);
  is_drifting_ = true;
  if (setup_.collision_law != nullptr) setup_.collision_law->shift_centers(collisions());
  state_.balls.halvings = halvings;
  if (const double dt = halved(setup_.options.dt, halvings); dt != integrator_.dt())
    integrator_ = {setup_, dt};
  if (!parts_.has_begun()) {
    ++state_.steps;
    state_.for_each_average([](LoadTotals& totals) { totals.count_step(); });
  }
  parts_.add(halvings);
}

/// Returns the bound on the forces.
double Engine::take_findings() {
  ContactPass::Findings found = pass_.take_findings();
  state_.events.note_breaks(state_.steps, found.breaks);
  trouble_.add(found.trouble);
  if (found.exception) host_failure_ = found.exception;
  return found.most_force;
}

void Engine::News::add(const News& other) {
  bounds.add(other.bounds);
  list.add(other.list);
  next_wall_travel = std::max(next_wall_travel, other.next_wall_travel);
  has_detours |= other.has_detours;
  has_departures |= other.has_departures;
  has_trouble |= other.has_trouble;
  has_host_failed |= other.has_host_failed;
}

/// The one reduction of a part.
void Engine::confer() {
  // Only what all have agreed on is kept, since another process may have failed before it came here.
  News own{.has_trouble = trouble_.any(), .has_host_failed = host_failure_ != nullptr};
  if (setup_.ranks->is_alone()) return void(news_ = own);
  StepParts next = parts_.is_done() ? StepParts() : parts_;
  const Halvings fewest = next.fewest_halvings();
  next.add(fewest);
  own.bounds = divider_.own_bounds(outlook(), fewest);
  own.list = list_.own_use();
  own.next_wall_travel = walls_.travel_at(time_after(next, state_.steps + (parts_.is_done() ? 1 : 0)));
  own.has_detours = Backstop::is_needed(patches()) || !state_.balls.member.empty();
  own.has_departures = outlets_.has_uncounted();
  static_assert(sizeof(News) <= Decomposition::kMostReducedBytes);
  news_ = setup_.ranks->merged(own);
  divider_.agree_on(news_.bounds);
  list_.agree_on(news_.list);
}

/// Their tallies take a message, so that waits until somebody could look at them, or for a rebuild.
void Engine::count_departures() {
  if (std::exchange(news_.has_departures, false)) outlets_.count(state_.outlets, *setup_.ranks);
}

void Engine::end_step(bool is_last) {
  if (parts_.count() > 1) {
    ++stats_.divided_steps;
    stats_.step_parts += parts_.count();
  }
  // A step that has found no length has not conferred.
  if (!parts_.is_done()) {
    take_findings();
    news_.has_trouble = true;
  }
  if (is_last || news_.has_trouble || news_.has_host_failed) count_departures();
  if (parts_.has_begun() && !parts_.is_done()) {
    close_step();
    abandon_step();
  }
  parts_ = {};
}

/// All processes stop at the end of this step, so that their balls still make one state.
void Engine::report_trouble(std::uint64_t step) {
  if (news_.has_trouble) setup_.ranks->merged(std::exchange(trouble_, {})).report(step, setup_.cell);
}

/// Leaves a step that has failed halfway as a state that can be looked at, and stepped on from.
void Engine::abandon_step() {
  kick_is_owed_ = is_drifting_ = false;
  // Time stops with the balls, or the walls would go on through them.
  if (parts_.has_begun() && !parts_.is_done()) state_.clock = {setup_.options.dt, state_.steps, time()};
  parts_ = {};
  walls_.set_time(time());
  state_.balls.forget_loads();
  list_.make_stale();
  list_.patches().mark_all();
  note_change();
}

double Engine::time_after(const StepParts& parts, std::uint64_t step) const {
  if (!parts.has_begun() || parts.is_done()) return time_at(state_.clock, step);
  return time_at(state_.clock, step - 1) + parts.share() * setup_.options.dt;
}

void Engine::check_in_step() const {
  Decomposition& ranks = *setup_.ranks;
  if (ranks.is_alone()) return;
  const std::uint64_t most_steps = ranks.most(state_.steps);
  if (ranks.any(is_within_step_ || state_.steps != most_steps))
    throw Error("a step failed halfway, so the ranks' balls are not of one moment");
}

}  // namespace carom::dynamics
