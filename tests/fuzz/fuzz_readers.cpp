// For libFuzzer: any bytes must give valid balls or an Error.
#include "carom/io/read.hpp"
#include "harness.hpp"
#include "io/formats/read_shapes.hpp"

namespace {

void check_columns(const carom::io::BallFile& frame) {
  const carom::Balls& balls = frame.balls;
  for (const std::size_t size : {balls.x.size(), balls.y.size(), balls.z.size()}) {
    if (size != balls.size()) std::abort();
  }
  for (const std::size_t size : {balls.id.size(), balls.vx.size(), balls.mass.size(), balls.type.size()}) {
    if (size != 0 && size != balls.size()) std::abort();
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using carom::fuzz::allowing_refusal;
  // HDF5 is not ours to fuzz.
  if (size > 1 && bytes[0] == 0x89 && bytes[1] == 'H') return -1;
  const std::string& path = carom::fuzz::as_file(carom::fuzz::text_of(bytes, size));
  using carom::io::ReadOptions;
  // The length chooses the options, so that the bytes are a plain file, and one run reads them only twice.
  static const std::vector<ReadOptions> other_options{
      {.geometry_only = true, .radius = 1},       {.columns = "id,x,y,-,diameter"},
      {.columns = "c_z=z,size=radius,density=-"}, {.format = "xyzd"},
      {.frame = carom::io::kLastFrame},           {.decimal = "comma"},
      {.radius = 1, .decimal = "point"}};
  allowing_refusal([&] { carom::io::read_frames(path, check_columns); });
  const ReadOptions& options = other_options[size % other_options.size()];
  allowing_refusal([&] {
    if (size % 2 == 0) return carom::io::read_frames(path, check_columns, options);
    const carom::io::Shapes shapes = carom::io::read_shapes(path, {options});
    if (const auto* frame = std::get_if<carom::io::BallFile>(&shapes)) check_columns(*frame);
  });
  return 0;
}
