#include "dynamics/step/engine.hpp"

#include <algorithm>
#include <functional>
#include <new>
#include <string>
#include <utility>

#include "carom/error.hpp"
#include "dynamics/neighbors/live_contacts.hpp"
#include "dynamics/step/admission.hpp"
#include "geometry/columns.hpp"
#include "parallel/merge_blocks.hpp"
#include "parallel/stopwatch.hpp"

namespace carom::dynamics {
namespace {

/// What went wrong in a step, and first by id.
struct Trouble {
  std::optional<Id> runaway;
  std::optional<ContactKey> blow_up;

  void add(const Trouble& other) {
    if (other.runaway) runaway = std::min(runaway.value_or(*other.runaway), *other.runaway);
    if (other.blow_up) blow_up = std::min(blow_up.value_or(*other.blow_up), *other.blow_up);
  }
};

}  // namespace

Engine::Engine(const WorldOptions& given)
    : options(given),
      team(given.threads),
      cell(given.domain),
      materials(given),
      walls(given, cell),
      outlets(given, cell),
      pours(given.pours.size()),
      integrator_(given, cell),
      verlet_list_(given, cell),
      law_(std::visit([&](const auto& law) { return laws::make_law(law, options, materials); }, given.law)) {
  for (const Pour& pour : given.pours) sources_.emplace_back(pour, sources_.size(), *this);
}

// A law's loads are known only when all patches are done, so their closing kick would need a pass over the
// balls of its own. It joins the next step's opening kick instead, which gives the same bits.
void Engine::step(std::uint64_t count) {
  if (count == 0) return;
  // A world whose contacts are too many to list is refused here, before anything has moved.
  if (!contacts_known_) find_contacts(false);
  try {
    for (std::uint64_t taken = 0; taken < count; ++taken) {
      is_within_step_ = true;
      pour();
      take_step();
      is_within_step_ = false;
      report_trouble();
    }
  } catch (const std::bad_alloc&) {
    // The patches may be half made. The next step makes them anew, and its contacts start afresh.
    contacts_known_ = kick_is_owed_ = false;
    verlet_list_.invalidate();
    archive.clear();
    vacant_slots_ =
        static_cast<std::size_t>(std::ranges::count_if(balls.own_spheres(), std::not_fn(is_present)));
    throw;
  } catch (...) {
    close_step();
    throw;
  }
  close_step();
}

void Engine::pour() {
  for (std::size_t k = 0; k < sources_.size(); ++k) {
    if (!sources_[k].is_due(*this)) continue;
    PourState progress = pours[k];
    Balls batch = sources_[k].next_batch(progress, *this);
    if (batch.size() > 0) {
      close_step();
      number_from(next_id, batch);
      add_share(share_of(batch, ranks->share()), batch.size());
    }
    pours[k] = std::move(progress);
    if (!contacts_known_) find_contacts(false);
  }
}

void Engine::take_step() {
  parallel::Stopwatch watch;
  law_->push_apart(as_last_found(), *ranks, team);
  stats.contact_seconds += watch.lap();
  const Travel travel = integrate({.opening_kicks = std::exchange(kick_is_owed_, false) ? 2 : 1,
                                   .drifts = true,
                                   .closing_kicks = law_->gives_loads() ? 0 : 1});
  ++steps;
  walls.set_time(time());
  verlet_list_.note_step(ranks->merged(travel), walls.travel());
  find_contacts(true);
  kick_is_owed_ = law_->gives_loads();
  watch.lap();
  law_->change_velocities(as_last_found(), *ranks, team);
  stats.contact_seconds += watch.lap();
  if (options.record_events) note_events();
  if (averages) averages->add_step(*this);
}

void Engine::note_events() {
  const ContactSet touching = as_last_found();
  std::vector<ContactKey> keys;
  touching.list_owned(
      team, [&](std::size_t count) { keys.resize(count); },
      [&](std::size_t k, std::size_t patch, std::size_t contact) {
        keys[k] = touching.patches[patch].key(contact, balls);
      });
  events.note_step(steps, std::move(keys));
}

void Engine::close_step() {
  if (std::exchange(kick_is_owed_, false))
    integrate({.opening_kicks = 1, .drifts = false, .closing_kicks = 0});
}

Travel Engine::integrate(Pass pass) {
  parallel::Stopwatch watch;
  const ContactSet touching = as_last_found();
  loads_.resize(team.size());
  const Travel travel = parallel::merge_worker_blocks(
      touching.patches.size(), 1, team, [&](std::size_t index, std::size_t, std::size_t worker) {
        laws::Load* loads = nullptr;
        if (law_->gives_loads()) {
          loads_[worker].reset(kBallGrain + 1);
          law_->sum_loads(touching, index, loads = loads_[worker].data());
        }
        return integrator_.advance(pass, touching.patches[index], loads, balls, verlet_list_.anchors());
      });
  stats.integrate_seconds += watch.lap();
  return travel;
}

void Engine::find_contacts(bool stepped) {
  const bool new_patches = !contacts_known_ || verlet_list_.stale();
  if (new_patches) rebuild();
  parallel::Stopwatch watch;
  if (const std::size_t gone = stepped ? outlets.take(balls, *ranks, team) : 0; gone > 0) {
    vacant_slots_ += gone;
    slots_by_id_.clear();
  }
  if (stepped) ranks->refresh_ghosts(balls);
  const std::span<Patch> patches = verlet_list_.patches();
  const ContactArchive* history = new_patches ? &archive : nullptr;
  const double lag = stepped ? law_->velocity_lag() : 0;
  walls.make_room(team.size());
  team.for_each_block(patches.size(), 1, [&](std::size_t index, std::size_t, std::size_t worker) {
    find_live_contacts(patches[index], balls, cell);
    walls.find_contacts(patches[index], balls, {verlet_list_.anchors(), history, lag}, worker);
    law_->meet(as_last_found(), index, {stepped, history, deepest_overlap});
    for (std::size_t contact = 0; !stepped && contact < patches[index].contact_count(); ++contact) {
      if (const ContactState* known = archive.find(patches[index].key(contact, balls)))
        set_state(index, contact, *known);
    }
  });
  contacts_known_ = true;
  stats.contact_seconds += watch.lap();
}

void Engine::rebuild() {
  parallel::Stopwatch watch;
  // Only a law's history and the spots on walls last from one step into the next.
  if (contacts_known_) law_->keeps_history() || walls.has_surfaces() ? archive_contacts() : archive.clear();
  contacts_known_ = false;
  slots_by_id_.clear();
  keep_only_own_balls();
  verlet_list_.rebuild(balls, archive, *ranks, team);
  walls.find_near(balls.own_spheres(), verlet_list_.skin(), team);
  outlets.find_near(verlet_list_.patches(), balls, verlet_list_.skin(), team);
  law_->prepare(as_last_found());
  stats.search_seconds += watch.lap();
  stats.candidates = verlet_list_.candidate_count();
  stats.skin = verlet_list_.skin();
  ++stats.rebuilds;
}

void Engine::keep_only_own_balls() {
  balls.drop_ghosts();
  if (vacant_slots_ == 0) return;
  BallStore staying;
  staying.gather(balls, slots_without({}, balls), team);
  balls = std::move(staying);
  vacant_slots_ = 0;
  verlet_list_.invalidate();
}

void Engine::archive_contacts() {
  std::span<ContactState> states;
  as_last_found().list_owned(
      team, [&](std::size_t count) { states = archive.reset(count); },
      [&](std::size_t k, std::size_t patch, std::size_t contact) { states[k] = state_of(patch, contact); });
  archive.index(team);
}

void Engine::report_trouble() {
  const Trouble own{integrator_.take_runaway(), law_->take_blow_up()};
  // All processes stop at the end of this step, so that their balls still make one state.
  if (!ranks->any(own.runaway || own.blow_up)) return;
  const auto [runaway, blow_up] = ranks->merged(own);
  const std::string ball = "step " + std::to_string(steps) + ": the ball with id " +
                           std::to_string(runaway ? *runaway : blow_up->a);
  if (runaway)
    throw Error(ball + " would fly past 1e150" + (cell.is_open() ? "" : " or 2^32 periods") +
                ", and was stopped");
  throw Error(ball + " blew up against " + (blow_up->with_wall ? "wall " : "the ball with id ") +
              std::to_string(blow_up->b) +
              ": their force would fling it farther than its size in one step. Use a shorter dt, or start "
              "with less overlap");
}

void Engine::check_in_step() {
  if (ranks->is_alone()) return;
  const std::vector<std::uint64_t> all_steps = ranks->gathered(std::vector{steps});
  if (ranks->any(is_within_step_) || std::ranges::min(all_steps) != std::ranges::max(all_steps))
    throw Error("a step failed halfway, so the ranks' balls are not of one moment");
}

ContactSet Engine::touching() {
  if (!contacts_known_) find_contacts(false);
  return as_last_found();
}

ContactState Engine::state_of(std::size_t patch, std::size_t contact) {
  ContactState state = law_->state_of(as_last_found(), patch, contact);
  const Patch& holder = verlet_list_.patches()[patch];
  state.key = holder.key(contact, balls);
  if (holder.is_wall(contact)) state.wall_normal = holder.wall_contact(contact).normal;
  return state;
}

}  // namespace carom::dynamics
