// For libFuzzer: the settings of a checkpoint on one line, and then a line for each of its other datasets and
// attributes, with the name, the width and the numbers. Any must give an Error, or a world that can go on.
#include <sstream>

#include "dynamics/observe/digest.hpp"
#include "geometry/columns.hpp"
#include "harness.hpp"
#include "io/scene/resume.hpp"
#include "short_run.hpp"
#include "tables.hpp"

namespace {

using namespace carom;

void put_table(const std::string& line) {
  const std::size_t name_length = std::min(line.find(' '), line.size());
  fuzz::Table& table = fuzz::tables[line.substr(0, name_length)];
  char* end = nullptr;
  table = {std::strtoull(line.c_str() + name_length, &end, 10)};
  for (const char* start = nullptr; start != end;) {
    start = end;
    const long double number = std::strtold(start, &end);
    if (start != end) table.numbers.push_back(number);
  }
}

/// Or the reader would refuse every change to a ball.
void put_digest() {
  const io::Hdf5File file("");
  Balls balls;
  for_each_named_column(balls, [&]<class T>(const std::string& name, std::vector<T>& column) {
    if (name != "clump" || (file.has_attribute("balls/clump") && file.rows("balls/clump") > 0))
      column = file.read<T>("balls/" + name, 0, file.rows("balls/id"));
  });
  fuzz::tables["digest"].numbers = {static_cast<long double>(dynamics::digest(balls))};
}

World restored_whole(const io::CheckpointReader& reader, const WorldOptions& options) {
  World world(options);
  world.restore(reader.whole().state);
  return world;
}

World restored_in_pieces(const io::CheckpointReader& reader, const WorldOptions& options) {
  World world(options);
  reader.restore(world, reader.summary().state);
  return world;
}

World resumed_without_stages(const io::CheckpointReader& reader, const WorldOptions& options) {
  io::StatedScene scene{{.options = options, .files = {"scene.toml"}}};
  scene.options.stages.clear();
  // A pour that differs only in its limits goes on.
  for (Pour& pour : scene.options.pours) pour.count = fuzz::kMostGrains - 1;
  io::WorldMaker maker;
  return io::resume_under(scene, reader, maker).world;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  std::istringstream lines(std::string(fuzz::text_of(bytes, size)));
  std::string line;
  std::getline(lines, line);
  fuzz::tables = {{"settings", {1, {bytes, bytes + line.size()}}}};
  while (std::getline(lines, line)) put_table(line);
  fuzz::allowing_refusal(put_digest);
  fuzz::allowing_refusal([&] {
    const io::CheckpointReader reader("run.h5");
    WorldOptions options = reader.summary().options;
    fuzz::keep_small(options);
    for (const auto restored : {restored_whole, restored_in_pieces, resumed_without_stages}) {
      fuzz::allowing_refusal([&] {
        World world = restored(reader, options);
        fuzz::run_briefly(world, 1);
        world.state();
      });
    }
  });
  return 0;
}
