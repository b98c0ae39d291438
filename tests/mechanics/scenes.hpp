// Every kind of law, and small random scenes in which balls soon meet each other and the walls.
#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "dynamics/gas.hpp"
#include "geometry/vec3_math.hpp"

namespace carom::test {

struct NamedLaw {
  std::string name;
  Law law;
  std::vector<Material> materials{};
  std::vector<Bonds> bonds{};

  bool is_soft() const { return std::holds_alternative<Hooke>(law) || std::holds_alternative<Hertz>(law); }
  /// Reflect is no mechanics: it keeps only energy, and only in the frame of its walls.
  bool keeps_momentum() const { return !std::holds_alternative<Reflect>(law); }
};

inline void PrintTo(const NamedLaw& law, std::ostream* out) { *out << law.name; }

inline std::vector<NamedLaw> soft_laws() {
  const std::vector<Material> materials{{1, 3e4, 0.3, 0.3, 0.6, 0.1}, {2, 9e4, 0.2, 0.8, 0.3, 0.05}};
  return {{"hooke", Hooke{4e3, 1.2e3, 30, 15, 0.5, 0.1}},
          {"hertz", Hertz{4e4, 4e4, 300, 150, 0.5, 0.1}},
          {"corrected_hooke", Hooke{4e3, 1.2e3, 30, 15, 0.5, 0.1, true}},
          {"corrected_hertz", Hertz{4e4, 4e4, 300, 150, 0.5, 0.1, true}},
          {"hooke_of_materials", Hooke{}, materials},
          {"hertz_of_materials", Hertz{}, materials},
          {"elastic_hertz_of_materials", Hertz{}, {{1, 3e4, 0.3, 1, 2}, {2, 9e4, 0.2, 1, 2}}}};
}

/// One for each further term. Many of the bonds break.
inline std::vector<NamedLaw> laws_of_further_terms() {
  const auto with = [](std::initializer_list<std::pair<double Material::*, double>> constants) {
    std::vector<Material> materials{{1, 3e4, 0.3, 0.7, 0.6, 0.1}, {2, 9e4, 0.2, 0.9, 0.3, 0.05}};
    for (const auto& [constant, value] : constants)
      materials[0].*constant = 2 * (materials[1].*constant = value);
    return materials;
  };
  return {{"twisting", Hertz{}, with({{&Material::twisting_friction, 0.2}})},
          {"jkr", Hertz{.cohesion = Cohesion::jkr},
           with({{&Material::surface_energy, 2}, {&Material::twisting_friction, 0.2}})},
          {"sjkr", Hooke{.cohesion = Cohesion::sjkr}, with({{&Material::cohesion_energy_density, 15}})},
          {"liquid_bridge", Hertz{.cohesion = Cohesion::liquid_bridge},
           with({{&Material::surface_tension, 1},
                 {&Material::bridge_volume, 1e-3},
                 {&Material::contact_angle, 0.2}})},
          {"bonds",
           Hertz{},
           with({}),
           {{.gap = 0.25,
             .youngs_modulus = 2e3,
             .tensile_strength = 150,
             .shear_strength = 80,
             .radius_ratio = 0.7}}}};
}

inline std::vector<NamedLaw> all_laws() {
  std::vector<NamedLaw> laws{
      {"reflect", Reflect{}},
      {"elastic_impulse", Impulse{1, 0.4}},
      {"impulse", Impulse{0.5, 0.4}},
      {"impulse_of_materials", Impulse{}, {{1, 0, 0.3, 0.3, 0.6}, {2, 0, 0.3, 0.8, 0.3}}}};
  for (const NamedLaw& law : soft_laws()) laws.push_back(law);
  for (const NamedLaw& law : laws_of_further_terms()) laws.push_back(law);
  return laws;
}

inline std::string name_of_law(const testing::TestParamInfo<NamedLaw>& law) { return law.param.name; }

/// A scene as rows, which are easier to change than columns.
struct Scene {
  WorldOptions options;
  std::vector<Ball> balls;

  World world() const {
    World world(options);
    for (const Ball& ball : balls) world.add(ball);
    return world;
  }

  Balls after(std::uint64_t steps) const {
    World moved = world();
    moved.step(steps);
    return moved.balls();
  }
};

/// 27 unequal, spinning balls of two types that start apart around the origin, within 2.1 of its z axis.
inline Scene swarm(const NamedLaw& law, std::uint64_t seed) {
  Scene scene{{.dt = 5e-4, .law = law.law, .materials = law.materials, .bonds = law.bonds, .threads = 1}, {}};
  for (int k = 0; k < 27; ++k) {
    Random random(seed, k);
    const auto place = [&](int index) { return 1.1 * (index % 3 - 1) + random.uniform(-0.03, 0.03); };
    const Vec3 center{place(k), place(k / 3), place(k / 9)};
    scene.balls.push_back({.center = center,
                           .radius = random.uniform(0.35, 0.5),
                           .velocity = random.normal_vector() - 0.5 * center,
                           .spin = 4 * random.normal_vector(),
                           .mass = random.uniform(0.3, 1.5),
                           .type = 1U + k % 2});
  }
  return scene;
}

/// The same between a slanted floor, a lid, a tube and a plate of two triangles, under gravity.
inline Scene swarm_among_walls(const NamedLaw& law, std::uint64_t seed) {
  Scene scene = swarm(law, seed);
  const std::array<Vec3, 4> plate{{{1.7, -3, -3}, {1.7, 3, -3}, {1.7, 3, 3}, {1.7, -3, 3}}};
  scene.options.gravity = {1, -2, -5};
  scene.options.walls = {{Plane{{0, 0, -1.8}, {0.1, 0, 1}}, 2},
                         {Plane{{0, 0, 1.7}, {0, 0, -1}}},
                         {Cylinder{{0, 0, -4}, {0, 0, 4}, 2.15}},
                         {Mesh{{{plate[0], plate[1], plate[2]}, {plate[0], plate[2], plate[3]}}}, 2}};
  return scene;
}

inline Vec3 spin_of(const Balls& balls, std::size_t row) {
  return {balls.wx[row], balls.wy[row], balls.wz[row]};
}

inline double total_energy(const World& world) {
  const Measures sums = world.measure();
  return sums.kinetic_energy + sums.rotational_energy + sums.gravitational_energy + sums.elastic_energy;
}

}  // namespace carom::test
