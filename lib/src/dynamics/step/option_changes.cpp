// How an engine goes on under other options. Each change first does all that can be refused.
#include <algorithm>
#include <string>
#include <utility>

#include "dynamics/step/admission.hpp"
#include "dynamics/step/cell/deformation.hpp"
#include "dynamics/step/engine.hpp"
#include "dynamics/step/meters/measurement_carry.hpp"
#include "options/declared.hpp"
#include "parallel/arrays.hpp"
#include "walls/wall_changes.hpp"

namespace carom::dynamics {
namespace {

bool is_among(const std::string& name, std::initializer_list<std::string_view> names) {
  return std::ranges::count(names, name) > 0;
}

void check_may_change(const WorldOptions& before, const WorldOptions& next) {
  if (next.walls.size() < before.walls.size() || next.pours.size() < before.pours.size() ||
      next.outlets.size() < before.outlets.size() || next.bonds.size() < before.bonds.size())
    throw Error(
        "walls, pours, outlets and bonds are known by their places, so none can be left out; remove a wall "
        "by its remove_at, and end a pour by its stop");
  for (std::size_t kind = 0; kind < before.bonds.size(); ++kind) {
    if (next.bonds[kind].gap < before.bonds[kind].gap)
      throw Error("bonds " + std::to_string(kind) +
                  ": the gap cannot narrow, since bonds are looked for within it");
  }
}

/// Returns for each wall whether it goes on as it was.
std::vector<bool> start_new_motions(const WorldOptions& before, double now, WorldOptions& next) {
  std::vector<bool> goes_on(next.walls.size());
  for (std::size_t k = 0; k < next.walls.size(); ++k) {
    goes_on[k] = k < before.walls.size() && walls::have_one_past(before.walls[k], next.walls[k], now);
    if (!goes_on[k]) walls::start_no_earlier(now, next.walls[k]);
  }
  for (Pour& pour : std::span(next.pours).subspan(before.pours.size())) {
    if (pour.start >= now) continue;
    if (pour.stop <= now)
      throw Error("a new pour stops at " + to_text(pour.stop) + ", and it is " + to_text(now) + " already");
    pour.start = now;
  }
  return goes_on;
}

void check_balls_under(const Setup& setup, const BallStore& balls) {
  setup.team.for_each_block(balls.size(), kBallGrain, [&](std::size_t begin, std::size_t end, std::size_t) {
    for (std::size_t slot = begin; slot < end; ++slot) {
      if (balls.is_vacant(slot)) continue;
      check_clump(setup, balls.id[slot], balls.clump_of(slot));
      checked_material(setup, balls.id[slot], balls.type[slot], balls.sphere[slot].radius,
                       balls.motion[slot]);
    }
  });
}

void number_materials(const Setup& setup, BallStore& balls) {
  parallel::for_each_row(balls.size(), setup.team, [&](std::size_t slot) {
    if (balls.is_vacant(slot)) return;
    balls.motion[slot].material = setup.materials.number_of(balls.type[slot], "ball", slot);
    if (!balls.half_step.empty()) balls.half_step[slot].material = balls.motion[slot].material;
  });
}

/// Fields keep their numbers by their names, and a new one is zero. The first `fixed` numbers are no law's.
void convert_history(const laws::ContactLaw& from, const laws::ContactLaw& to, std::size_t fixed,
                     ArchivedRows& rows) {
  const std::size_t width = fixed + laws::width_of(to.history_fields());
  parallel::Buffer<double> numbers;
  numbers.assign(rows.others.size() * width, 0);
  const auto copy = [&](std::size_t source, std::size_t target, std::size_t count) {
    for (std::size_t k = 0; k < rows.others.size(); ++k)
      std::copy_n(&rows.row(k)[source], count, &numbers[k * width + target]);
  };
  if (fixed > 0) copy(0, 0, fixed);
  std::size_t target = fixed;
  for (const laws::FieldName& field : to.history_fields()) {
    std::size_t source = fixed;
    for (const laws::FieldName& old : from.history_fields()) {
      if (old.name == field.name && old.width == field.width) copy(source, target, field.width);
      source += old.width;
    }
    target += field.width;
  }
  rows.width = width;
  rows.numbers = std::move(numbers);
}

}  // namespace

void Engine::set_options(WorldOptions next) {
  check_idle();
  const WorldOptions& before = setup_.options;
  check_may_change(before, next);
  const std::vector<bool> goes_on = start_new_motions(before, time(), next);
  Equipment equipment(next, before.walls, walls_.all());
  for (std::size_t k = 0; k < before.walls.size(); ++k) {
    const walls::MovingWall& old = walls_.all()[k];
    walls::MovingWall& wall = equipment.walls[k];
    if (&wall.parts() == &old.parts())
      wall.set_state(goes_on[k] ? old.state() : walls::state_after(old, wall));
  }
  equipment.set_time(time());
  const auto moves_no_contact = [](const std::string& name) {
    return is_among(name,
                    {"dt", "gravity", "fluid", "damping", "pours", "stages", "cell", "probes", "fields"});
  };
  const bool keeps_list = before.custom_law == next.custom_law &&
                          equipment.setup.ambient.empty() == setup_.ambient.empty() &&
                          std::ranges::all_of(options::differences(before, next), moves_no_contact);
  if (!keeps_list || deforms(next.cell) != deforms(before.cell))
    check_balls_under(equipment.setup, state_.balls);
  if (keeps_list) {
    equipment.setup.reach = setup_.reach;
    return take_setup(std::move(equipment));
  }
  put_contacts_away();
  convert_history(*setup_.law, *equipment.setup.law, 0, state_.archive.pairs);
  convert_history(*setup_.law, *equipment.setup.law, ContactArchive::kWallNumbers, state_.archive.walls);
  number_materials(equipment.setup, state_.balls);
  // The count of terms would not show this under a coupling.
  if (equipment.setup.ambient.empty() != setup_.ambient.empty()) state_.balls.forget_loads();
  equip(std::move(equipment));
  // Whatever history is lost must be lost now, or it would matter whether the host looks before its next
  // change.
  settle(false);
}

void Engine::move_wall(std::size_t number, const Pose& pose) {
  check_idle();
  std::vector<walls::MovingWall> moved(walls_.all().begin(), walls_.all().end());
  moved[number].move_to(pose);
  put_contacts_away();
  walls_.replace(std::move(moved), time());
  settle(false);
}

void Engine::put_contacts_away() {
  // A ball that a host has moved may still have to lose a contact.
  if (!list_.is_dissolved()) settle(false);
  list_.dissolve(true, state_.balls, state_.archive, *setup_.ranks, setup_.team);
  note_change();
}

void Engine::equip(Equipment equipment) {
  walls_.replace(std::move(equipment.walls), time());
  outlets_.replace(equipment.outlets, setup_.team);
  take_setup(std::move(equipment));
  note_sizes(state_.balls);
}

void Engine::take_cell() {
  if (state_.cell) setup_.cell = PeriodicCell(setup_.options.domain = state_.cell->domain);
  setup_.cell.set_flow(state_.cell ? flow_of(*state_.cell) : Gradient{});
}

void Engine::take_setup(Equipment equipment) {
  const WorldOptions& next = equipment.setup.options;
  state_.flows = carried(state_.flows, match_measurements(setup_.options.probes, next.probes));
  state_.fields = carried(state_.fields, match_measurements(setup_.options.fields, next.fields));
  equipment.setup.ranks = std::move(setup_.ranks);
  equipment.setup.team = setup_.team;
  setup_ = std::move(equipment.setup);
  if (!state_.cell && deforms(setup_.options.cell)) state_.cell = {setup_.options.domain};
  if (state_.cell) state_.cell->domain = setup_.options.domain;
  take_cell();
  sources_ = std::move(equipment.sources);
  meters_ = std::move(equipment.meters);
  state_.clock = continued(state_.clock, state_.steps, setup_.options.dt);
  state_.pours.resize(sources_.size());
  state_.outlets.resize(equipment.outlets.size());
  integrator_ = {setup_, setup_.options.dt};
  list_.take_options(setup_.options, setup_.history_width);
  divider_ = StepDivider(setup_);
  note_change();
}

}  // namespace carom::dynamics
