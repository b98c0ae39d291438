#include "beds.hpp"

#include <cmath>

#include "carom/world.hpp"
#include "geometry/mass.hpp"
#include "numeric/random.hpp"

namespace carom::benchmarks {
namespace {

constexpr double kDt = 2e-4;
constexpr Hertz kGrains{.kn = 2e5, .kt = 2.4e5, .gamma_n = 50, .gamma_t = 25, .friction = 0.5};

Flow scattered(const Bed& bed) {
  Flow flow{{.dt = kDt, .law = kGrains}, {}};
  Balls& balls = flow.balls;
  double volume = 0;
  for (std::size_t row = 0; row < bed.balls; ++row) {
    Random random(1, row);
    balls.radius.push_back(bed.is_graded ? 0.5 / portable::cbrt(random.uniform(1, 1e-3))
                                         : random.uniform(0.45, 0.55));
    volume += ball_mass(balls.radius.back());
  }
  const double side = portable::cbrt(volume / bed.solid_fraction);
  flow.options.domain.period = {side, side, side};
  for (std::size_t row = 0; row < bed.balls; ++row) {
    Random random(2, row);
    for (std::vector<double>* column : {&balls.x, &balls.y, &balls.z})
      column->push_back(random.uniform(0, side));
  }
  return flow;
}

/// Soft grains of one mass, which are stopped now and then, since they would otherwise stay a hot gas.
void relax(Flow& flow) {
  constexpr int kRounds = 12;
  constexpr int kStepsInRound = 50;
  Balls& balls = flow.balls;
  balls.mass.assign(balls.size(), 1);
  for (int round = 0; round < kRounds; ++round) {
    World world({.dt = 0.1, .law = Hooke{.kn = 1, .gamma_n = 0.3}, .domain = flow.options.domain});
    world.add(balls);
    world.step(kStepsInRound);
    Balls moved = world.balls();
    balls.x = std::move(moved.x);
    balls.y = std::move(moved.y);
    balls.z = std::move(moved.z);
  }
  balls.mass.clear();
}

}  // namespace

Flow relaxed(const Bed& bed) {
  Flow flow = scattered(bed);
  relax(flow);
  Balls& balls = flow.balls;
  for (std::size_t row = 0; row < bed.balls; ++row) {
    Random random(3, row);
    for (std::vector<double>* column : {&balls.vx, &balls.vy, &balls.vz})
      column->push_back(bed.speed * random.normal());
    for (std::vector<double>* column : {&balls.wx, &balls.wy, &balls.wz}) column->push_back(0);
  }
  return flow;
}

Flow clump_bed() {
  constexpr std::uint64_t kClumps = 30'000;
  constexpr double kLoose = 0.15;
  constexpr double kPressed = 0.58;
  constexpr double kPressingTime = 30;
  const double side = portable::cbrt(3 * kClumps * ball_mass(0.5) / kLoose);
  const double rate = portable::log(kLoose / kPressed) / (3 * kPressingTime);
  World world({.dt = 0.02,
               .law = Hooke{.kn = 50, .gamma_n = 5},
               .stages = {{.duration = kPressingTime, .cell = CellMotion{.strain_rate = {rate, rate, rate}}},
                          {.duration = kPressingTime / 3, .cell = CellMotion{}}},
               .domain = {.period = {side, side, side}}});
  const std::vector<Sphere> triangle{{{0, 0, 0}, 0.5}, {{1, 0, 0}, 0.5}, {{0.5, std::sqrt(0.75), 0}, 0.5}};
  world.fill({.region = Box{{}, {side, side, side}}, .grains = {.clump = triangle}, .count = kClumps});
  world.run();
  return {{.dt = kDt, .law = kGrains, .domain = world.options().domain}, world.balls()};
}

Flow powder() {
  Flow flow = relaxed(kDenseBed);
  flow.options.law = Hertz{.cohesion = Cohesion::jkr};
  flow.options.materials = {{.youngs_modulus = 2.73e5,
                             .restitution = 0.5,
                             .friction = 0.5,
                             .rolling_friction = 0.1,
                             .twisting_friction = 0.1,
                             .surface_energy = 2}};
  return flow;
}

}  // namespace carom::benchmarks
