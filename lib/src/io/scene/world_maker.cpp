#include "io/scene/world_maker.hpp"

#include <bit>

#include "carom/error.hpp"
#include "dynamics/observe/time_step.hpp"
#include "dynamics/staging/stage_changes.hpp"
#include "dynamics/staging/staged_run.hpp"
#include "dynamics/step/engine.hpp"
#include "dynamics/step/flow/fill.hpp"
#include "geometry/columns.hpp"
#include "io/checkpoint/scene_record.hpp"
#include "io/scene/likely_slips.hpp"
#include "io/scene/read_scene.hpp"
#include "io/scene/read_stages.hpp"
#include "io/scene/schedule.hpp"
#include "io/stream/naming_file.hpp"
#include "numeric/mix.hpp"
#include "parallel/float_mode.hpp"

namespace carom::io {

Scene WorldMaker::read_scene(const std::filesystem::path& path, const Overrides& overrides) {
  const parallel::StandardFloatMode float_mode;
  StatedScene scene = read_stated_scene(path, overrides, share());
  naming_file(path.string(), [&] {
    if (!scene.has_ball_file && all_fills(scene).empty() &&
        dynamics::last_options(scene.options).pours.empty())
      throw Error("the scene has no balls; give [balls] with a file, a [[fill]] or a [[pour]]");
    if (scene.dt_is_suggested) {
      WorldOptions options = scene.options;
      options.dt = dynamics::kProbingStep;
      World probe = empty_world(options);
      probe.add(scene.balls);
      scene.suggested_dt = dynamics::suggested_step_for_stages(dynamics::Engine::of(probe), scene.fills);
    }
    schedule(scene);
    if (!scene.has_ball_file || share().of == 1)
      std::ranges::copy(likely_slips(scene), std::back_inserter(scene.notes));
  });
  return scene;
}

World WorldMaker::make_world(const Scene& scene) {
  World world = empty_world(scene.options);
  add_share(world, scene.balls);
  for (std::size_t number = 0; number < scene.fills.size(); ++number) apply_fill(scene, number, world);
  begin_stage(world);
  apply_bonds(world);
  SceneRecord record = SceneRecord::of(scene.options);
  record.fills = scene.fills;
  record.balls_digest = dynamics::Engine::of(world).setup().ranks->total(stated_digest(scene.balls));
  record.suggested_dt = scene.suggested_dt;
  dynamics::Engine::of(world).origin = std::move(record);
  return world;
}

void apply_fill(const Scene& scene, std::size_t number, World& world) {
  const parallel::StandardFloatMode float_mode;
  dynamics::fill(scene.fills[number], dynamics::Engine::of(world), "fill " + std::to_string(number));
}

void begin_stage(World& world) {
  const parallel::StandardFloatMode float_mode;
  dynamics::begin_next_stage(dynamics::Engine::of(world));
}

void apply_bonds(World& world) {
  const parallel::StandardFloatMode float_mode;
  dynamics::Engine::of(world).start_bonds();
}

std::uint64_t stated_digest(const Balls& balls) {
  std::uint64_t total = 0;
  for (std::size_t row = 0; row < balls.size(); ++row) {
    std::uint64_t bits = balls.id.empty() ? row : balls.id[row];
    for_each_named_column(balls, [&](std::string_view name, const auto& column) {
      if (name != "id" && (name != "clump" || !column.empty()))
        bits = mix(column.empty() ? bits
                                  : bits ^ std::bit_cast<std::uint64_t>(static_cast<double>(column[row])));
    });
    total += bits;
  }
  return total;
}

Scene read_scene(const std::filesystem::path& path, const Overrides& overrides) {
  return WorldMaker().read_scene(path, overrides);
}

World make_world(const Scene& scene) { return WorldMaker().make_world(scene); }

}  // namespace carom::io
