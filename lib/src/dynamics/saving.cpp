#include "dynamics/saving.hpp"

#include <algorithm>
#include <utility>

#include "dynamics/observe/digest.hpp"
#include "dynamics/observe/observation.hpp"

namespace carom::dynamics {
namespace {

template <class All, class T = std::ranges::range_value_t<All>>
std::vector<T> next_slice(const All& all, std::size_t count, std::size_t& given) {
  const std::span<const T> slice =
      std::span<const T>(all).subspan(given, std::min(count, all.size() - given));
  given += slice.size();
  return {slice.begin(), slice.end()};
}

HalfStep half_step_of(const BallStore& balls, Slot slot) {
  const std::uint32_t terms = balls.load_terms[slot];
  const Motion& motion = balls.contact_motion()[slot];
  const bool has_load = terms != 0 && terms != BallStore::kOutdated;
  return {balls.id[slot], has_load ? balls.load[slot] : Load{}, terms, motion.velocity, motion.spin};
}

ContactTable table_of(std::span<const ContactPlace> places, const Setup& setup, const BallStore& balls) {
  ContactTable table;
  for (const std::string_view name :
       {ContactTable::kForce, ContactTable::kTorqueA, ContactTable::kTorqueB, ContactTable::kWallNormal})
    table.columns.push_back({std::string(name), 3});
  const std::vector<ContactForces> forces = forces_of(places, setup, balls);
  for (std::size_t k = 0; k < places.size(); ++k) {
    const auto [patch, contact] = places[k];
    table.keys.push_back(patch->key(contact, balls));
    table.columns[0].push_back(forces[k].force);
    table.columns[1].push_back(forces[k].torque_a);
    table.columns[2].push_back(forces[k].torque_b);
    table.columns[3].push_back(patch->is_wall(contact) ? patch->wall_contact(contact).normal : Vec3{});
  }
  std::size_t start = 0;
  for (const auto [name, width, is_size] : setup.law->history_fields()) {
    const std::size_t first = std::exchange(start, start + width);
    // Hard balls keep their force in the history.
    if (table.find(name, width) != nullptr) continue;
    ContactTable::Column column{std::string(name), width};
    for (const auto [patch, contact] : places) {
      for (std::size_t k = first; k < start; ++k) column.numbers.push_back(patch->history(contact)[k]);
    }
    table.columns.push_back(std::move(column));
  }
  return table;
}

}  // namespace

State summary_of(const Snapshot& world) {
  const WorldState& own = world.state;
  State summary{.pours = own.pours,
                .outlets = own.outlets,
                .steps = own.steps,
                .next_id = own.next_id,
                .remainder = own.remainder,
                .peak_overlap = peak_overlap_in_steps(world),
                .clock = own.clock,
                .halvings = own.balls.halvings,
                .started_bonds = own.started_bonds,
                .breaks = own.events.breaks,
                .walls = world.walls.states(),
                .stages = own.stages,
                .cell = own.cell,
                .fields = own.fields,
                .has_coupling = world.has_coupling};
  for (const FlowTally& flow : own.flows) summary.flows.push_back(world.setup.ranks->merged(flow).saved());
  if (own.averages) summary.load_sums = own.averages->save(world.walls.all().size(), *world.setup.ranks);
  if (own.stage_averages)
    summary.stage_load_sums = own.stage_averages->save(world.walls.all().size(), *world.setup.ranks);
  return summary;
}

// Sorting the slots in place is slower than slots_by_id(), and takes a sixth of the memory.
StatePieces::StatePieces(const Snapshot& world, const ContactSet& contacts)
    : setup_(world.setup),
      state_(world.state),
      patches_(contacts.patches),
      slots_(state_.balls.present_slots(setup_.team)),
      first_pairs_(state_.balls.size()) {
  std::ranges::sort(slots_, {}, [&](Slot slot) { return state_.balls.id[slot]; });
  setup_.team.for_each_block(patches_.size(), 1, [&](std::size_t index, std::size_t, std::size_t) {
    const Patch& patch = patches_[index];
    for (auto candidate = static_cast<std::uint32_t>(patch.candidates.size()); candidate-- > 0;) {
      if (patch.owns(candidate)) first_pairs_[patch.candidates[candidate].i] = candidate;
    }
  });
}

bool StatePieces::has_more() const {
  return given_balls_ < slots_.size() || given_begun_ < state_.events.begun.size() ||
         given_events_ < state_.events.waiting.size();
}

StatePiece StatePieces::next(std::size_t count) {
  constexpr std::size_t kEventsForEachBall = 4;
  const BallStore& balls = state_.balls;
  const std::vector<Slot> slots = next_slice(slots_, count, given_balls_);
  StatePiece piece{.balls = balls.copy(slots, setup_.team)};
  piece.begun = next_slice(state_.events.begun, kEventsForEachBall * count, given_begun_);
  piece.events = next_slice(state_.events.waiting, kEventsForEachBall * count, given_events_);
  std::vector<ContactPlace> places;
  for (const Slot slot : slots) {
    if (!balls.external_force.empty()) piece.external_forces.push_back(balls.external_force[slot]);
    if (!balls.external_torque.empty()) piece.external_torques.push_back(balls.external_torque[slot]);
    if (!balls.load_terms.empty() && !balls.is_fresh(slot))
      piece.half_steps.push_back(half_step_of(balls, slot));
    if (!balls.member.empty()) piece.clump_offsets.push_back(balls.member[slot].offset);
    if (balls.is_lead(slot)) piece.clumps.push_back({clump_at(slot, balls), digest_of_clump(balls, slot)});
    add_contacts(slot, places);
  }
  piece.contacts = table_of(places, setup_, balls);
  return piece;
}

/// A patch's pairs ascend by ids, and its wall contacts by slot, so a ball's own lie together in each.
void StatePieces::add_contacts(Slot slot, std::vector<ContactPlace>& places) const {
  const Patch& patch = *std::ranges::upper_bound(patches_, slot, {}, &Patch::end);
  const parallel::Buffer<Id>& ids = state_.balls.id;
  for (std::size_t k = first_pairs_[slot];
       k < patch.candidates.size() && ids[patch.candidates[k].i] == ids[slot]; ++k) {
    if (patch.is_live(k)) places.push_back({&patch, k});
  }
  for (const WallContact& contact :
       std::ranges::equal_range(patch.wall_contacts, slot, {}, &WallContact::slot))
    places.push_back({&patch, patch.candidates.size() + (&contact - patch.wall_contacts.data())});
}

State save(Engine& engine) {
  State state = summary_of(engine.snapshot());
  StatePieces pieces(engine.snapshot(), engine.contacts());
  const EventLog& events = engine.state().events;
  StatePiece all = pieces.next(std::max({pieces.ball_count(), events.begun.size(), events.waiting.size()}));
  state.balls = std::move(all.balls);
  state.external_forces = std::move(all.external_forces);
  state.external_torques = std::move(all.external_torques);
  state.half_steps = std::move(all.half_steps);
  state.clump_offsets = std::move(all.clump_offsets);
  state.clumps = std::move(all.clumps);
  std::ranges::sort(state.clumps, {}, [](const ClumpState& saved) { return saved.clump.number; });
  all.contacts.give_to(state);
  state.begun = std::move(all.begun);
  state.events = std::move(all.events);
  return state;
}

}  // namespace carom::dynamics
