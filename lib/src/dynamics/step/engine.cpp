#include "dynamics/step/engine.hpp"

#include <algorithm>
#include <new>
#include <utility>

#include "carom/error.hpp"
#include "dynamics/step/stages.hpp"
#include "geometry/columns.hpp"
#include "parallel/stopwatch.hpp"

namespace carom::dynamics {

Engine::Engine(const WorldOptions& options, const Setup::LawMaker& make_law)
    : setup_(options, make_law),
      state_{.archive = ContactArchive(setup_.history_width),
             .clock = {options.dt},
             .pours = std::vector<PourState>(options.pours.size()),
             .outlets = std::vector<Tally>(options.outlets.size())},
      walls_(options, setup_.cell,
             {setup_.law->reach(),
              [law = setup_.force_law](double share) {
                return law != nullptr ? law->relative_push(share) : share;
              },
              setup_.force_law != nullptr}),
      outlets_(options, setup_.cell),
      integrator_(setup_, options.dt),
      list_(options, setup_.cell, setup_.law->reach(), setup_.history_width),
      divider_(setup_) {
  for (const Pour& pour : options.pours) sources_.emplace_back(pour, sources_.size(), setup_);
}

void Engine::take_step(bool is_last) {
  const std::uint64_t number = state_.steps + 1;
  is_within_step_ = true;
  pour();
  settle(true);
  for (parts_ = {}; !parts_.is_done() && begin_part();) take_part(is_last && parts_.is_done());
  end_step();
  is_within_step_ = false;
  report_trouble(number);
}

/// Most steps have only one part.
void Engine::take_part(bool closes) {
  const Travel velocities = move_balls();
  if (list_.is_stale() || list_.has_wrong_skin(*setup_.ranks)) rebuild(setup_.law->remembers());
  setup_.ranks->refresh_ghosts(state_.balls);
  find_contacts(closes);
  collide(velocities);
  record();
}

void Engine::step(std::uint64_t count) {
  check_idle();
  if (count == 0) return;
  // A world whose contacts are too many to list is refused here, before anything has moved.
  update_list();
  const std::unique_ptr<bool, void (*)(bool*)> until_return(&(is_stepping_ = true),
                                                            [](bool* flag) { *flag = false; });
  take_steps(count);
  if (host_failure_) std::rethrow_exception(std::exchange(host_failure_, nullptr));
}

void Engine::check_idle() const {
  if (is_stepping_)
    throw Error("a coupling must not call the world that it belongs to; do that between steps");
}

void Engine::take_steps(std::uint64_t count) try {
  try {
    for (; count > 0 && !host_failure_; --count) take_step(count == 1);
  } catch (...) {
    host_failure_ = nullptr;
    if (!is_drifting_) close_step();
    if (is_drifting_ || parts_.has_begun()) abandon_step();
    throw;
  }
  close_step();
} catch (const std::bad_alloc&) {
  // The patches may be of different steps. The next step makes them anew, and its contacts start afresh.
  host_failure_ = nullptr;
  abandon_step();
  list_.discard();
  state_.archive.clear(state_.balls);
  throw;
}

std::uint64_t Engine::advance(double elapsed) {
  check_idle();
  const auto [count, remainder] = whole_steps(elapsed, state_.remainder, setup_.options.dt);
  if (count > 0) update_list();
  state_.remainder = remainder;
  step(count);
  return count;
}

void Engine::pour() {
  for (std::size_t k = 0; k < sources_.size(); ++k) {
    if (!sources_[k].is_due(state_)) continue;
    PourState progress = state_.pours[k];
    Balls batch = sources_[k].next_batch(progress, snapshot());
    if (batch.size() > 0) {
      close_step();
      number_from(state_.next_id, batch);
      add_share(share_of(batch, setup_.ranks->share()), state_.next_id,
                id_after(state_.next_id, batch.size()));
    }
    state_.pours[k] = std::move(progress);
  }
}

/// Chooses its length. False if none will do, and the step must end where it is.
bool Engine::begin_part() {
  const parallel::Stopwatch watch;
  const double counted = stats_.search_seconds + stats_.contact_seconds + stats_.integrate_seconds;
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
  const Outlook outlook{setup_, state_.balls, walls_, outlets_, list_, time(), recent_overlap_};
  const Need need = divider_.next_part(outlook, parts_, {close_own, close_all, rebuild_early});
  stats_.search_seconds +=
      watch.seconds() - (stats_.search_seconds + stats_.contact_seconds + stats_.integrate_seconds - counted);
  if (need.cause) divided_for_ = *need.cause;
  if (need.halvings > StepParts::kMostHalvings || parts_.count() == StepParts::kMostParts) {
    trouble_.add({.too_fast = divided_for_});
    return false;
  }
  // What the previous part has left is of its own length.
  if (need.halvings != state_.balls.halvings) close_step();
  backstop_.watch(setup_, walls_, patches(), state_.balls);
  if (setup_.collision_law != nullptr) outlets_.watch(state_.balls);
  is_drifting_ = true;
  if (setup_.collision_law != nullptr) setup_.collision_law->shift_centers(collisions());
  state_.balls.halvings = need.halvings;
  if (const double dt = halved(setup_.options.dt, need.halvings); dt != integrator_.dt())
    integrator_ = {setup_, dt};
  if (!parts_.has_begun()) {
    ++state_.steps;
    if (state_.averages) state_.averages->count_step();
  }
  parts_.add(need.halvings);
  return true;
}

/// Returns bounds on the velocities.
Travel Engine::move_balls() {
  const parallel::Stopwatch watch;
  BallStore& balls = state_.balls;
  const bool closes = setup_.collision_law != nullptr && !coupling_;
  const Integrator::Kicks kicks{.before = std::exchange(kick_is_owed_, false) ? 2 : 1,
                                .after = closes ? 1 : 0};
  Integrator::Drift drift = kick_and_drift(setup_, integrator_, kicks, patches(), list_.anchors(), balls);
  walls_.set_time(time());
  const Backstop::Outcome held =
      backstop_.hold(setup_, walls_, list_.anchors(), balls, state_.averages ? &*state_.averages : nullptr);
  for (const Detour& ball : backstop_.held()) drift.velocities.add(balls.motion[ball.slot].velocity);
  drift.add({held.travel, {}, held.trouble});
  if (drift.trouble.runaway) drift.velocities.add(Vec3{});
  trouble_.add(drift.trouble);
  outlets_.take({integrator_.dt(), closes, setup_.options.gravity, drift.travel.farthest(), backstop_.held()},
                balls, state_.outlets, *setup_.ranks, setup_.team);
  if (setup_.collision_law != nullptr && coupling_)
    pass_.couple(surroundings(), integrator_, patches(), balls);
  stats_.integrate_seconds += watch.seconds();
  list_.note_step(setup_.ranks->merged(VerletList::Moves{drift.travel, walls_.travel()}));
  return drift.velocities;
}

void Engine::find_contacts(bool closes) {
  const parallel::Stopwatch watch;
  const bool has_forces = setup_.force_law != nullptr;
  // Raising a record costs less than finding the deepest anew, which a bound needs only now and then.
  constexpr std::uint64_t kStepsInRecord = 64;
  double deepest = has_forces && state_.steps % kStepsInRecord == 0
                       ? 0
                       : std::min(recent_overlap_, state_.deepest_overlap);
  pass_.step(surroundings(), integrator_.dt(), has_forces && closes ? &integrator_ : nullptr, patches(),
             state_.balls, deepest);
  recent_overlap_ = deepest;
  state_.deepest_overlap = std::max(state_.deepest_overlap, deepest);
  if (has_forces && closes) swap_in_closing_kick(state_.balls);
  kick_is_owed_ = has_forces && !closes;
  has_contacts_ = has_loads_ = true;
  is_drifting_ = false;
  stats_.contact_seconds += watch.seconds();
}

/// Adds to the bounds on the `velocities`, and hands them on.
void Engine::collide(Travel velocities) {
  if (setup_.collision_law != nullptr) {
    const parallel::Stopwatch watch;
    velocities.add(setup_.collision_law->collide(collisions()));
    stats_.contact_seconds += watch.seconds();
  }
  divider_.note_part(integrator_.dt(), velocities, pass_.take_most_force());
}

void Engine::record() {
  if (setup_.options.record_events) state_.events.note_step(state_.steps, as_last_found().keys(setup_.team));
  if (state_.averages)
    add_to_totals(setup_, walls_, as_last_found(), halved(1, state_.balls.halvings), *state_.averages);
}

void Engine::end_step() {
  if (parts_.count() > 1) {
    ++stats_.divided_steps;
    stats_.step_parts += parts_.count();
  }
  if (parts_.has_begun() && !parts_.is_done()) {
    close_step();
    abandon_step();
  }
  parts_ = {};
}

double Engine::time() const {
  if (!parts_.has_begun() || parts_.is_done()) return state_.time();
  return time_at(state_.clock, state_.steps - 1) + parts_.share() * setup_.options.dt;
}

laws::Collisions Engine::collisions() {
  const double dt = halved(setup_.options.dt, state_.balls.halvings);
  return {state_.balls,
          patches(),
          setup_.cell,
          *setup_.ranks,
          setup_.team,
          dt,
          parts_.has_begun() && !parts_.is_done(),
          static_cast<bool>(coupling_),
          walls_.all(),
          list_.patches().version()};
}

void Engine::report_trouble(std::uint64_t step) {
  Trouble own = std::exchange(trouble_, {});
  own.add(pass_.take_trouble());
  host_failure_ = pass_.take_exception();
  // All processes stop at the end of this step, so that their balls still make one state.
  if (setup_.ranks->any(own.any())) setup_.ranks->merged(own).report(step, setup_.cell);
}

void Engine::close_step() {
  if (!kick_is_owed_) return;
  const parallel::Stopwatch watch;
  kick_into_half_step(setup_, integrator_, patches(), state_.balls);
  swap_in_closing_kick(state_.balls);
  kick_is_owed_ = false;
  stats_.integrate_seconds += watch.seconds();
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

void Engine::settle(bool with_loads) {
  if (with_loads ? has_loads_ : has_contacts_) return;
  update_list();
  const parallel::Stopwatch watch;
  recent_overlap_ =
      std::max(recent_overlap_, pass_.settle(surroundings(), with_loads, patches(), state_.balls));
  has_contacts_ = true;
  has_loads_ = with_loads;
  stats_.contact_seconds += watch.seconds();
}

/// After the host's changes, which mostly need no rebuild.
void Engine::update_list() {
  if (has_contacts_) return;
  const BallStore& balls = state_.balls;
  const bool is_sparse = setup_.ranks->is_alone() && balls.vacancies > balls.size() / 8;
  if (list_.is_stale() || is_sparse) return rebuild(true);
  if (list_.patches().end() == balls.size()) return;

  const parallel::Stopwatch watch;
  const std::size_t first = patches().size();
  if (!list_.take_newcomers(balls, setup_.team)) return rebuild(true);
  find_near_walls_and_outlets(first);
  stats_.search_seconds += watch.seconds();
}

void Engine::rebuild(bool keeps_pairs) {
  const parallel::Stopwatch watch;
  // Until it ends, balls may be on their way between processes.
  const bool was_within_step = std::exchange(is_within_step_, true);
  list_.dissolve(keeps_pairs, state_.balls, state_.archive, *setup_.ranks, setup_.team);
  list_.rebuild(state_.balls, state_.archive, *setup_.ranks, setup_.team);
  is_within_step_ = was_within_step;
  find_near_walls_and_outlets(0);
  stats_.search_seconds += watch.seconds();
  ++stats_.rebuilds;
}

/// For the patches from `first` on, which are new.
void Engine::find_near_walls_and_outlets(std::size_t first) try {
  walls_.find_near(patches(), first, state_.balls, list_.skin(), setup_.team);
  outlets_.find_near(patches(), first, state_.balls, list_.skin(), setup_.team);
  stats_.candidates = list_.candidate_count();
  stats_.skin = list_.skin();
} catch (const std::bad_alloc&) {
  list_.make_stale();
  throw;
}

void Engine::check_in_step() const {
  if (setup_.ranks->is_alone()) return;
  const std::vector<std::uint64_t> all_steps = setup_.ranks->gathered(std::vector{state_.steps});
  if (setup_.ranks->any(is_within_step_) || std::ranges::min(all_steps) != std::ranges::max(all_steps))
    throw Error("a step failed halfway, so the ranks' balls are not of one moment");
}

ContactSet Engine::contacts() {
  check_idle();
  settle(false);
  return as_last_found();
}

WorldView Engine::view() {
  check_idle();
  const BallStore& balls = state_.balls;
  if (balls.vacancies > 0) present_slots_ = balls.present_slots(setup_.team);
  return {{balls.sphere.data(), balls.motion.data(), balls.id.data(), balls.type.data(),
           balls.vacancies > 0 ? present_slots_.data() : nullptr},
          state_.own_size(),
          state_.time()};
}

}  // namespace carom::dynamics
