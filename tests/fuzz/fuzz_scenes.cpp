// For libFuzzer: any text must give a scene and its empty world, or an Error. A first line "#KEY=VALUE" is
// also an override.
#include "carom/io/scene.hpp"
#include "scene_folder.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  const std::string_view text = carom::fuzz::text_of(bytes, size);
  if (!carom::fuzz::stays_in_its_folder(text)) return -1;
  carom::io::Overrides overrides;
  if (const std::string_view line = text.substr(0, text.find('\n'));
      line.starts_with('#') && line.find('=') != std::string_view::npos)
    overrides.emplace_back(line.substr(1));
  carom::fuzz::allowing_refusal([&] {
    carom::io::Scene scene = carom::io::read_scene(carom::fuzz::as_scene_file(text), overrides);
    scene.options.threads = 1;
    const carom::World world(scene.options);
    world.probes();
  });
  return 0;
}
