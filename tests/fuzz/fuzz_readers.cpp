// For libFuzzer: any bytes must give valid balls, a mesh or an Error.
#include "carom/io/read.hpp"
#include "harness.hpp"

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
  for (const ReadOptions& options :
       {ReadOptions{}, ReadOptions{.geometry_only = true, .radius = 1},
        size % 2 == 0 ? ReadOptions{.columns = "id,x,y,-,diameter"} : ReadOptions{.format = "xyzd"}})
    allowing_refusal([&] { carom::io::read_frames(path, check_columns, options); });
  allowing_refusal([&] { carom::io::read_mesh(path); });
  return 0;
}
