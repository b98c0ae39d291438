#include <pybind11/stl.h>

#include "arrays.hpp"
#include "carom/io/write.hpp"
#include "carom/world.hpp"
#include "io/results/empty_measurements.hpp"
#include "io/results/log_columns.hpp"
#include "options.hpp"

namespace carom::python {
namespace {

py::dict dict_of(const std::vector<ProbeValue>& values) {
  py::dict by_name;
  for (const auto& [name, value] : values) by_name[name.c_str()] = value.value_or(NAN);
  return by_name;
}

py::list fields_in(const World& world) {
  py::list fields;
  for (FieldValues& field : without_gil([&] { return world.fields(); }))
    fields.append(py::make_tuple(field.name, block_of(std::vector{field.box}), field.bins, field.samples,
                                 block_of(std::move(field.values))));
  return fields;
}

void write_field_file(const std::string& path, const py::buffer& box, std::array<std::uint32_t, 3> bins,
                      std::uint64_t samples, const py::buffer& values) {
  const FieldValues field{"", Borrowed<Box>(box).span().front(), bins, samples,
                          Borrowed<FieldBin>(values).copy()};
  without_gil([&] { io::write_field(path, field); });
}

}  // namespace

void bind_measurements(py::module_& module) {
  module.def("probes",
             [](const World& world) { return dict_of(without_gil([&] { return world.probes(); })); });
  module.def("probe", [](const World& world, py::handle given) {
    return dict_of(without_gil([&, probe = probe_from(given)] { return world.probe(probe); }));
  });
  module.def("log_row",
             [](const World& world) { return dict_of(without_gil([&] { return io::log_columns(world); })); });
  module.def("notes_on_empty_measurements", io::notes_on_empty_measurements, WithoutGil());
  module.def("fields", fields_in);
  module.def("write_field", write_field_file);
}

}  // namespace carom::python
