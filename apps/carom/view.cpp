#include <filesystem>
#include <set>

#include "carom/io/scene.hpp"
#include "file_plan.hpp"
#include "io/checkpoint/checkpoint_reader.hpp"
#include "report.hpp"
#include "subcommands.hpp"
#include "threads.hpp"
#include "timed_search.hpp"
#include "view/viewer.hpp"

namespace carom::command {

void view(const ViewArguments& arguments) {
  const ThreadAllowance threads(arguments.search.threads);
  Viewer::check_extension(arguments.output);
  const bool shows_scene = is_scene(arguments.file);
  if (shows_scene && arguments.scene) throw Error(arguments.file + " is a scene, so leave out --scene");
  std::optional<io::Scene> scene;
  if (shows_scene || arguments.scene) scene = io::read_scene(arguments.scene.value_or(arguments.file));
  FilePlan plan;
  plan.reads(arguments.file);
  for (const std::filesystem::path& input : scene ? scene->files : std::vector<std::filesystem::path>())
    plan.reads(input);
  plan.writes(arguments.output);
  plan.check();
  const WorldOptions world = scene ? scene->options
                             : io::is_checkpoint(arguments.file)
                                 ? io::CheckpointReader(arguments.file).summary().options
                                 : WorldOptions{};

  Viewer viewer(arguments.output, {std::filesystem::path(arguments.file).filename(), world.walls,
                                   world.gravity, arguments.look});
  std::set<std::string> said;
  const auto add = [&](io::BallFile frame) {
    std::erase_if(frame.notes, [&](const std::string& note) { return !said.insert(note).second; });
    print_notes(frame.notes);
    if (scene && frame.domain == Domain{}) frame.domain = world.domain;
    if (scene && !frame.time) frame.time = static_cast<double>(frame.step.value_or(0)) * world.dt;
    const SearchOptions search = search_options_for(arguments, &frame);
    naming_file(arguments.file, [&] { viewer.add(std::move(frame), search); });
  };
  if (shows_scene) {
    add({.balls = naming_file(arguments.file, [&] { return io::make_world(*scene).balls(); }),
         .notes = scene->notes});
  } else if (Viewer::is_picture(arguments.output)) {
    add(io::read_ball_file(arguments.file, arguments.read));
  } else {
    io::read_each_frame(arguments.file, add, arguments.read);
  }
  viewer.finish();
}

}  // namespace carom::command
