#pragma once

#include "carom/world.hpp"

namespace carom::test {

/// For a scene that lies about the cube from 0 to 9, and shears at most along x and y.
inline void add_every_measurement(WorldOptions& options) {
  using enum Observable;
  const bool is_flat = options.flat != Flat::none;
  const Plane plane{{4, 4, 4}, is_flat ? Vec3{0, 1, 0} : Vec3{0, 0, 1}};
  options.probes = {{.measure = {stress, coordination_number}, .region = Sphere{{4, 4, 1}, 4}, .types = {1}},
                    {.measure = {center_of_mass, fabric, mixing_index, heap_angle}},
                    {.plane = plane},
                    {.region = Sphere{{4, 4, 3}, 4}, .plane = plane}};
  options.fields = {{.box = {{}, {9, 9, 9}}, .bins = {2, 3, is_flat ? 1U : 4U}, .every = 40}};
}

/// Of a World, or one under MPI.
template <class AnyWorld>
auto measurements_of(const AnyWorld& world) {
  std::vector<std::vector<FieldBin>> fields;
  for (FieldValues& field : world.fields()) fields.push_back(std::move(field.values));
  return std::pair(world.probes(), fields);
}

}  // namespace carom::test
