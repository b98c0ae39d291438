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
      walls_(options, setup_.cell, setup_.law->reach()),
      outlets_(options, setup_.cell),
      integrator_(setup_, options.dt),
      list_(options, setup_.cell, setup_.law->reach(), setup_.history_width) {
  for (const Pour& pour : options.pours) sources_.emplace_back(pour, sources_.size(), setup_);
}

void Engine::take_step(bool is_last) {
  is_within_step_ = true;
  pour();
  settle(true);
  move_balls();
  if (list_.is_stale() || list_.has_wrong_skin(*setup_.ranks)) rebuild(setup_.law->remembers());
  outlets_.take(state_.balls, state_.outlets, *setup_.ranks, setup_.team);
  setup_.ranks->refresh_ghosts(state_.balls);
  find_contacts(is_last);
  collide();
  record();
  is_within_step_ = false;
  report_trouble();
}

void Engine::step(std::uint64_t count) {
  if (count == 0) return;
  // A world whose contacts are too many to list is refused here, before anything has moved.
  update_list();
  take_steps(count);
  if (host_failure_) std::rethrow_exception(std::exchange(host_failure_, nullptr));
}

void Engine::take_steps(std::uint64_t count) try {
  try {
    for (; count > 0 && !host_failure_; --count) take_step(count == 1);
  } catch (...) {
    host_failure_ = nullptr;
    if (is_drifting_) abandon_step();
    close_step();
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

void Engine::move_balls() {
  parallel::Stopwatch watch;
  is_drifting_ = true;
  const bool is_hard = setup_.collision_law != nullptr;
  if (is_hard) setup_.collision_law->push_apart(collisions());
  stats_.contact_seconds += watch.lap();

  const Integrator::Kicks kicks{.before = std::exchange(kick_is_owed_, false) ? 2 : 1,
                                .after = is_hard && !coupling_ ? 1 : 0};
  const auto [travel, trouble] =
      kick_and_drift(setup_, integrator_, kicks, patches(), list_.anchors(), state_.balls);
  trouble_.add(trouble);
  ++state_.steps;
  walls_.set_time(state_.time());
  if (is_hard && coupling_) pass_.couple(surroundings(), integrator_, patches(), state_.balls);
  stats_.integrate_seconds += watch.lap();
  list_.note_step(setup_.ranks->merged(travel), walls_.travel());
}

void Engine::find_contacts(bool closes) {
  const parallel::Stopwatch watch;
  const bool has_forces = setup_.force_law != nullptr;
  pass_.step(surroundings(), setup_.options.dt, has_forces && closes ? &integrator_ : nullptr, patches(),
             state_.balls, state_.deepest_overlap);
  if (has_forces && closes) swap_in_closing_kick(state_.balls);
  kick_is_owed_ = has_forces && !closes;
  has_contacts_ = has_loads_ = true;
  is_drifting_ = false;
  stats_.contact_seconds += watch.seconds();
}

void Engine::collide() {
  if (setup_.collision_law == nullptr) return;
  const parallel::Stopwatch watch;
  setup_.collision_law->collide(collisions());
  stats_.contact_seconds += watch.seconds();
}

void Engine::record() {
  if (setup_.options.record_events) state_.events.note_step(state_.steps, as_last_found().keys(setup_.team));
  if (state_.averages) add_to_totals(setup_, walls_, as_last_found(), *state_.averages);
}

void Engine::report_trouble() {
  Trouble own = std::exchange(trouble_, {});
  own.add(pass_.take_trouble());
  host_failure_ = pass_.take_exception();
  // All processes stop at the end of this step, so that their balls still make one state.
  if (setup_.ranks->any(own.any())) setup_.ranks->merged(own).report(state_.steps, setup_.cell);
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
  state_.balls.forget_loads();
  list_.patches().mark_all();
  note_change();
}

void Engine::settle(bool with_loads) {
  if (with_loads ? has_loads_ : has_contacts_) return;
  update_list();
  const parallel::Stopwatch watch;
  if (setup_.collision_law != nullptr) setup_.collision_law->forget_plans();
  pass_.settle(surroundings(), with_loads, patches(), state_.balls);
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
  settle(false);
  return as_last_found();
}

WorldView Engine::view() {
  const BallStore& balls = state_.balls;
  if (balls.vacancies > 0) present_slots_ = balls.present_slots(setup_.team);
  return {{balls.sphere.data(), balls.motion.data(), balls.id.data(), balls.type.data(),
           balls.vacancies > 0 ? present_slots_.data() : nullptr},
          state_.own_size(),
          state_.time()};
}

}  // namespace carom::dynamics
