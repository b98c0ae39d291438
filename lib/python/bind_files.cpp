#include <pybind11/stl.h>

#include "arrays.hpp"
#include "carom/generate.hpp"
#include "carom/io/read.hpp"
#include "carom/io/write.hpp"
#include "io/checkpoint/settings.hpp"

namespace carom::python {
namespace {

py::tuple read_file(const std::string& path, std::optional<double> radius, const std::string& columns,
                    const std::string& format, std::optional<std::uint64_t> frame) {
  io::BallFile file =
      without_gil([&] { return io::read_balls(path, {false, radius, columns, format, frame}); });
  return py::make_tuple(columns_of(std::move(file.balls)), file.cell ? io::text_of(*file.cell) : "",
                        io::text_of(file.domain), file.step, file.time, file.notes);
}

void write_file(const std::string& path, const py::dict& columns, const std::string& domain) {
  without_gil([&, balls = balls_from(columns)] { io::write_balls(path, balls, io::domain_from(domain)); });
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
