#include "containment/containers.hpp"

namespace carom::test {
namespace {

constexpr std::size_t kCount = 10'000;

/// Gives each ball a direction, and up to 100 diameters in a step of 1.
void fling(World& world) {
  const std::vector<Id> ids = world.balls().id;
  std::vector<Vec3> velocities;
  for (const Id id : ids) {
    Random random(3, id);
    const Vec3 direction = random.in_unit_cube() - Vec3{0.5, 0.5, 0.5};
    velocities.push_back((100 * random.uniform(0, 1) / length(direction)) * direction);
  }
  world.set_velocity(ids, velocities);
}

TEST(FastBalls, StayInAMeshWithSharpEdges) {
  const Mesh mesh = star(60, 1);
  World world({.dt = 1, .walls = {{mesh}}});
  world.fill({.region = Sphere{{}, 29}, .grains = {.sizes = 0.5}, .count = kCount});
  fling(world);
  const double start = energy_of(world);
  world.step();
  EXPECT_EQ(count_outside(world, [&](Vec3 point) { return is_in_star(point, mesh); }), 0U);
  EXPECT_NEAR(energy_of(world) / start, 1, 1e-11);
}

TEST(FastBalls, StayInATurningDrum) {
  const Cylinder drum{{0, -25, 0}, {0, 25, 0}, 25, true};
  World world({.dt = 1,
               .gravity = {0, 0, -10},
               .law = Hooke{.kn = 2e3, .kt = 600, .gamma_n = 5, .friction = 0.3},
               .walls = {{.shape = drum, .spin = {0, 2, 0}}}});
  world.fill({.region = drum, .grains = {.sizes = 0.5}, .count = kCount});
  fling(world);
  world.step();
  EXPECT_EQ(
      count_outside(
          world, [](Vec3 point) { return std::max(std::hypot(point.x, point.z), std::abs(point.y)) < 25; }),
      0U);
}

TEST(FastBalls, AGasHasCarnahanAndStarlingsPressureAtTheSuggestedStepAndAtAMeanFreeTime) {
  constexpr double kBalls = 2000;
  for (const auto& [fraction, is_suggested] :
       {std::pair(0.1, false), std::pair(0.3, false), std::pair(0.3, true)}) {
    const double edge = std::cbrt(kBalls * std::numbers::pi / 6 / fraction);
    const double at_contact = (1 - fraction / 2) / std::pow(1 - fraction, 3);
    const double mean_free_time = std::sqrt(std::numbers::pi) / (24 * fraction * at_contact);
    World world({.dt = mean_free_time, .domain = {.period = {edge, edge, edge}}});
    world.fill({.region = Box{{}, {edge, edge, edge}},
                .grains = {.sizes = 0.5, .velocity_spread = 1},
                .count = 2000});
    const double start = energy_of(world);
    WorldOptions options = world.options();
    if (is_suggested) options.dt = suggest_dt(world.balls(), options);
    world.set_options(options);
    world.advance(10 * mean_free_time);
    world.restart_averages();
    world.advance(150 * mean_free_time);
    const Measures gas = world.measure();
    const double pressure = (gas.stress[0][0] + gas.stress[1][1] + gas.stress[2][2]) / 3;
    const double ideal = 2 * gas.kinetic_energy / (3 * gas.volume);
    EXPECT_NEAR(pressure / ideal / (1 + 4 * fraction * at_contact), 1, 0.01) << fraction;
    EXPECT_NEAR(energy_of(world) / start, 1, 1e-12);
  }
}

}  // namespace
}  // namespace carom::test
