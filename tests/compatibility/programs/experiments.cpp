#include <carom/options/cell_motion.hpp>
#include <carom/options/stage.hpp>
#include <carom/results/clump.hpp>
#include <carom/world.hpp>

#include "check.hpp"

namespace {

const carom::Hooke kSpring{.kn = 1e4, .gamma_n = 50};
const carom::Plane kFloor{{}, {0, 0, 1}};

void use_stages() {
  const carom::Condition rest{.measure = carom::Observable::rest, .below = {}, .above = {}, .wall = ""};
  const carom::Stage lift{.name = "lift",
                          .duration = 9,
                          .until = carom::Condition{carom::Observable::wall_travel, {}, 0.45, "floor"},
                          .walls = {{.velocity = {0, 0, 1}, .name = "floor"}},
                          .remove_walls = {},
                          .fills = {},
                          .stop_pours = {}};
  carom::World world({.gravity = {0, 0, -1},
                      .law = kSpring,
                      .walls = {{.shape = kFloor, .name = "floor"}},
                      .stages = {{.until = rest}, lift}});
  world.add({.center = {0, 0, 1}, .radius = 1});
  check(world.run_stage(10) == 10 && world.stage() == 0);
  world.run();
  const carom::StageProgress progress = world.state().stages;
  const carom::StageStart second = progress.starts.at(1);
  check(progress.is_over && progress.is_met && progress.calm_looks == 0 && progress.peak_energy >= 0);
  check(progress.wall_origin.z == 0 && world.steps() == second.step + 500);
  check(near(world.wall_poses()[0].position.z, 0.5));
  for (const carom::Observable gauge : {carom::Observable::pressure, carom::Observable::wall_force})
    check(gauge != rest.measure);
}

void change_options() {
  carom::World world({.law = carom::Hertz{}, .materials = {{.youngs_modulus = 1e3}}});
  world.set_options(world.options());
  world.set_gravity({0, 0, -2});
  world.set_dt(0.25);
  world.set_materials({{.youngs_modulus = 2e3}});
  const std::size_t floor = world.add_wall({kFloor});
  world.set_wall(floor, {.velocity = {0, 0, 1}});
  world.move_wall(floor, {.position = {0, 0, 5}});
  world.step(4);
  check(near(world.wall_poses()[floor].position.z, 6));
  world.remove_wall(floor);
}

void move_walls() {
  const carom::Oscillation shaking{.amplitude = {0, 0, 2}, .frequency = 0.25};
  const carom::Keyframe raised{.time = 1, .pose = {.position = {0, 0, 3}}};
  const carom::Servo press{.force = {}, .stress = 1, .area = 1, .direction = {}, .max_speed = 4};
  carom::World world({.law = kSpring,
                      .walls = {{.shape = kFloor, .oscillation = shaking, .surface_velocity = {1, 0, 0}},
                                {.shape = kFloor, .poses = {raised}},
                                {.shape = carom::Box{{0, 0, 0}, {1, 1, 1}},
                                 .mass = 1,
                                 .free = "z",
                                 .free_spin = "z",
                                 .force = {0, 0, 2},
                                 .torque = {0, 0, 1},
                                 .inertia = carom::Vec3{1, 1, 1}},
                                {.shape = kFloor, .servo = press}}});
  world.add({.center = {0, 0, 99}, .radius = 1});
  world.step(1000);
  const std::vector<carom::Pose> poses = world.wall_poses();
  check(near(poses[0].position.z, 2) && near(poses[1].position.z, 3) && poses[3].position.z > 0);
  const carom::WallState pushed = world.state().walls.at(2);
  check(near(pushed.move.position.z, 1) && near(pushed.spin.z, 1));
}

void deform_a_flat_cell() {
  const carom::CellMotion motion{
      .strain_rate = {}, .shear_rate = carom::ShearRate{.xy = 0.25}, .pressure = {}, .max_strain_rate = {}};
  carom::World world(
      {.law = kSpring, .domain = {.period = {8, 8, 0}}, .cell = motion, .flat = carom::Flat::xy});
  world.step(1000);
  const carom::CellState cell = world.state().cell.value();
  check(near(cell.domain.xy, 2) && cell.held_rate.y == 0 && cell.lasting_rate.y == 0);
  check(carom::WorldOptions{}.flat == carom::Flat::none);
}

void use_clumps() {
  carom::World world({.law = kSpring});
  world.add(carom::Balls{.x = {-1, 1}, .y = {0, 0}, .z = {0, 0}, .radius = {1, 1}, .clump = {7, 7}});
  const carom::Clump pair = world.clumps().at(0);
  check(pair.number == 7 && near(pair.volume, pair.mass) && near(pair.moments.z, 1.4 * pair.mass));
  check(pair.angular_momentum.z == 0 && world.view().clump(0) == 7);
  const carom::State state = world.state();
  const carom::ClumpState saved = state.clumps.at(0);
  check(saved.clump.number == 7 && state.clump_offsets.size() == 2);
}

}  // namespace

void use_experiments() {
  use_stages();
  change_options();
  move_walls();
  deform_a_flat_cell();
  use_clumps();
}
