#include "dynamics/saved_state.hpp"

#include <algorithm>
#include <functional>
#include <string>
#include <utility>

#include "carom/error.hpp"
#include "dynamics/observe/observation.hpp"
#include "dynamics/step/admission.hpp"
#include "geometry/limits.hpp"

namespace carom::dynamics {
namespace {

void check_contacts(const std::vector<ContactState>& contacts) {
  for (std::size_t k = 0; k < contacts.size(); ++k) {
    const ContactState& contact = contacts[k];
    const auto name = [=] { return "contact " + std::to_string(k); };
    if (contact.key.spot >= WallContact::kMostWalls) throw Error(name() + " has a spot out of range");
    for (const Vec3 v : {contact.force, contact.torque_a, contact.torque_b, contact.sliding_spring,
                         contact.rolling_spring, contact.wall_normal}) {
      if (!std::isfinite(v.x + v.y + v.z + contact.support))
        throw Error(name() + " holds a number that is not finite");
    }
  }
}

template <class T>
std::vector<T> next_slice(const std::vector<T>& all, std::size_t count, std::size_t& given) {
  const std::span<const T> slice = std::span(all).subspan(given, std::min(count, all.size() - given));
  given += slice.size();
  return {slice.begin(), slice.end()};
}

/// One record for each of `count` pours or outlets.
template <class Record>
std::vector<Record> one_for_each(const std::vector<Record>& records, std::size_t count, const char* what) {
  if (records.empty()) return std::vector<Record>(count);
  if (records.size() == count) return records;
  throw Error("the state has " + std::to_string(records.size()) + " " + what + ", and the world has " +
              std::to_string(count));
}

}  // namespace

State summary_of(Engine& engine) {
  State state{.pours = engine.pours,
              .outlets = engine.outlets.tallies,
              .steps = engine.steps,
              .next_id = engine.next_id,
              .remainder = engine.remainder,
              .deepest_overlap = deepest_overlap_in_steps(engine),
              .clock = engine.clock};
  if (engine.averages) state.load_sums = engine.averages->save(engine.walls.all().size(), *engine.ranks);
  return state;
}

// Sorting the slots in place is slower than slots_by_id(), and takes a sixth of the memory.
StatePieces::StatePieces(Engine& engine)
    : engine_(engine),
      touching_(engine.touching()),
      slots_(slots_without({}, engine.balls)),
      first_pairs_(engine.balls.size()) {
  std::ranges::sort(slots_, {}, [&](Slot slot) { return engine.balls.id[slot]; });
  engine.team.for_each_block(touching_.patches.size(), 1, [&](std::size_t index, std::size_t, std::size_t) {
    const Patch& patch = touching_.patches[index];
    for (auto contact = static_cast<std::uint32_t>(patch.live.size()); contact-- > 0;) {
      if (patch.owns(contact)) first_pairs_[patch.pair(contact).i] = contact;
    }
  });
}

bool StatePieces::has_more() const {
  return given_balls_ < slots_.size() || given_begun_ < engine_.events.begun.size() ||
         given_events_ < engine_.events.waiting.size();
}

State StatePieces::next(std::size_t count) {
  constexpr std::size_t kEventsForEachBall = 4;
  const std::vector<Slot> slots = next_slice(slots_, count, given_balls_);
  State piece{.balls = engine_.balls.copy(slots, engine_.team),
              .begun = next_slice(engine_.events.begun, kEventsForEachBall * count, given_begun_),
              .events = next_slice(engine_.events.waiting, kEventsForEachBall * count, given_events_)};
  for (const Slot slot : slots) {
    if (!engine_.balls.external_force.empty())
      piece.external_forces.push_back(engine_.balls.external_force[slot]);
    add_contacts(slot, piece.contacts);
  }
  return piece;
}

/// A patch's pairs ascend by ids, and its wall contacts by slot, so a ball's own lie together in each.
void StatePieces::add_contacts(Slot slot, std::vector<ContactState>& contacts) const {
  const Patch& patch = *std::ranges::upper_bound(touching_.patches, slot, {}, &Patch::end);
  const auto add_from = [&](std::size_t first, std::size_t last) {
    for (std::size_t contact = first; contact < last && patch.slots(contact).i == slot; ++contact)
      contacts.push_back(engine_.state_of(&patch - touching_.patches.data(), contact));
  };
  add_from(first_pairs_[slot], patch.live.size());
  const WallContact* const on_wall =
      std::ranges::lower_bound(patch.wall_contacts, slot, {}, &WallContact::slot);
  add_from(patch.live.size() + (on_wall - patch.wall_contacts.begin()), patch.contact_count());
}

Restorer::Restorer(const State& state, Engine& engine)
    : summary_(state),
      engine_(engine),
      pours_(one_for_each(state.pours, engine.pours.size(), "pours")),
      outlets_(one_for_each(state.outlets, engine.outlets.tallies.size(), "outlets")) {
  check_coordinate("remainder", state.remainder);
  check_length("the clock's dt", state.clock.dt);
  check_length("the clock's time", state.clock.since_time);
  if (state.clock.since_step > state.steps) throw Error("the clock starts after the state's last step");
  if (!(state.deepest_overlap >= 0)) throw Error("deepest_overlap is " + to_text(state.deepest_overlap));
  if (state.load_sums) averages_.emplace(*state.load_sums, engine.walls.all().size(), *engine.ranks);
}

void Restorer::reserve(std::size_t balls, std::size_t contacts) {
  balls_.resize(balls);
  balls_.resize(0);
  archive_.reset(contacts);
  archive_.clear();
}

void Restorer::add(const State& piece) {
  check_contacts(piece.contacts);
  if (!piece.external_forces.empty() && piece.external_forces.size() != piece.balls.size()) {
    throw Error("there are " + std::to_string(piece.external_forces.size()) + " external forces for " +
                std::to_string(piece.balls.size()) + " balls");
  }
  // To compare each piece's ids with all before it would take quadratic time.
  Id above_piece = 0;
  const std::vector<Id> ids = admit(piece.balls, engine_, balls_, above_piece);
  ids_may_repeat_ = ids_may_repeat_ || (!ids.empty() && std::ranges::min(ids) < above_all_);
  above_all_ = std::max(above_all_, above_piece);
  for (const Vec3 force : piece.external_forces) {
    check_external_force(balls_, static_cast<Slot>(external_forces_.size()), force);
    external_forces_.push_back(force);
  }
  archive_.append(piece.contacts);
  events_.begun.insert(events_.begun.end(), piece.begun.begin(), piece.begun.end());
  events_.waiting.insert(events_.waiting.end(), piece.events.begin(), piece.events.end());
}

void Restorer::finish() && {
  if (!std::ranges::is_sorted(events_.begun)) throw Error("the contacts that have begun are out of order");
  if (ids_may_repeat_) {
    std::vector<Id> ids(balls_.id.begin(), balls_.id.end());
    std::ranges::sort(ids);
    if (const auto twice = std::ranges::adjacent_find(ids); twice != ids.end())
      throw Error("id " + std::to_string(*twice) + " is repeated");
  }
  archive_.index(engine_.team);
  balls_.external_force = std::move(external_forces_);

  engine_.let_go_of_slots();
  engine_.forget_failed_step();
  engine_.balls = std::move(balls_);
  engine_.archive = std::move(archive_);
  engine_.events = std::move(events_);
  engine_.averages = std::move(averages_);
  engine_.deepest_overlap.reset(summary_.deepest_overlap);
  engine_.steps = summary_.steps;
  engine_.clock = continued(summary_.clock, summary_.steps, engine_.options.dt);
  engine_.walls.set_time(engine_.time());
  engine_.pours = std::move(pours_);
  engine_.outlets.tallies = std::move(outlets_);
  engine_.next_id = std::max(summary_.next_id, above_all_);
  engine_.remainder = summary_.remainder;
}

PairRestorer::PairRestorer(Engine& engine) : engine_(engine), touching_(engine.touching()) {
  // The forces that have just been found only stand in for the saved ones.
  engine.forget_failed_step();
  slots_.reserve(engine.balls.id.size());
  for (const Id id : engine.balls.id) slots_.emplace_back(id, slots_.size());
  std::ranges::sort(slots_);
}

std::optional<Slot> PairRestorer::slot_of(Id id) const {
  // Most worlds number their balls without gaps.
  if (const Id guess = slots_.empty() ? 0 : id - slots_.front().first;
      guess < slots_.size() && slots_[guess].first == id)
    return slots_[guess].second;
  const auto found = std::ranges::lower_bound(slots_, std::pair<Id, Slot>(id, 0));
  return found != slots_.end() && found->first == id ? std::optional(found->second) : std::nullopt;
}

void PairRestorer::add(const std::vector<ContactState>& pairs) {
  constexpr std::size_t kPairsPerTask = 256;
  check_contacts(pairs);
  const auto give = [&](const ContactState& state, const Patch& patch) {
    const auto key_at = [&](std::uint32_t candidate) {
      return key_of(patch.candidates[candidate], engine_.balls);
    };
    const std::uint32_t* const live = std::ranges::lower_bound(patch.live, state.key, {}, key_at);
    if (live != patch.live.end() && key_at(*live) == state.key)
      engine_.set_state(&patch - touching_.patches.data(), live - patch.live.begin(), state);
  };
  engine_.team.for_each_block(
      pairs.size(), kPairsPerTask, [&](std::size_t begin, std::size_t end, std::size_t) {
        for (const ContactState& state : std::span(pairs).subspan(begin, end - begin)) {
          const std::optional<Slot> a = slot_of(state.key.a);
          const std::optional<Slot> b = slot_of(state.key.b);
          if (!a || !b) continue;
          const auto first = std::ranges::upper_bound(touching_.patches, *a, {}, &Patch::end);
          const auto second = std::ranges::upper_bound(touching_.patches, *b, {}, &Patch::end);
          if (first != touching_.patches.end()) give(state, *first);
          if (second != touching_.patches.end() && second != first) give(state, *second);
        }
      });
}

State save(Engine& engine) {
  State state = summary_of(engine);
  StatePieces pieces(engine);
  State all =
      pieces.next(std::max({pieces.ball_count(), engine.events.begun.size(), engine.events.waiting.size()}));
  state.balls = std::move(all.balls);
  state.external_forces = std::move(all.external_forces);
  state.contacts = std::move(all.contacts);
  state.begun = std::move(all.begun);
  state.events = std::move(all.events);
  return state;
}

void restore(const State& state, Engine& engine) {
  const auto twice = std::ranges::adjacent_find(state.contacts, std::greater_equal(), &ContactState::key);
  if (twice != state.contacts.end())
    throw Error("contact " + std::to_string(twice + 1 - state.contacts.begin()) +
                " is out of order, or repeated");
  Restorer restorer(state, engine);
  restorer.reserve(state.balls.size(), state.contacts.size());
  restorer.add(state);
  std::move(restorer).finish();
}

}  // namespace carom::dynamics
