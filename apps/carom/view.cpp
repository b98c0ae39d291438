#include <filesystem>

#include "carom/io/checkpoint.hpp"
#include "carom/io/scene.hpp"
#include "file_names.hpp"
#include "io/formats/formats.hpp"
#include "report.hpp"
#include "subcommands.hpp"
#include "threads.hpp"
#include "timed_search.hpp"
#include "view/viewer.hpp"

namespace carom::command {
namespace {

bool is_checkpoint(const std::string& file) {
  return std::filesystem::is_regular_file(file) && io::is_hdf5(io::InputFile(file).peek(8));
}

}  // namespace

void view(const ViewArguments& arguments) {
  const ThreadAllowance threads(arguments.search.threads);
  Viewer::check(arguments.output);
  check_distinct({arguments.file, arguments.scene.value_or("")}, {arguments.output});
  const bool shows_scene = is_scene(arguments.file);
  if (shows_scene && arguments.scene) throw Error(arguments.file + " is a scene, so leave out --scene");
  std::optional<io::Scene> scene;
  if (shows_scene || arguments.scene) scene = io::read_scene(arguments.scene.value_or(arguments.file));
  const WorldOptions world = scene                           ? scene->options
                             : is_checkpoint(arguments.file) ? io::read_checkpoint(arguments.file).options
                                                             : WorldOptions{};

  Viewer viewer(arguments.output, {std::filesystem::path(arguments.file).filename(), world.walls,
                                   world.gravity, arguments.look});
  const auto add = [&](io::BallFile frame) {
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
    add(io::read_balls(arguments.file, arguments.read));
  } else {
    io::read_frames(arguments.file, add, arguments.read);
  }
  viewer.finish();
}

}  // namespace carom::command
