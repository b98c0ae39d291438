// For libFuzzer: any bytes must give an Error or triangles with finite corners, both as STL and as OBJ.
#include <cmath>

#include "carom/io/read.hpp"
#include "harness.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace carom;
  for (const char* name : {"mesh.stl", "mesh.obj"}) {
    fuzz::allowing_refusal([&] {
      const Mesh mesh = io::read_mesh(fuzz::as_file_named(name, fuzz::text_of(bytes, size)));
      for (const Triangle& triangle : mesh.triangles) {
        for (const Vec3 corner : triangle) {
          if (!std::isfinite(corner.x + corner.y + corner.z)) std::abort();
        }
      }
    });
  }
  return 0;
}
