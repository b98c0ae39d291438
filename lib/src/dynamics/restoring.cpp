#include "dynamics/restoring.hpp"

#include <algorithm>
#include <functional>
#include <string>
#include <unordered_map>
#include <utility>

#include "carom/error.hpp"
#include "dynamics/observe/digest.hpp"
#include "dynamics/probing/fields.hpp"
#include "dynamics/step/admission.hpp"
#include "dynamics/step/cell/deformation.hpp"
#include "dynamics/step/clumps/forming.hpp"
#include "geometry/limits.hpp"
#include "parallel/collect.hpp"

namespace carom::dynamics {
namespace {

/// One record for each of `count` pours, outlets, probes or fields.
template <class Record>
std::vector<Record> one_for_each(const std::vector<Record>& records, std::size_t count, const char* what) {
  if (records.empty()) return std::vector<Record>(count);
  if (records.size() == count) return records;
  throw Error("the state has " + std::to_string(records.size()) + " " + what + ", and the world has " +
              std::to_string(count));
}

/// Picks some fields out of a table's rows, one after another. One that the table lacks is zero.
class FieldReader {
 public:
  FieldReader(const ContactTable& table, const std::vector<laws::FieldName>& fields) {
    for (const auto [name, width, is_size] : fields) {
      const ContactTable::Column* const column = columns_.emplace_back(table.find(name, width), width).first;
      if (!is_size || column == nullptr) continue;
      for (const double number : column->numbers) {
        if (number < 0) refuse_number("a contact's " + column->name, number, "0 or more");
      }
    }
  }

  void read(std::size_t row, History to) const {
    std::size_t next = 0;
    for (const auto& [column, width] : columns_) {
      for (std::size_t k = 0; k < width; ++k) to[next++] = column != nullptr ? column->row(row)[k] : 0;
    }
  }

