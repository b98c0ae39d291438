#include <pybind11/stl.h>

#include "arrays.hpp"
#include "carom/generate.hpp"
#include "carom/io/write.hpp"
#include "io/formats/read_shapes.hpp"
#include "options.hpp"

namespace carom::python {
namespace {

py::tuple read_file(const std::string& path, py::handle options) {
  const io::Reading reading{read_options_from(options), io::Reading::Caller::python};
  io::BallFile file = without_gil([&] { return io::read_ball_file(path, reading); });
  return py::make_tuple(columns_of(std::move(file.balls)), file.cell ? fields_of(*file.cell) : py::none(),
                        fields_of(file.domain), file.step, file.time, file.notes);
}

void write_file(const std::string& path, const py::dict& columns, py::handle given, std::uint64_t step,
                double time) {
  without_gil([&, balls = balls_from(columns), domain = domain_from(given)] {
    io::write_balls(path, balls, domain, step, time);
  });
}

}  // namespace

void bind_files(py::module_& module) {
  module.def("write_balls", write_file);
  module.def("read_balls", read_file);
  module.def(
      "read_mesh", [](const std::string& path) { return block_of(io::read_mesh(path).triangles); },
      WithoutGil());
  module.def("generate", [](const std::string& name, std::size_t count, std::uint64_t seed) {
    return columns_of(without_gil([&] { return generate(name, count, seed); }));
  });
}

}  // namespace carom::python
