#pragma once

#include <pybind11/pybind11.h>

#include "carom/io/read.hpp"
#include "carom/world_options.hpp"

// Options cross as the package's own objects, and are read by their declared fields. Each needs the GIL, and
// raises TypeError or Error, naming the field.
namespace carom::python {

namespace py = pybind11;

SearchOptions search_options_from(py::handle given);
WorldOptions world_options_from(py::handle given);
io::ReadOptions read_options_from(py::handle given);
Fill fill_from(py::handle given);
Probe probe_from(py::handle given);
Wall wall_from(py::handle given);
Pose wall_pose_from(py::handle given);
/// Replaces those that have a key.
void change_options(const py::dict& changes, WorldOptions& options);
Domain domain_from(py::handle given);

/// By their names.
py::object fields_of(const Domain& domain);

void bind_options(py::module_& module);

}  // namespace carom::python