 private:
  std::vector<std::pair<const ContactTable::Column*, std::size_t>> columns_;
};

std::vector<laws::FieldName> fields_of_wall_row(const laws::ContactLaw& law) {
  std::vector<laws::FieldName> fields = law.history_fields();
  fields.insert(fields.begin(),
                {{ContactTable::kWallNormal, 3}, {ContactTable::kForce, 3}, {ContactTable::kTorqueA, 3}});
  return fields;
}

void take_external(std::span<const Vec3> values, Vec3 Load::* part, BallStore& balls) {
  if (values.empty()) return;
  const bool is_torque = part == &Load::torque;
  if (values.size() != balls.size())
    throw Error("there are " + std::to_string(values.size()) +
                (is_torque ? " external torques" : " external forces") + " for " +
                std::to_string(balls.size()) + " balls");
  for (Slot slot = 0; slot < values.size(); ++slot) {
    check_external(balls, slot, part, values[slot]);
    (is_torque ? balls.external_torque : balls.external_force).push_back(values[slot]);
  }
}

/// The balls that have one are no longer fresh.
void take_half_steps(std::span<const HalfStep> half_steps, BallStore& balls) {
  if (half_steps.empty()) return;
  if (std::ranges::adjacent_find(half_steps, std::greater_equal(), &HalfStep::id) != half_steps.end())
    throw Error("the half steps are out of order, or repeated");
  balls.load.assign(balls.size(), {});
  balls.load_terms.assign(balls.size(), BallStore::kOutdated);
  for (Slot slot = 0; slot < balls.size(); ++slot) {
    balls.half_step.push_back(balls.motion[slot]);
    const auto found = std::ranges::lower_bound(half_steps, balls.id[slot], {}, &HalfStep::id);
    if (found == half_steps.end() || found->id != balls.id[slot]) continue;
    for (const Vec3 v : {found->load.force, found->load.torque, found->velocity, found->spin}) {
      if (!std::isfinite(v.x) || !std::isfinite(v.y) || !std::isfinite(v.z))
        throw Error("the half step of the ball with id " + std::to_string(found->id) +
                    " holds a number that is not finite");
    }
    balls.fresh[slot] = 0;
    balls.load[slot] = found->load;
    balls.load_terms[slot] = found->terms;
    if (balls.motion[slot].frozen != 0) continue;
    balls.half_step[slot].velocity = found->velocity;
    balls.half_step[slot].spin = found->spin;
  }
}

/// A bond beyond the gap of its kind would be out of reach, and so be lost.
void check_bonds(const State& state, const ContactTable& table, const std::vector<Bonds>& kinds) {
  const ContactTable::Column* const kind = table.find(laws::Beams::kHistory[laws::Beams::kKind].name, 1);
  const ContactTable::Column* const length = table.find(laws::Beams::kHistory[laws::Beams::kLength].name, 1);
  if (kind == nullptr || length == nullptr) return;
  std::unordered_map<Id, double> radius;
  for (std::size_t row = 0; row < std::min(state.balls.id.size(), state.balls.radius.size()); ++row)
    radius[state.balls.id[row]] = state.balls.radius[row];
  for (std::size_t k = 0; k < table.keys.size(); ++k) {
    const double number = kind->numbers[k];
    if (number == 0) continue;
    const double radii = radius[table.keys[k].a] + radius[table.keys[k].b];
    if (!(number >= 1 && number <= static_cast<double>(kinds.size())) ||
        !laws::Beams::is_within_gap(length->numbers[k], radii,
                                    kinds[static_cast<std::size_t>(number) - 1].gap))
      throw Error("contact " + std::to_string(k) +
                  " is a bond, and this world has no kind in its place with so wide a gap");
  }
}

/// A run that has stood in a still cell is kicked into the flow by its next step.
std::optional<CellState> cell_of(const State& saved, const WorldOptions& options) {
  if (!saved.cell) {
    if (!deforms(options.cell)) return std::nullopt;
    return saved.steps == 0 ? first_cell(options) : CellState{options.domain};
  }
  const CellState& cell = *saved.cell;
  for (const Vec3 rate :
       {cell.velocity.a, cell.velocity.b, cell.velocity.c, cell.held_rate, cell.lasting_rate})
    check_vector("a rate of the cell", rate);
  return cell;
}

}  // namespace

Restorer::Restorer(const State& saved, Engine& engine, std::size_t balls)
    : engine_(engine),
      setup_(engine.setup()),
      expected_balls_(balls),
      state_{.archive = ContactArchive(setup_.history_width), .clock = {}, .pours = {}, .outlets = {}},
      walls_(Equipment(setup_.options, setup_.options.walls, engine.snapshot().walls.all()).walls) {
  const Setup& setup = setup_;
  // A wall that the world has gained since starts afresh.
  for (std::size_t k = 0; k < std::min(saved.walls.size(), walls_.size()); ++k)
    walls_[k].set_state(saved.walls[k]);
  state_.stages = saved.stages;
  state_.cell = cell_of(saved, setup.options);
  state_.pours = one_for_each(saved.pours, setup.options.pours.size(), "pours");
  state_.outlets = one_for_each(saved.outlets, setup.options.outlets.size(), "outlets");
  for (const FlowSums& flow : one_for_each(saved.flows, setup.options.probes.size(), "probes"))
    state_.flows.push_back(setup.ranks->share().number == 0 ? FlowTally::of(flow) : FlowTally());
  state_.fields = one_for_each(saved.fields, setup.options.fields.size(), "fields");
  check_field_sums(state_.fields, setup.options.fields);
  check_coordinate("remainder", saved.remainder);
  check_length("the clock's dt", saved.clock.dt);
  check_length("the clock's time", saved.clock.since_time);
  if (saved.clock.since_step > saved.steps) throw Error("the clock starts after the state's last step");
  if (!(saved.peak_overlap >= 0)) throw Error("peak_overlap is " + to_text(saved.peak_overlap));
  if (saved.load_sums) state_.averages.emplace(*saved.load_sums, setup.options.walls.size(), *setup.ranks);
  if (saved.stage_load_sums && !saved.stages.starts.empty())
    state_.stage_averages.emplace(*saved.stage_load_sums, setup.options.walls.size(), *setup.ranks);
  state_.peak_overlap = saved.peak_overlap;
  state_.steps = saved.steps;
  if (saved.halvings > StepParts::kMostHalvings)
    throw Error("the state's last step is halved more than 40 times");
  state_.balls.halvings = saved.halvings;
  state_.clock = continued(saved.clock, saved.steps, setup.options.dt);
  state_.next_id = saved.next_id;
  state_.remainder = saved.remainder;
  state_.awaits_coupling = saved.has_coupling;
  state_.started_bonds = saved.started_bonds;
  state_.events.breaks = saved.breaks;
}

void Restorer::add(const StatePiece& piece) {
  piece.contacts.check();
  add_balls(piece);
  add_clumps(piece.clumps);
  add_contacts(piece.contacts);
  EventLog& events = state_.events;
  for (const ContactKey& key : piece.begun) events.begun.push_back(key);
  events.waiting.insert(events.waiting.end(), piece.events.begin(), piece.events.end());
}

void Restorer::add_balls(const StatePiece& piece) {
  // With a next id of 0, the piece is not compared with all before it, which would take quadratic time.
  BallStore added = admitted(NewBalls(piece.balls), setup_, 0, state_.balls);
  take_external(piece.external_forces, &Load::force, added);
  take_external(piece.external_torques, &Load::torque, added);
  take_half_steps(piece.half_steps, added);
  if (added.size() == 0) return;
  for (std::size_t slot = 0; slot < std::min(added.member.size(), piece.clump_offsets.size()); ++slot)
    added.member[slot].offset = piece.clump_offsets[slot];
  const auto [least, most] = std::ranges::minmax(added.id);
  ids_may_repeat_ = ids_may_repeat_ || least < above_all_;
  above_all_ = std::max(above_all_, most + 1);
  state_.balls.append(std::move(added), setup_.team);
  // Columns that grew bit by bit would leave their old memory behind.
  BallStore::for_each_column([&](auto member, auto) {
    if (!(state_.balls.*member).empty()) (state_.balls.*member).reserve(expected_balls_);
  });
}

void Restorer::unite_clumps() {
  if (setup_.ranks->any(!state_.balls.member.empty())) setup_.ranks->unite_clumps(state_.balls);
}

void Restorer::add_clumps(std::span<const ClumpState> clumps) {
  if (clumps.empty()) return;
  if (clumps_.empty()) {
    for (const Member& member : state_.balls.member) clumps_.try_emplace(member.clump);
  }
  for (const ClumpState& saved : clumps) {
    if (const auto own = clumps_.find(saved.clump.number); own != clumps_.end()) own->second = saved;
  }
}

/// False unless its record and its offsets fit its balls.
bool Restorer::restore_clump(Slot lead) {
  BallStore& balls = state_.balls;
  const auto saved = clumps_.find(balls.clump_of(lead));
  if (saved == clumps_.end() || saved->second.value_or(ClumpState()).digest != digest_of_clump(balls, lead))
    return false;
  const Clump clump = saved->second.value_or(ClumpState()).clump;
  const Frame frame = Frame::of(clump.pose);
  for (const Slot slot : balls.slots_with(lead)) {
    const Sphere& ball = balls.sphere[slot];
    if (!(length(frame.point_out(balls.member[slot].offset) - ball.center) <=
          1e-6 * ball.radius + 1e-12 * length(ball.center)))
      return false;
  }
  const std::string name = "clump " + std::to_string(clump.number);
  for (const Vec3 rate : {clump.velocity, clump.angular_momentum}) check_vector(name + ": a rate", rate);
  for (const double size : {clump.mass, clump.volume}) check_positive(name + ": a mass or volume", size);
  balls.body[lead] = {clump.pose.position,
                      {clump.pose.rotation, clump.moments},
                      clump.velocity,
                      clump.angular_momentum,
                      {},
                      clump.volume,
                      0};
  for (const Slot slot : balls.slots_with(lead)) {
    balls.motion[slot].mass = clump.mass;
    if (!balls.half_step.empty()) balls.half_step[slot].mass = clump.mass;
  }
  return true;
}

void Restorer::add_contacts(const ContactTable& contacts) {
  if (contacts.keys.empty()) return;
  BallStore& balls = state_.balls;
  index_.update_in_place(balls);
  const FieldReader of_pair(contacts, setup_.law->history_fields());
  const FieldReader of_wall(contacts, fields_of_wall_row(*setup_.law));
  std::size_t place = 0;
  for (std::size_t k = 0; k < contacts.keys.size(); ++k) {
    const auto [a, with_wall, b, spot] = contacts.keys[k];
    const std::optional<Slot> slot = index_.find(a, balls, place);
    if (!slot || (with_wall && b >= setup_.options.walls.size())) continue;
    ArchivedRows& rows = with_wall ? state_.archive.walls : state_.archive.pairs;
    if ((balls.*rows.runs).empty()) (balls.*rows.runs).assign(balls.size(), {});
    RowRun& run = (balls.*rows.runs)[*slot];
    const std::size_t row = rows.others.size();
    const std::uint64_t other = with_wall ? archived_name(b, spot) : b;
    if (run.count > 0 && (run.first + run.count != row || rows.others[row - 1] >= other))
      throw Error("contact " + std::to_string(k) + " is out of order, or repeated");
    rows.resize(row + 1);
    rows.others[row] = other;
    (with_wall ? of_wall : of_pair).read(k, {rows.row(row).data(), 1});
    run = {static_cast<std::uint32_t>(row - run.count), run.count + 1};
  }
}

void Restorer::finish() && {
  if (!std::ranges::is_sorted(state_.events.begun))
    throw Error("the contacts that have begun are out of order");
  if (ids_may_repeat_) {
    std::vector<Id> ids(state_.balls.id.begin(), state_.balls.id.end());
    std::ranges::sort(ids);
    if (const auto twice = std::ranges::adjacent_find(ids); twice != ids.end())
      throw Error("id " + std::to_string(*twice) + " is repeated");
  }
  state_.next_id = std::max(state_.next_id, above_all_);
  form_clumps(setup_, state_.balls, [&](Slot lead) { return restore_clump(lead); });
  for (const Member& member : state_.balls.member) state_.next_id = std::max(state_.next_id, member.clump);
  engine_.replace_state(std::move(state_), std::move(walls_));
}

PairRestorer::PairRestorer(Engine& engine)
    : setup_(engine.setup()), patches_(engine.patches_to_restore()), balls_(engine.state().balls) {
  index_.update_in_place(balls_);
}

void PairRestorer::add(const ContactTable& pairs) {
  constexpr std::size_t kPairsPerTask = 256;
  pairs.check();
  struct Found {
    Patch* patch;
    std::size_t candidate;
    std::size_t row;
  };
  const auto find = [&](std::size_t row, std::vector<Found>& found) {
    const ContactKey& key = pairs.keys[row];
    std::size_t place = 0;
    Patch* previous = nullptr;
    for (const Id id : {key.a, key.b}) {
      const std::optional<Slot> slot = index_.find(id, balls_, place);
      if (!slot || *slot >= patches_.end()) continue;
      Patch* const patch = &patches_.all()[patches_.index_of(*slot)];
      if (std::exchange(previous, patch) == patch) continue;
      const auto pair = std::ranges::lower_bound(patch->candidates, key, {},
                                                 [&](Pair slots) { return key_of(slots, balls_); });
      if (pair != patch->candidates.end() && key_of(*pair, balls_) == key)
        found.push_back({patch, static_cast<std::size_t>(pair - patch->candidates.begin()), row});
    }
  };
  const FieldReader reader(pairs, setup_.law->history_fields());
  for (const auto [patch, candidate, row] :
       parallel::collect<Found>(pairs.keys.size(), kPairsPerTask, setup_.team, find)) {
    patch->make_live(candidate);
    reader.read(row, patch->history(candidate));
  }
}

void restore(const State& state, Engine& engine) {
  engine.check_idle();
  const auto twice = std::ranges::adjacent_find(state.contacts, std::greater_equal(), &ContactState::key);
  if (twice != state.contacts.end())
    throw Error("contact " + std::to_string(twice + 1 - state.contacts.begin()) +
                " is out of order, or repeated");
  Restorer restorer(state, engine, state.balls.size());
  StatePiece whole{.contacts = ContactTable::of(state)};
  if (!engine.setup().beams.empty()) check_bonds(state, whole.contacts, engine.setup().options.bonds);
  whole.balls = state.balls;
  whole.external_forces = state.external_forces;
  whole.external_torques = state.external_torques;
  whole.half_steps = state.half_steps;
  whole.clump_offsets = state.clump_offsets;
  whole.clumps = state.clumps;
  whole.begun = state.begun;
  whole.events = state.events;
  restorer.add(whole);
  std::move(restorer).finish();
}

}  // namespace carom::dynamics
