// For libFuzzer: a run under one scene, and a resume from its checkpoint under another. Lines of "--" part
// the text into what both have, what the first adds and what the second does. Any must give a world or an
// Error. If the scenes are the same, the resumed run must have the bits of the unbroken one.
#include "io/scene/resume.hpp"
#include "scene_folder.hpp"
#include "short_run.hpp"

namespace {

using namespace carom;

constexpr std::uint64_t kStepsOfEachRun = 3;

std::string cut_part(std::string_view& text) {
  constexpr std::string_view kMark = "--\n";
  const std::string part(text.substr(0, text.find(kMark)));
  text.remove_prefix(std::min(part.size() + kMark.size(), text.size()));
  return part;
}

template <class Scene>
Scene kept_small(Scene scene) {
  fuzz::keep_small(scene.options);
  fuzz::keep_small(scene.fills);
  return scene;
}

World resumed(const std::string& scene, const std::filesystem::path& checkpoint) {
  io::WorldMaker maker;
  World world = io::resume_under(kept_small(io::read_stated_scene(fuzz::as_scene_file(scene), {}, {})),
                                 io::CheckpointReader(checkpoint), maker)
                    .world;
  fuzz::run_briefly(world, kStepsOfEachRun);
  return world;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  std::string_view text = fuzz::text_of(bytes, size);
  if (!fuzz::stays_in_its_folder(text)) return -1;
  const std::string both = cut_part(text);
  const std::string first = both + cut_part(text);
  const std::string second = both + std::string(text);
  const std::filesystem::path checkpoint = fuzz::own_folder() / "run.h5";
  std::optional<std::uint64_t> unbroken;
  fuzz::allowing_refusal([&] {
    World world = io::make_world(kept_small(io::read_scene(fuzz::as_scene_file(first))));
    fuzz::run_briefly(world, kStepsOfEachRun);
    io::write_checkpoint(checkpoint, world);
    if (first != second) return void(resumed(second, checkpoint));
    fuzz::run_briefly(world, kStepsOfEachRun);
    unbroken = world.digest();
  });
  if (unbroken && resumed(second, checkpoint).digest() != *unbroken) std::abort();
  return 0;
}
