#include "dynamics/staging/stage_changes.hpp"

#include <algorithm>
#include <utility>

#include "walls/wall_changes.hpp"

namespace carom::dynamics {
namespace {

template <class Item, class KeyOf>
void replace_or_add(const std::vector<Item>& changes, const KeyOf& key_of, std::vector<Item>& items) {
  for (const Item& change : changes) {
    const auto old = std::ranges::find(items, key_of(change), key_of);
    old == items.end() ? items.push_back(change) : void(*old = change);
  }
}

void check_is_there(const Wall& wall, double now) {
  if (wall.remove_at <= now) throw Error("the wall \"" + wall.name + "\" has been removed");
}

void change_walls(const Stage& stage, double now, WorldOptions& options) {
  for (const std::string& name : stage.remove_walls) {
    double& remove_at = options.walls[wall_named(name, options)].remove_at;
    remove_at = std::min(remove_at, now);
  }
  for (Wall wall : stage.walls) {
    for (double* time : {&wall.start, &wall.stop, &wall.remove_at}) *time += now;
    const auto has_its_name = [&](const Wall& other) {
      return other.name == wall.name && other.remove_at == kNever;
    };
    if (walls::has_shape(wall)) {
      if (!wall.name.empty() && std::ranges::any_of(options.walls, has_its_name))
        throw Error("there is a wall named \"" + wall.name +
                    "\" already; to change its motion, leave the shape out");
      options.walls.push_back(std::move(wall));
      continue;
    }
    if (wall.name.empty())
      throw Error("a wall needs a shape, or the name of the wall whose motion it changes");
    Wall& old = options.walls[wall_named(wall.name, options)];
    check_is_there(old, now);
    if (wall.type != 1 && wall.type != old.type)
      throw Error("the wall \"" + wall.name + "\" keeps its type; change its material instead");
    old = walls::with_motion_of(wall, old);
  }
}

void change_pours(const Stage& stage, std::size_t number, double now, WorldOptions& options) {
  for (const std::uint32_t stopped : stage.stop_pours) {
    if (stopped >= options.pours.size())
      throw Error("there is no pour " + std::to_string(stopped) + " to stop");
    Pour& pour = options.pours[stopped];
    pour.start = std::min(pour.start, now);
    pour.stop = std::min(pour.stop, now);
  }
  for (Pour pour : stage.pours) {
    if (number + 1 < options.stages.size())
      options.stages[number + 1].stop_pours.push_back(static_cast<std::uint32_t>(options.pours.size()));
    pour.start += now;
    pour.stop += now;
    options.pours.push_back(std::move(pour));
  }
}

}  // namespace

std::string name_of_stage(const WorldOptions& options, std::size_t number) {
  const std::string& name = options.stages[number].name;
  return "stage " + std::to_string(number) + (name.empty() ? "" : " (" + name + ")");
}

std::size_t wall_named(const std::string& name, const WorldOptions& options) {
  std::string known;
  for (std::size_t number = options.walls.size(); number-- > 0;) {
    const std::string& own = options.walls[number].name;
    if (own.empty()) continue;
    if (own == name) return number;
    known.insert(0, known.empty() ? own : own + ", ");
  }
  throw Error("no wall is named \"" + name + "\"; " +
              (known.empty() ? "none has a name" : "there are: " + known));
}

std::vector<Fill> apply_stage(std::size_t number, double now, WorldOptions& options) {
  Stage& kept = options.stages[number];
  const Stage stage = std::exchange(kept, {kept.name, kept.duration, kept.steps, kept.until});
  kept.fills = stage.fills;
  options.dt = stage.dt.value_or(options.dt);
  options.gravity = stage.gravity.value_or(options.gravity);
  options.law = stage.law.value_or(options.law);
  options.fluid = stage.fluid.value_or(options.fluid);
  options.damping = stage.damping.value_or(options.damping);
  options.cell = stage.cell.value_or(options.cell);
  replace_or_add(stage.materials, [](const Material& material) { return material.type; }, options.materials);
  replace_or_add(
      stage.material_pairs,
      [](const MaterialPair& pair) {
        return std::pair<std::uint32_t, std::uint32_t>(std::minmax(pair.types[0], pair.types[1]));
      },
      options.material_pairs);
  change_walls(stage, now, options);
  change_pours(stage, number, now, options);
  for (const Bonds& kind : stage.bonds) options.bonds.emplace_back(kind).start += now;
  options.outlets.insert(options.outlets.end(), stage.outlets.begin(), stage.outlets.end());
  return stage.fills;
}

WorldOptions options_after(std::span<const StageStart> starts, WorldOptions options) {
  if (starts.size() > options.stages.size())
    throw Error("the state has begun " + std::to_string(starts.size()) + " stages, and the world has " +
                std::to_string(options.stages.size()));
  for (std::size_t number = 0; number < starts.size(); ++number)
    apply_stage(number, starts[number].time, options);
  return options;
}

WorldOptions options_in(const State& state, WorldOptions options) {
  if (state.cell) options.domain = state.cell->domain;
  return options_after(state.stages.starts, std::move(options));
}

WorldOptions last_options(WorldOptions options) {
  const std::vector<StageStart> starts(options.stages.size());
  return options_after(starts, std::move(options));
}

}  // namespace carom::dynamics
