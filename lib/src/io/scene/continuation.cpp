#include "io/scene/continuation.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "carom/error.hpp"
#include "dynamics/state/clock.hpp"
#include "dynamics/state/load_totals.hpp"
#include "dynamics/step/flow/inflow.hpp"
#include "dynamics/step/meters/measurement_carry.hpp"
#include "numeric/mix.hpp"
#include "options/declared.hpp"
#include "walls/wall_changes.hpp"

namespace carom::io {
namespace {

using options::matches;
using options::same;

/// Limits and batches may change without making it another pour.
Pour with_limits_of(Pour pour, const Pour& other) {
  std::tie(pour.count, pour.mass, pour.stop, pour.interval) =
      std::tie(other.count, other.mass, other.stop, other.interval);
  return pour;
}

/// Whether two fills differ only in their regions, their grains or their amounts.
bool is_edit_of(const Fill& a, const Fill& b) {
  const bool same_amount = a.count == b.count && a.mass == b.mass && a.packing_fraction == b.packing_fraction;
  return std::ranges::count(std::array{same(a.region, b.region), same(a.grains, b.grains), same_amount},
                            false) == 1;
}

/// Bonds know their kind by its place, and are looked for only within its gap.
void keep_bonds(const std::vector<Bonds>& saved, std::vector<Bonds>& kinds) {
  for (std::size_t k = 0; k < saved.size(); ++k) {
    const auto is_saved = [&](const Bonds& kind) { return same(kind, saved[k]); };
    if (k >= kinds.size() || (!is_saved(kinds[k]) && std::ranges::any_of(kinds, is_saved)))
      throw Error(
          "the run's bonds " + std::to_string(k) +
          " are known by their place; keep each [[bonds]] of the scene in its order, and add new ones last");
  }
  for (std::size_t k = 0; k < saved.size(); ++k) kinds[k].gap = std::max(kinds[k].gap, saved[k].gap);
}

}  // namespace

Continuation::Continuation(const StatedScene& scene, const Checkpoint& saved, const SceneRecord& saved_record)
    : options(scene.options),
      summary(saved.state),
      record(SceneRecord::of(scene.options)),
      now_(dynamics::time_at(saved.state.clock, saved.state.steps)) {
  // The cell may have come from the file of balls, which a later scene need not name.
  if (!scene.has_ball_file && !scene.states_periods && (saved_record.balls_digest != 0 || summary.cell))
    options.domain = saved.options.domain;
  if (options.domain != saved.options.domain && summary.cell) {
    summary.cell.reset();
    notes.emplace_back(
        "the scene states another periodic cell than the run began with, which replaces the deformed one");
  }
  WorldOptions before = saved.options;
  std::tie(before.dt, before.record_events) = std::pair(options.dt, options.record_events);
  if (!same(before.walls, options.walls)) before.walls = saved_record.walls;
  if (!same(before.pours, options.pours)) before.pours = saved_record.pours;
  changes = options::differences(before, options);
  keep_bonds(saved.options.bonds, options.bonds);
  if (saved.options.custom_law) changes.emplace_back("custom_law");
  summary.breaks.clear();
  if (summary.stages.starts.empty()) {
    take_walls(saved, saved_record);
    take_pours(saved, saved_record);
    take_outlets(saved);
  } else {
    keep_equipment(saved);
  }
  take_fills(scene, saved_record);
  take_measurements(saved);
  std::tie(record.balls_digest, record.file_names) =
      std::tie(saved_record.balls_digest, saved_record.file_names);
  if (!scene.has_ball_file && new_fills.size() == scene.fills.size()) frozen_types_ = scene.frozen_types;
}

void Continuation::note_places(const std::vector<std::optional<std::size_t>>& saved_places) {
  for (std::size_t k = 0; k < saved_places.size(); ++k)
    is_renumbered = is_renumbered || saved_places[k].value_or(k) != k;
}

void Continuation::start_now(const std::string& name, double& start, double stop) {
  if (start >= now_) return;
  if (stop <= now_)
    throw Error(fmt::format(
        "{} is new, and its stop of {} has passed: the checkpoint is at time {}, and times count from the "
        "start of the run",
        name, stop, now_));
  start = now_;
  notes.push_back(fmt::format("{} is new, and starts now, at time {}", name, now_));
}

void Continuation::keep_equipment(const Checkpoint& saved) {
  std::tie(options.walls, options.pours) = std::tie(saved.options.walls, saved.options.pours);
  for (std::size_t wall = 0; wall < saved.state.walls.size(); ++wall) wall_places_.emplace_back(wall);
}

void Continuation::take_walls(const Checkpoint& saved, const SceneRecord& saved_record) {
  const std::vector<Wall>& stated = record.walls;
  const auto found = matches(
      stated.size(), saved_record.walls.size(),
      [&](std::size_t k, std::size_t old) { return same(stated[k], saved_record.walls[old]); },
      [&](std::size_t k, std::size_t old) { return same(stated[k].shape, saved_record.walls[old].shape); });
  note_places(found);
  wall_places_.resize(saved_record.walls.size());
  summary.walls.assign(found.size(), {});
  const auto saved_state = [&](std::size_t old) {
    return old < saved.state.walls.size() ? saved.state.walls[old] : WallState();
  };
  for (std::size_t k = 0; k < found.size(); ++k) {
    Wall& wall = options.walls[k];
    const std::string name = fmt::format("wall {}", k);
    if (!found[k]) {
      if (walls::moves(wall)) start_now(name, wall.start, wall.stop);
      if (walls::responds(wall)) summary.walls[k] = walls::MovingWall(wall, PeriodicCell(), name).state();
      continue;
    }
    const std::size_t old = *found[k];
    wall_places_[old] = k;
    if (walls::have_one_past(wall, saved_record.walls[old], now_)) {
      wall = saved.options.walls[old];
      std::tie(wall.type, wall.name, wall.remove_at) =
          std::tie(stated[k].type, stated[k].name, stated[k].remove_at);
      wall.stop = std::max(stated[k].stop, wall.start);
      summary.walls[k] = saved_state(old);
      continue;
    }
    walls::MovingWall before(saved.options.walls[old], PeriodicCell(), name);
    before.set_time(now_);
    before.set_state(saved_state(old));
    walls::start_no_earlier(now_, wall);
    summary.walls[k] = walls::state_after(before, {wall, PeriodicCell(), name, before.placed().parts});
    notes.push_back(name + " has another motion, and goes on from where it is");
  }
  if (summary.load_sums) summary.load_sums = dynamics::LoadTotals::for_walls(*summary.load_sums, found);
}

void Continuation::take_pours(const Checkpoint& saved, const SceneRecord& saved_record) {
  const std::vector<Pour>& stated = record.pours;
  const auto found = matches(
      stated.size(), saved_record.pours.size(),
      [&](std::size_t k, std::size_t old) { return same(stated[k], saved_record.pours[old]); },
      [&](std::size_t k, std::size_t old) {
        return same(with_limits_of(saved_record.pours[old], stated[k]), stated[k]) ||
               same(with_limits_of(saved.options.pours[old], stated[k]), stated[k]);
      });
  note_places(found);
  summary.pours.assign(stated.size(), {});
  for (std::size_t k = 0; k < found.size(); ++k) {
    Pour& pour = options.pours[k];
    const std::string name = fmt::format("pour {}", k);
    if (!found[k]) {
      start_now(name, pour.start, pour.stop);
      // Not the seed of a pour that had this number before.
      if (pour.grains.seed == kOwnSeed && summary.steps > 0)
        pour.grains.seed = dynamics::own_seed(mix(summary.steps) + k);
      continue;
    }
    const std::size_t old = *found[k];
    pour = saved.options.pours[old];
    summary.pours[k] = saved.state.pours[old];
    if (pour.grains.seed == kOwnSeed && old != k)
      pour.grains.seed = dynamics::own_seed(dynamics::turn_of_pour(old));
    if (same(stated[k], saved_record.pours[old]) || same(stated[k], pour)) continue;
    // What it did not pour while the old limits held is not owed.
    const Tally& drawn = summary.pours[k].drawn;
    const double worked =
        pour.rate ? static_cast<double>(drawn.balls) / *pour.rate : drawn.mass / pour.mass_rate.value_or(1);
    pour = with_limits_of(pour, stated[k]);
    pour.start = std::max(pour.start, now_ - worked);
    pour.stop = std::max(pour.stop, pour.start);
    notes.push_back(fmt::format("{} goes on under its new limits, toward which its {} balls so far count",
                                name, summary.pours[k].poured.balls));
  }
}

void Continuation::take_outlets(const Checkpoint& saved) {
  const auto found = matches(
      options.outlets.size(), saved.options.outlets.size(),
      [&](std::size_t k, std::size_t old) { return same(options.outlets[k], saved.options.outlets[old]); });
  note_places(found);
  summary.outlets.clear();
  for (const std::optional<std::size_t> old : found)
    summary.outlets.push_back(old ? saved.state.outlets[*old] : Tally{});
}

void Continuation::take_measurements(const Checkpoint& saved) {
  const auto probes = dynamics::match_measurements(saved.options.probes, options.probes);
  const auto fields = dynamics::match_measurements(saved.options.fields, options.fields);
  summary.flows = dynamics::carried(saved.state.flows, probes);
  summary.fields = dynamics::carried(saved.state.fields, fields);
  const auto note_new = [&](const char* kind, std::size_t number) {
    notes.push_back(
        fmt::format("{} {} is new or has changed, and counts from now, at time {}", kind, number, now_));
  };
  for (std::size_t k = 0; k < probes.size(); ++k) {
    if (!probes[k] && options.probes[k].plane) note_new("probe", k);
  }
  for (std::size_t k = 0; k < fields.size(); ++k) {
    if (!fields[k]) note_new("field", k);
  }
}

void Continuation::take_fills(const Scene& scene, const SceneRecord& saved_record) {
  const std::vector<Fill>& stated = scene.fills;
  record.fills = saved_record.fills.value_or(stated);
  if (!saved_record.fills && !stated.empty())
    notes.emplace_back(
        "the checkpoint was not written from a scene by this release, so the scene's fills are taken to be "
        "in it");
  const std::vector<Fill> made = *record.fills;
  const auto found = matches(
      stated.size(), made.size(), [&](std::size_t k, std::size_t old) { return same(stated[k], made[old]); },
      [&](std::size_t k, std::size_t old) { return is_edit_of(stated[k], made[old]); });
  for (std::size_t k = 0; k < found.size(); ++k) {
    if (found[k] && !same(stated[k], made[*found[k]]))
      throw Error(
          fmt::format("fill {} looks like an edit of one that has been made, which a resume cannot change; "
                      "to add it as a "
                      "new one, keep the earlier one in the scene too",
                      k));
    if (found[k]) continue;
    new_fills.push_back(k);
    record.fills->push_back(stated[k]);
    notes.push_back(fmt::format("fill {} is new, and is added now, at time {}", k, now_));
  }
  if (!new_fills.empty()) changes.emplace_back("fills");
}

void Continuation::adapt(dynamics::StatePiece& piece) const {
  for (std::size_t row = 0; row < piece.balls.size(); ++row) {
    if (piece.balls.frozen[row] == 0 && std::ranges::count(frozen_types_, piece.balls.type[row]) > 0)
      throw Error(
          fmt::format("its balls of type {} move, and a resume cannot freeze them; start a new run from it, "
                      "with balls.file",
                      piece.balls.type[row]));
  }
  piece.contacts.erase_if([&](const ContactKey& key) {
    return key.with_wall && (key.b >= wall_places_.size() || !wall_places_[key.b]);
  });
  for (ContactKey& key : piece.contacts.keys) {
    if (key.with_wall) key.b = wall_places_[key.b].value_or(0);
  }
  // A scene's run records no events.
  piece.begun.clear();
  piece.events.clear();
}

}  // namespace carom::io
