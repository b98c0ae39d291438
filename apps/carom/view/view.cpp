#include <filesystem>
#include <set>

#include "carom/io/scene.hpp"
#include "dynamics/staging/stage_changes.hpp"
#include "file_plan.hpp"
#include "io/checkpoint/checkpoint_reader.hpp"
#include "options/declared.hpp"
#include "report.hpp"
#include "subcommands.hpp"
#include "threads.hpp"
#include "timed_search.hpp"
#include "view/viewer.hpp"

namespace carom::command {
namespace {

/// A scene's walls whose places follow from the time.
std::vector<walls::MovingWall> foreseeable_walls(const WorldOptions& options) {
  const WorldOptions last = dynamics::last_options(options);
  std::vector<walls::MovingWall> known;
  for (std::size_t k = 0; k < options.walls.size(); ++k) {
    if (!walls::responds(options.walls[k]) && options::same(options.walls[k], last.walls[k]))
      known.emplace_back(options.walls[k], PeriodicCell(), "wall " + std::to_string(k));
  }
  if (known.size() < last.walls.size())
    print_notes(
        {"walls that respond or that a stage changes are left out, since only the run knows their places; "
         "give it --view"});
  return known;
}

std::vector<walls::MovingWall> walls_of(const io::CheckpointReader& checkpoint) {
  const std::vector<WallState>& states = checkpoint.summary().state.walls;
  std::vector<walls::MovingWall> all;
  for (const Wall& wall : checkpoint.present_options().walls) {
    all.emplace_back(wall, PeriodicCell(), "wall " + std::to_string(all.size()));
    if (all.size() <= states.size()) all.back().set_state(states[all.size() - 1]);
  }
  return all;
}

void check_files(const ViewArguments& arguments, const std::optional<io::Scene>& scene) {
  FilePlan plan;
  plan.reads(arguments.file);
  for (const std::filesystem::path& input : scene ? scene->files : std::vector<std::filesystem::path>())
    plan.reads(input);
  plan.writes(arguments.output);
  plan.check();
}

std::optional<io::Scene> scene_of(const ViewArguments& arguments) {
  const bool shows_scene = is_scene(arguments.file);
  if (shows_scene && arguments.scene) throw Error(arguments.file + " is a scene, so leave out --scene");
  if (shows_scene || arguments.scene)
    return io::read_scene(arguments.scene.value_or(arguments.file), arguments.overrides);
  refuse_overrides(arguments.overrides);
  return std::nullopt;
}

}  // namespace

void view(const ViewArguments& arguments) {
  const ThreadAllowance threads(arguments.search.threads);
  Viewer::check_extension(arguments.output);
  const bool shows_scene = is_scene(arguments.file);
  const std::optional<io::Scene> scene = scene_of(arguments);
  check_files(arguments, scene);
  std::optional<io::CheckpointReader> checkpoint;
  if (io::is_checkpoint(arguments.file)) checkpoint.emplace(arguments.file);
  const WorldOptions world = scene        ? scene->options
                             : checkpoint ? checkpoint->present_options()
                                          : WorldOptions{};
  std::vector<walls::MovingWall> walls;
  if (!shows_scene)
    walls = checkpoint && (!scene || !checkpoint->summary().options.walls.empty()) ? walls_of(*checkpoint)
                                                                                   : foreseeable_walls(world);

  Viewer viewer(arguments.output,
                {std::filesystem::path(arguments.file).filename(), world.gravity, arguments.look});
  std::set<std::string> said;
  std::optional<Links> links;
  if (checkpoint) links = links_of(checkpoint->whole().state);
  const auto add = [&](io::BallFile frame) {
    std::erase_if(frame.notes, [&](const std::string& note) { return !said.insert(note).second; });
    print_notes(frame.notes);
    if (scene && frame.domain == Domain{}) frame.domain = world.domain;
    if (scene && !frame.time) frame.time = static_cast<double>(frame.step.value_or(0)) * world.dt;
    const SearchOptions search = search_options_for(arguments, &frame);
    for (walls::MovingWall& wall : walls) wall.set_time(frame.time.value_or(0));
    naming_file(arguments.file,
                [&] { viewer.add({std::move(frame), search, placed_walls(walls), std::move(links)}); });
  };
  if (shows_scene) {
    const World made = naming_file(arguments.file, [&] { return io::make_world(*scene); });
    std::ranges::copy(dynamics::Engine::of(made).snapshot().walls.all(), std::back_inserter(walls));
    links = links_of(made.contacts(), made.bonds());
    add({.balls = made.balls(), .notes = scene->notes});
  } else if (Viewer::is_picture(arguments.output)) {
    add(io::read_ball_file(arguments.file, arguments.read));
  } else {
    io::read_each_frame(arguments.file, add, arguments.read);
  }
  viewer.finish();
}

}  // namespace carom::command
