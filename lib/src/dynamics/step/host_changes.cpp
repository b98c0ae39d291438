// What a host does to an engine between steps. Each change first does all that can fail.
#include <algorithm>
#include <atomic>
#include <ranges>
#include <string>
#include <utility>

#include "carom/error.hpp"
#include "dynamics/neighbors/candidate_filter.hpp"
#include "dynamics/step/admission.hpp"
#include "dynamics/step/clumps/forming.hpp"
#include "dynamics/step/engine.hpp"
#include "dynamics/step/host_rows.hpp"
#include "geometry/limits.hpp"
#include "parallel/arrays.hpp"
#include "parallel/merge_blocks.hpp"
#include "parallel/stage.hpp"

namespace carom::dynamics {
namespace {

void check_row_count(std::span<const Id> ids, const Vec3Rows& values, const char* what) {
  if (ids.size() != values.size())
    throw Error("there are " + std::to_string(values.size()) + " " + what + " for " +
                std::to_string(ids.size()) + " ids");
}

void check_of_ball(const char* what, Id id, Vec3 value) {
  if (!is_point(value)) check_vector("the ball with id " + std::to_string(id) + ": " + what, value);
}

/// Of the rows that the list knows, from their anchors to `centers`.
Travel travel_to(const Vec3Rows& centers, std::span<const Slot> slots, const VerletList& list,
                 const parallel::Team& team) {
  return parallel::merge_blocks(slots.size(), kBallGrain, team, [&](std::size_t begin, std::size_t end) {
    Travel travel;
    for (std::size_t row = begin; row < end; ++row) {
      if (slots[row] < list.patches().end()) travel.add(list.move_to(centers[row], slots[row]));
    }
    return travel;
  });
}

bool has_history(const Patch& patch, std::size_t contact) {
  const auto is_set = [history = patch.history(contact)](std::size_t k) { return history[k] != 0; };
  return std::ranges::any_of(std::views::iota(std::size_t{0}, patch.history_width), is_set);
}

bool may_have_left_a_wall(Slot slot, const BallStore& balls, const PatchSet& patches) {
  if (!balls.is_fresh(slot) || slot >= patches.end()) return false;
  const std::span<const WallContact> contacts = patches.all()[patches.index_of(slot)].wall_contacts;
  return std::ranges::any_of(std::ranges::equal_range(contacts, slot, {}, &WallContact::slot),
                             &WallContact::is_in_doubt);
}

/// For the balls that have just been moved. If one was fresh, a contact without history may come from a look,
/// and is dropped. Otherwise it comes from a step, and keeps its spot, by which events know it.
void doubt_wall_contacts(Patch& patch, const BallStore& balls) {
  const auto mark_of = [&](std::size_t contact) { return balls.fresh[patch.wall_contact(contact).slot]; };
  patch.erase_wall_contacts([&](std::size_t contact) {
    return mark_of(contact) == BallStore::kMovedAgain && !has_history(patch, contact);
  });
  for (std::size_t contact = patch.candidates.size(); contact < patch.contact_end(); ++contact) {
    if (mark_of(contact) >= BallStore::kMoved)
      patch.wall_contact(contact).is_in_doubt = has_history(patch, contact);
  }
}

/// Those that only a look at a fresh ball has made contacts. A law with a reach would hold on to them.
void drop_unproven_pairs(Patch& patch, const BallStore& balls) {
  patch.for_each_live_pair([&](std::size_t contact) {
    const auto [i, j] = patch.candidates[contact];
    if ((balls.is_fresh(i) || balls.is_fresh(j)) && !has_history(patch, contact))
      patch.live[contact / kWord] &= ~(std::uint64_t{1} << contact % kWord);
  });
  patch.count_live();
}

}  // namespace

/// A restored state may hold contacts of balls that are gone or apart. They must end before a change could
/// seem to continue them.
void Engine::unpack_archive() {
  if (!state_.balls.archived_pairs.empty() || !state_.balls.archived_walls.empty()) settle(false);
}

std::vector<Id> Engine::add(const NewBalls& added) {
  check_idle();
  // An id that is given may have been that of such a ball.
  if (!added.ids().empty()) unpack_archive();
  const Id highest = highest_id(added.ids(), setup_.team);
  std::vector<Id> ids = join(added, state_.next_id);
  if (!ids.empty()) state_.next_id = std::max(state_.next_id, std::max(highest, ids.back()) + 1);
  return ids;
}

std::vector<Id> Engine::join(const NewBalls& added, Id first_id) {
  const parallel::Stage stage("add");
  BallStore newcomers = admitted(added, setup_, first_id, state_.balls);
  std::vector<Id> ids(newcomers.id.begin(), newcomers.id.end());
  const std::uint64_t highest_clump = form_new_clumps(added, newcomers);
  if (!ids.empty() || !setup_.ranks->is_alone()) note_sizes(newcomers);
  if (newcomers.size() > 0) {
    note_change();
    divider_.note_new_balls();
  }
  state_.balls.append(std::move(newcomers), setup_.team);
  // A fill numbers its clumps from its ids.
  state_.next_id = std::max(state_.next_id, highest_clump);
  return ids;
}

/// Returns the highest of their numbers.
std::uint64_t Engine::form_new_clumps(const NewBalls& added, BallStore& newcomers) {
  Decomposition& ranks = *setup_.ranks;
  const std::uint64_t highest = ranks.most(highest_id(added.clumps(), setup_.team));
  if (highest > 0) ranks.unite_clumps(newcomers);
  form_clumps(setup_, newcomers, [](Slot) { return false; });
  const auto may_be_in_use = [&](std::uint64_t number) { return number > 0 && number <= state_.next_id; };
  if (highest > 0 && ranks.any(std::ranges::any_of(added.clumps(), may_be_in_use)))
    check_clumps_are_new(newcomers, state_.balls, ranks);
  return highest;
}

void Engine::note_sizes(const BallStore& balls) {
  if (setup_.reach_for(1) == 0) return;
  double most = new_radius_.value_or(0);
  for (const Sphere& ball : balls.own_spheres()) most = std::max(most, ball.radius);
  new_radius_ = most;
}

std::vector<Id> Engine::add_share(const Balls& own, Id first_id, Id next_id) {
  if (!setup_.ranks->is_alone()) {
    // New balls may belong to any process, and the ghosts are in their way.
    note_change();
    divider_.note_new_balls();
    list_.dissolve(true, state_.balls, state_.archive, *setup_.ranks, setup_.team);
    state_.balls.drop_ghosts();
  }
  std::vector<Id> ids = join(NewBalls(own), first_id);
  state_.next_id = std::max(state_.next_id, next_id);
  return ids;
}

void Engine::remove_balls(std::span<const Id> ids) {
  check_idle();
  if (ids.empty()) return;
  const HostRows rows(ids, state_.balls, slot_index_, setup_.team);
  note_change();
  const std::vector<std::size_t> around = list_.patches().mark_around(rows.slots(), setup_.team);
  state_.events.note_removal(state_.steps, ids, setup_.team);

  rows.set_each([&](std::size_t, Slot slot) { state_.balls.vacate(slot); });
  state_.balls.vacancies += rows.ball_count();
  end_parted_contacts(around);
}

// What history is lost must not depend on whether the host looks at the contacts before the next step. Pairs
// are judged at once. Walls are judged by the next look, step or move of the same ball, whichever is first.
void Engine::set_ball_centers(std::span<const Id> ids, const Vec3Rows& centers) {
  check_row_count(ids, centers, "centers");
  check_idle();
  if (ids.empty()) return;
  BallStore& balls = state_.balls;
  unpack_archive();
  const HostRows rows(ids, balls, slot_index_, setup_.team);
  std::atomic<bool> is_in_doubt = false;
  rows.check_each([&](std::size_t row, Slot slot) {
    if (!is_in_doubt && may_have_left_a_wall(slot, balls, list_.patches())) is_in_doubt = true;
    check_of_ball("center", ids[row], centers[row]);
    setup_.cell.check_center(row, centers[row]);
    check_flat(setup_, ids[row], {.center = centers[row]});
  });
  const Travel travel = travel_to(centers, rows.slots(), list_, setup_.team);
  note_change();
  const std::vector<std::size_t> around = list_.patches().mark_around(rows.slots(), setup_.team);
  if (is_in_doubt) walls_.renew_contacts(patches(), around, balls, setup_.team);
  if (balls.fresh.empty()) parallel::assign(balls.fresh, balls.id.size(), 0, setup_.team);

  rows.set_each([&](std::size_t row, Slot slot) {
    balls.sphere[slot].center = centers[row];
    // Hard balls do not save whether they are fresh.
    const bool may_be_fresh = balls.fresh[slot] != 0 || setup_.collision_law != nullptr;
    balls.fresh[slot] = may_be_fresh ? BallStore::kMovedAgain : BallStore::kMoved;
    if (!balls.half_step.empty()) balls.half_step[slot] = balls.motion[slot];
  });
  list_.note_moves(travel);
  end_parted_contacts(around);
  rows.set_each([&](std::size_t, Slot slot) { balls.fresh[slot] = BallStore::kFresh; });
  // Only the law knows whether a contact holds on across a gap.
  if (setup_.reach_for(1) > 0) settle(false);
}

void Engine::end_parted_contacts(std::span<const std::size_t> around) {
  setup_.team.for_each_block_without_fail(around.size(), 1, [&](std::size_t k, std::size_t, std::size_t) {
    Patch& patch = patches()[around[k]];
    drop_parted_pairs(patch, state_.balls, setup_.cell, setup_.reach);
    if (state_.balls.fresh.empty()) return;
    if (setup_.reach > 0) drop_unproven_pairs(patch, state_.balls);
    doubt_wall_contacts(patch, state_.balls);
  });
}

// A ball that has taken a step keeps that step's load. A fresh one has none yet, and gets it from its new
// motion. So does any under a coupling or in a fluid, whose drag would otherwise push a ball that has been
// stopped.
void Engine::set_ball_rates(Vec3 Motion::* rate, std::span<const Id> ids, const Vec3Rows& rates) {
  check_idle();
  const bool is_spin = rate == &Motion::spin;
  check_row_count(ids, rates, is_spin ? "spins" : "velocities");
  BallStore& balls = state_.balls;
  const HostRows rows(ids, balls, slot_index_, setup_.team);
  rows.check_each([&](std::size_t row, Slot) {
    check_of_ball(is_spin ? "spin" : "velocity", ids[row], rates[row]);
    check_flat(setup_, ids[row], is_spin ? Ball{.spin = rates[row]} : Ball{.velocity = rates[row]});
  });
  divider_.note_change();
  if (!balls.fresh.empty() || has_fields()) {
    note_change();
    list_.patches().mark_around(rows.slots(), setup_.team);
  }
  rows.set_each([&](std::size_t row, Slot slot) {
    if (balls.motion[slot].frozen != 0) return;
    balls.motion[slot].*rate = rates[row];
    if ((balls.is_fresh(slot) || has_fields()) && !balls.half_step.empty())
      balls.half_step[slot].*rate = rates[row];
    if (has_fields() && !balls.load_terms.empty()) balls.load_terms[slot] = BallStore::kOutdated;
  });
}

void Engine::set_external(Vec3 Load::* part, std::span<const Id> ids, const Vec3Rows& values) {
  check_idle();
  const parallel::Stage stage("set");
  parallel::note_traffic(
      [&] { return ids.size() * (2 * sizeof(Id) + 3 * sizeof(Vec3) + sizeof(Sphere) + sizeof(Motion)); });
  const bool is_torque = part == &Load::torque;
  check_row_count(ids, values, is_torque ? "torques" : "forces");
  BallStore& balls = state_.balls;
  const HostRows rows(ids, balls, slot_index_, setup_.team);
  rows.check_each([&](std::size_t row, Slot slot) { check_external(balls, slot, part, values[row]); });
  parallel::Buffer<Vec3>& column = is_torque ? balls.external_torque : balls.external_force;
  divider_.note_change();
  if (!balls.member.empty()) has_loads_ = false;
  if (column.empty()) parallel::assign(column, balls.id.size(), {}, setup_.team);
  rows.set_each([&](std::size_t row, Slot slot) { column[slot] = values[row]; });
}

// One coupling that follows another is a force that changes in time, and the latest step's loads stand.
void Engine::set_coupling(Coupling coupling) {
  check_idle();
  if (static_cast<bool>(coupling) != static_cast<bool>(coupling_)) {
    note_change();
    list_.patches().mark_all();
    // The count of terms would not show the change.
    if (!setup_.ambient.empty()) state_.balls.forget_loads();
  }
  coupling_ = std::move(coupling);
  state_.awaits_coupling = false;
}

void Engine::replace_state(WorldState state, std::vector<walls::MovingWall> walls) {
  note_sizes(state.balls);
  state_ = std::move(state);
  take_cell();
  walls_.replace(std::move(walls), state_.time());
  list_.discard();
  slot_index_ = {};
  trouble_ = {};
  parts_ = {};
  divider_.note_new_balls();
  pass_.take_findings();
  outlets_.forget_departures();
  note_change();
  is_within_step_ = is_drifting_ = kick_is_owed_ = false;
}

void Engine::succeed(Engine& other) {
  coupling_ = std::move(other.coupling_);
  origin = std::move(other.origin);
  stats_ = other.stats_;
}

PatchSet& Engine::patches_to_restore() {
  update_list();
  return list_.patches();
}

}  // namespace carom::dynamics
