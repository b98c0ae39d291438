#pragma once

#include "probing/every_measurement.hpp"

namespace carom::test {

/// Runs in stages that between them have every kind of wall motion, of cell motion and of grain. Each lasts
/// 240 steps, of which some are divided.
inline std::vector<WorldOptions> every_experiment() {
  const Box room{{0, 0, 0}, {9, 9, 9}};
  const Grains balls{.sizes = UniformSizes{0.3, 0.5}, .velocity_spread = 2};
  Grains clumps = balls;
  clumps.clump = {{{0, 0, 0}, 1}, {{1.2, 0, 0}, 0.8}, {{0.5, 1, 0}, 0.7}};
  const WorldOptions plain{
      .dt = 4e-3, .law = Hertz{}, .materials = {{1, 500, 0.3, 0.5, 0.5, 0.1}}, .threads = 1};
  std::vector<WorldOptions> all(4, plain);

  all[0].gravity = {0, 0, -10};
  all[0].domain.period = {9, 9, 0};
  const Mesh plate{{{{{2, 2, 0.5}, {7, 2, 0.5}, {7, 7, 0.6}}}}};
  all[0].walls = {
      {.shape = Plane{{}, {0, 0, 1}}, .name = "floor", .oscillation = {{0.1, 0, 0.1}, 3}},
      {.shape = Plane{{0, 0, 9}, {0, 0, -1}}, .name = "lid", .mass = 0.2, .free = "xz", .force = {1, 0, -30}},
      {.shape = Box{{3, 3, 4}, {6, 5, 5}},
       .mass = 3,
       .free = "xyz",
       .free_spin = "xyz",
       .force = {0, 0, 27}}};
  all[0].stages = {
      {.steps = 70, .fills = {{room, clumps, 250}, {room, balls, 250}}},
      {.steps = 100,
       .gravity = Vec3{3, 0, -10},
       .damping = Damping{0.2, 0.1},
       .materials = {{1, 700, 0.3, 0.4, 0.3, 0.1, 0.1}},
       .walls = {{.name = "lid", .servo = Servo{.stress = 5, .area = 81, .max_speed = 2}},
                 {.shape = plate,
                  .pivot = {5, 4, 0},
                  .poses = {{0.2, {{0, 0, 1}, {1, 0, 0, 0.3}}}},
                  .surface_velocity = {2, 0, 0}}},
       .pours = {{.region = room, .grains = clumps, .rate = 100}}},
      {.steps = 70, .dt = 9e-3, .remove_walls = {"floor"}, .outlets = {{Box{{0, 0, -9}, {9, 9, 0}}}}}};

  all[1].domain = {.period = {9, 9, 9}, .xy = 4};
  all[1].stages = {
      {.steps = 70,
       .cell = CellMotion{.pressure = {9, 9, 9}, .max_strain_rate = 0.6},
       .fills = {{room, clumps, 300}, {room, balls, 250}}},
      {.steps = 100, .cell = CellMotion{{0.1, 0, 0}, {2, 0.5, -1}, {0, 9, 0}}, .bonds = {{0.1, 200, 10, 6}}},
      {.steps = 70, .dt = 2e-2, .cell = CellMotion{.shear_rate = {0.9}}}};

  const Box square{{0, 0, 0}, {28, 28, 0}};
  all[2].flat = Flat::xy;
  all[2].domain.period = {28, 0, 0};
  all[2].walls = {{Plane{{}, {0, 1, 0.2}}},
                  {.shape = Plane{{0, 28, 0}, {0, -1, 0}}, .servo = Servo{.stress = 20, .max_speed = 3}}};
  all[2].cell.strain_rate.x = -0.1;
  all[2].stages = {{.steps = 240, .fills = {{square, clumps, 250}, {square, balls, 300}}}};

  all[3] = {.dt = 6e-3,
            .law = Impulse{0.8, 0.3},
            .domain = {.period = {9, 9, 9}},
            .cell = {{0, 0, -0.1}, {1.5}},
            .threads = 1};
  all[3].stages = {{.steps = 200, .fills = {{room, balls, 300}}}, {.steps = 40, .law = Hooke{.kn = 300}}};
  for (WorldOptions& options : all) add_every_measurement(options);
  return all;
}

}  // namespace carom::test
