#include "dynamics/step/engine.hpp"

#include <algorithm>
#include <new>
#include <utility>

#include "carom/error.hpp"
#include "dynamics/step/cell/barostat.hpp"
#include "dynamics/step/cell/deformation.hpp"
#include "dynamics/step/clumps/forming.hpp"
#include "dynamics/step/stages.hpp"
#include "dynamics/step/wall_reactions.hpp"
#include "geometry/columns.hpp"
#include "parallel/meter.hpp"
#include "parallel/stage.hpp"

namespace carom::dynamics {

Engine::Engine(Equipment equipment)
    : setup_(equipment.setup.options),
      state_{.archive = ContactArchive(setup_.history_width),
             .clock = {setup_.options.dt},
             .pours = {},
             .outlets = {}},
      walls_(setup_.cell, setup_.flatness,
             {setup_.reach, [this](double radius) { return setup_.law->reach(radius); },
              [this](double share) {
                return setup_.force_law != nullptr ? setup_.force_law->relative_push(share) : share;
              },
              [this] { return setup_.force_law != nullptr; }}),
      outlets_(setup_.cell),
      integrator_(setup_, setup_.options.dt),
      list_(setup_.options, setup_.cell, setup_.reach, setup_.history_width),
      divider_(setup_) {
  equipment.set_time(0);
  if (deforms(setup_.options.cell)) state_.cell = first_cell(setup_.options);
  equip(std::move(equipment));
}

void Engine::take_step(bool is_last) {
  const parallel::Stage stage("step", &stats_.other_seconds);
  const std::uint64_t number = state_.steps + 1;
  start_bonds();
  is_within_step_ = true;
  pour();
  settle(true);
  if (state_.cell && setup_.options.cell.pressure != Vec3{} && state_.steps % kStepsBetweenPressures == 0)
    hold_pressure(setup_, as_last_found(), *state_.cell);
  for (parts_ = {}; !parts_.is_done();) {
    const std::optional<Halvings> halvings = choose_part();
    if (!halvings) break;
    take_part(*halvings, is_last);
  }
  end_step(is_last);
  is_within_step_ = false;
  report_trouble(number);
}

/// Most steps have only one part.
void Engine::take_part(Halvings halvings, bool is_last_step) {
  const std::optional<VerletList::Moves> foreseen = foresee_moves();
  const Travel velocities = move_balls_for_all(halvings, foreseen);
  const bool rebuilds = needs_rebuild();
  if (rebuilds) rebuild(setup_.law->remembers());
  if (foreseen && !rebuilds) {
    setup_.ranks->refresh_ghosts_unasked(state_.balls);
  } else {
    setup_.ranks->refresh_ghosts(state_.balls);
  }
  find_contacts(is_last_step && parts_.is_done());
  collide(velocities);
  record();
  confer();
}

void Engine::step(std::uint64_t count) {
  if (count == 0) return check_idle();
  check_can_step();
  const parallel::Meter meter(stats_);
  // A world whose contacts are too many to list is refused here, before anything has moved.
  update_list();
  try {
    is_stepping_ = true;
    take_steps(count);
    is_stepping_ = false;
  } catch (...) {
    is_stepping_ = false;
    host_failure_ = nullptr;
    throw;
  }
  if (host_failure_) std::rethrow_exception(std::exchange(host_failure_, nullptr));
  // Any message makes the other processes throw too, before they can judge a stage by themselves.
  if (news_.has_host_failed) setup_.ranks->any(false);
}

void Engine::check_idle() const {
  if (is_stepping_)
    throw Error("a coupling must not call the world that it belongs to; do that between steps");
}

void Engine::check_can_step() const {
  check_idle();
  if (!state_.awaits_coupling || coupling_) return;
  throw Error(
      "this run was saved with a host's coupling, and cannot go on without its forces. The host must call "
      "set_coupling first. To do without, clear has_coupling in the world's State");
}

void Engine::take_steps(std::uint64_t count) try {
  try {
    news_.has_host_failed = false;
    for (; count > 0 && !news_.has_host_failed; --count) take_step(count == 1);
  } catch (...) {
    if (!is_drifting_) close_step();
    if (is_drifting_ || parts_.has_begun()) abandon_step();
    throw;
  }
  close_step();
} catch (const std::bad_alloc&) {
  // The patches may be of different steps. The next step makes them anew, and its contacts start afresh.
  abandon_step();
  list_.discard();
  state_.archive.clear(state_.balls);
  throw;
}

std::uint64_t Engine::spend_time(double elapsed, std::uint64_t most) {
  check_idle();
  const auto [due, remainder] = whole_steps(elapsed, state_.remainder, setup_.options.dt);
  const std::uint64_t count = std::min(due, most);
  if (count > 0) update_list();
  state_.remainder = remainder + static_cast<double>(due - count) * setup_.options.dt;
  return count;
}

void Engine::pour() {
  for (std::size_t k = 0; k < sources_.size(); ++k) {
    if (!sources_[k].is_due(state_)) continue;
    const parallel::Stage stage("pour");
    PourState progress = state_.pours[k];
    const Balls batch = sources_[k].next_batch(progress, snapshot());
    // All have the same batch, unless one has failed to make it. The others must learn of that here.
    if (setup_.ranks->any(batch.size() > 0)) {
      close_step();
      add_share(share_of(batch, setup_.ranks->share()), state_.next_id,
                id_after(state_.next_id, batch.size()));
    }
    state_.pours[k] = std::move(progress);
  }
}

/// Returns bounds on the velocities.
Travel Engine::move_balls_for_all(Halvings halvings, const std::optional<VerletList::Moves>& foreseen) {
  Integrator::Drift drift;
  try {
    begin_part(halvings);
    drift = move_balls();
  } catch (...) {
    // The neighbors will not ask whether this process has come as far as they have.
    if (foreseen) list_.note_step({}, *foreseen);
    if (foreseen && !needs_rebuild()) setup_.ranks->refresh_ghosts_unasked(state_.balls);
    throw;
  }
  const VerletList::Moves own{drift.travel, walls_.travel()};
  assert(!foreseen ||
         (own.of_balls.approach() <= foreseen->of_balls.approach() * kRoomForRounding &&
          own.of_balls.farthest() <= foreseen->of_balls.farthest() * kRoomForRounding &&
          own.of_walls <= foreseen->of_walls) ||
         own.of_balls.farthest() == 0);
  list_.note_step(own, foreseen ? *foreseen : setup_.ranks->merged(own));
  return drift.velocities;
}

void Engine::move_cell() {
  Gradient kick;
  if (state_.cell && (deforms(setup_.options.cell) || setup_.cell.flows())) {
    const CellDrift drift = drift_cell(setup_.options.cell, integrator_.dt(), *state_.cell);
    take_cell();
    list_.note_strain(drift.strain);
    kick = drift.kick;
  }
  if (state_.cell)
    integrator_.set_deformation({setup_.cell.origin(), kick, setup_.cell.gradient(), list_.strain()});
}

void Engine::move_free_walls(bool (walls::MovingWall::*move)(double)) {
  for (std::size_t k = 0; k < walls_.responders().size(); ++k) {
    if (!(walls_.responder(k).*move)(integrator_.dt()))
      trouble_.add({.runaway_wall = walls_.responders()[k]});
  }
}

Integrator::Drift Engine::move_balls() {
  const parallel::Stage stage("drift", &stats_.integrate_seconds);
  BallStore& balls = state_.balls;
  const bool closes = setup_.collision_law != nullptr && !has_fields();
  const Integrator::Kicks kicks{.before = std::exchange(kick_is_owed_, false) ? 2 : 1,
                                .after = closes ? 1 : 0};
  move_cell();
  Integrator::Drift drift = kick_and_drift(setup_, integrator_, kicks, patches(), list_.anchors(), balls);
  move_free_walls(&walls::MovingWall::advance);
  walls_.set_time(time());
  const Trouble held = backstop_.hold(setup_, walls_, balls);
  state_.for_each_average([&](LoadTotals& totals) { backstop_.add_reactions(setup_, walls_, totals); });
  for (const Detour& ball : backstop_.held())
    drift.velocities.add(
        setup_.cell.velocity_in_flow(balls.motion[ball.slot].velocity, balls.sphere[ball.slot].center));
  for (const Detour& ball : backstop_.held())
    drift.travel.add(list_.move_to(balls.sphere[ball.slot].center, ball.slot));
  drift.trouble.add(held);
  if (drift.trouble.runaway) drift.velocities.add(Vec3{});
  trouble_.add(drift.trouble);
  for (FlowMeter& meter : meters_)
    state_.flows[meter.probe()].add(meter.count(setup_, balls, integrator_.dt()));
  outlets_.take({integrator_.dt(), closes, setup_.options.gravity, drift.travel.farthest(), backstop_.held()},
                balls, setup_.team);
  if (setup_.ranks->is_alone()) outlets_.count(state_.outlets, *setup_.ranks);
  if (setup_.collision_law != nullptr && has_fields())
    pass_.couple(surroundings(), integrator_, patches(), balls);
  return drift;
}

void Engine::find_contacts(bool closes) {
  const parallel::Stage stage("contact", &stats_.contact_seconds);
  const bool has_forces = setup_.force_law != nullptr;
  // Raising a record costs less than finding the deepest anew, which a bound needs only now and then.
  constexpr std::uint64_t kStepsInRecord = 64;
  double deepest =
      has_forces && state_.steps % kStepsInRecord == 0 ? 0 : std::min(recent_overlap_, state_.peak_overlap);
  pass_.step(surroundings(), integrator_.dt(), has_forces && closes ? &integrator_ : nullptr, patches(),
             state_.balls, deepest);
  recent_overlap_ = deepest;
  state_.peak_overlap = std::max(state_.peak_overlap, deepest);
  load_bodies();
  move_free_walls(&walls::MovingWall::close);
  if (has_forces && closes) finish_closing_kick(setup_, integrator_, state_.balls);
  kick_is_owed_ = has_forces && !closes;
  has_contacts_ = has_loads_ = true;
  is_drifting_ = false;
}

/// Of the clumps and the walls that respond, from the present contacts.
void Engine::load_bodies() {
  clump_pace_ = load_clumps(setup_, state_.balls);
  load_free_walls(setup_, as_last_found(), walls_);
  if (state_.cell && clump_pace_.reach > 0) check_clump_fits("a clump", clump_pace_.reach, setup_.cell);
}

/// Adds to the bounds on the `velocities`, and hands them on.
void Engine::collide(Travel velocities) {
  if (setup_.collision_law != nullptr) {
    const parallel::Stage stage("collide", &stats_.contact_seconds);
    velocities.add(setup_.collision_law->collide(collisions()));
  }
  divider_.note_part(integrator_.dt(), velocities, take_findings(), clump_pace_);
}

void Engine::record() {
  if (!setup_.options.record_events && !state_.averages && !state_.stage_averages) return;
  const parallel::Stage stage("record");
  if (setup_.options.record_events)
    state_.events.note_step(state_.steps, as_last_found().keys(setup_.team), setup_.team);
  state_.for_each_average([&](LoadTotals& totals) {
    add_to_totals(setup_, walls_, as_last_found(), halved(1, state_.balls.halvings), totals);
  });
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
          has_fields(),
          walls_.all(),
          list_.patches().version()};
}

void Engine::close_step() {
  if (!kick_is_owed_) return;
  const parallel::Stage stage("kick", &stats_.integrate_seconds);
  kick_into_half_step(setup_, integrator_, patches(), state_.balls);
  finish_closing_kick(setup_, integrator_, state_.balls);
  kick_is_owed_ = false;
}

}  // namespace carom::dynamics
