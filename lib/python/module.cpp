#include <sstream>

#include "arrays.hpp"
#include "carom/error.hpp"
#include "carom/simd.hpp"
#include "carom/trace.hpp"
#include "options.hpp"

PYBIND11_MODULE(_core, module) {
  using namespace carom::python;
  py::register_exception<carom::Error>(module, "Error", PyExc_ValueError);
  py::class_<Block>(module, "Block", py::buffer_protocol()).def_buffer([](Block& block) {
    return py::buffer_info(static_cast<unsigned char*>(block.data), static_cast<py::ssize_t>(block.size));
  });
  module.def("simd_target", carom::simd_target);
  py::class_<carom::Trace>(module, "Trace").def(py::init()).def("text", [](const carom::Trace& trace) {
    std::ostringstream text;
    trace.write(text);
    return py::make_tuple(py::bytes(text.str()), trace.is_full());
  });
  bind_options(module);
  bind_files(module);
  bind_search(module);
  bind_lists(module);
  bind_shapes(module);
  bind_bodies(module);
  bind_trees(module);
  bind_world(module);
  bind_state(module);
  bind_measurements(module);
}
