#include "arrays.hpp"
#include "carom/error.hpp"
#include "carom/simd.hpp"
#include "options.hpp"

PYBIND11_MODULE(_core, module) {
  using namespace carom::python;
  py::register_exception<carom::Error>(module, "Error", PyExc_ValueError);
  py::class_<Block>(module, "Block", py::buffer_protocol()).def_buffer([](Block& block) {
    return py::buffer_info(static_cast<unsigned char*>(block.data), static_cast<py::ssize_t>(block.size));
  });
  module.def("simd_target", carom::simd_target);
  bind_options(module);
  bind_files(module);
  bind_search(module);
  bind_octree(module);
  bind_world(module);
}
