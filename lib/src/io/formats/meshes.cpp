#include "io/formats/meshes.hpp"

#include <cmath>

#include "carom/io/read.hpp"
#include "geometry/limits.hpp"
#include "io/stream/numbers.hpp"
#include "io/stream/text.hpp"
#include "parallel/float_mode.hpp"

namespace carom::io {

// Some exporters write the decimal commas of their locale, and none groups thousands.
double mesh_coordinate(std::string_view word, const InputFile& file, std::size_t line) {
  const std::optional<double> value = parse_number(word, decimal_mark_in(word));
  if (!value || !std::isfinite(*value)) file.fail_at(line, excerpt(word) + " is not a finite number");
  if (!is_coordinate(*value))
    file.fail_at(line, excerpt(word) + " is beyond the limit of " + to_text(kLargestLength));
  return *value;
}

Mesh read_mesh(const std::filesystem::path& path) {
  const parallel::StandardFloatMode float_mode;
  InputFile file(path);
  const std::string name = lowered(file.name());
  Mesh mesh{name.ends_with(".obj") || name.ends_with(".obj.gz") ? read_obj(file) : read_stl(file)};
  if (mesh.triangles.empty()) file.fail("the mesh has no triangles");
  return mesh;
}

}  // namespace carom::io
