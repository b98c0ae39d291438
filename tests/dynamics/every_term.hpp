#pragma once

#include "dynamics/gas.hpp"

namespace carom::test {

inline constexpr double kEdgeOfTerms = 11;

/// A crowd of two types for the worlds below.
inline Balls crowd_for_terms() {
  Balls balls = gas(900, kEdgeOfTerms);
  for (std::size_t row = 0; row < balls.size(); ++row) {
    balls.type.push_back(1 + row % 2);
    balls.mass.push_back(balls.radius[row]);
  }
  return balls;
}

/// Between them they have every term. Bonds are made before and after step 40, and many break.
inline std::vector<WorldOptions> every_term() {
  const WorldOptions plain{
      .dt = 2e-3,
      .gravity = {3, 0, -2},
      .materials = {{1, 300, 0.3, 0.5, 0.5, 0.1, 0.1}, {2, 500, 0.2, 0.7, 0.3}},
      .material_pairs = {{.types = {1, 2}, .friction = 0.1}},
      .walls = {{Plane{{}, {0, 0, 1}}},
                {Mesh{{{{{2, 2, 5}, {9, 2, 5}, {9, 9, 6}}}, {{{2, 2, 5}, {9, 9, 6}, {2, 9, 5}}}}}, 2}},
      .domain = {.period = {kEdgeOfTerms, kEdgeOfTerms, 0}, .xy = 2},
      .threads = 1};
  std::vector<WorldOptions> all(4, plain);
  all[0].law = Hertz{.cohesion = Cohesion::jkr};
  all[0].materials[0].surface_energy = 0.5;
  all[0].materials[1].surface_energy = 0;
  all[0].material_pairs[0].surface_energy = 0.2;
  all[1].law = Hooke{.cohesion = Cohesion::sjkr};
  for (Material& material : all[1].materials) material.cohesion_energy_density = 0.1;
  all[1].fluid = {0.5, 0.01, {1, 0, 0}};
  all[2].law = Hertz{.cohesion = Cohesion::liquid_bridge};
  for (Material& material : all[2].materials)
    std::tie(material.surface_tension, material.bridge_volume) = std::pair(0.3, 1e-3);
  all[2].damping = {0.2, 0.1};
  all[3].law = Hertz{};
  all[3].bonds = {
      {.gap = 0.1, .youngs_modulus = 200, .tensile_strength = 10, .shear_strength = 6, .types = {1}},
      {.gap = 0.3, .youngs_modulus = 100, .tensile_strength = 5, .shear_strength = 5, .start = 0.1}};
  return all;
}

}  // namespace carom::test
