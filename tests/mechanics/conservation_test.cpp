#include <algorithm>

#include "mechanics/scenes.hpp"

namespace carom::test {
namespace {

constexpr std::uint64_t kSeeds = 4;

/// Momentum as a force, and angular momentum about the origin as a torque.
WallLoad momenta_of(const Balls& balls) {
  WallLoad sum;
  for (std::size_t row = 0; row < balls.size(); ++row) {
    const Vec3 momentum = balls.mass[row] * velocity_of(balls, row);
    sum.force += momentum;
    sum.torque += cross(center_of(balls, row), momentum) +
                  0.4 * balls.mass[row] * balls.radius[row] * balls.radius[row] * spin_of(balls, row);
  }
  return sum;
}

class Conservation : public testing::TestWithParam<NamedLaw> {
 protected:
  /// LAMMPS's two levers overlap, and inelastic hard balls are moved apart. Each errs in proportion to the
  /// overlap.
  static bool keeps_angular_momentum_exactly() {
    const std::string& name = GetParam().name;
    return name != "hooke" && name != "hertz" && !name.starts_with("impulse");
  }

  /// What the balls have lost, the walls must have been given.
  static void expect_momenta_kept(const Scene& scene) {
    World world = scene.world();
    const WallLoad before = momenta_of(world.balls());
    world.restart_averages();
    world.step(1500);
    WallLoad after = momenta_of(world.balls());
    // The last step's soft forces have acted for only half of it.
    const double unfinished = GetParam().is_soft() ? 0.5 * scene.options.dt : 0;
    for (std::size_t wall = 0; wall < scene.options.walls.size(); ++wall) {
      after.force +=
          world.time() * world.mean_wall_loads()[wall].force - unfinished * world.wall_loads()[wall].force;
      after.torque +=
          world.time() * world.mean_wall_loads()[wall].torque - unfinished * world.wall_loads()[wall].torque;
    }
    ASSERT_GT(world.peak_overlap(), 1e-3);
    EXPECT_LT(length(after.force - before.force), 1e-11);
    EXPECT_LT(length(after.torque - before.torque),
              keeps_angular_momentum_exactly() ? 1e-11 : world.peak_overlap());
  }
};

TEST_P(Conservation, MomentumAndAngularMomentumAreKeptOrGoToTheWalls) {
  for (std::uint64_t seed = 0; seed < kSeeds && GetParam().keeps_momentum(); ++seed) {
    expect_momenta_kept(swarm(GetParam(), seed));
    Scene walled = swarm_among_walls(GetParam(), seed);
    walled.options.gravity = {};
    expect_momenta_kept(walled);
  }
}

// Verlet's energy wavers by the square of the step. Hard balls that are moved apart are lifted by a step's
// travel.
TEST_P(Conservation, EnergyNeverRisesInAPassiveScene) {
  for (std::uint64_t seed = 0; seed < kSeeds; ++seed) {
    Scene scene = swarm_among_walls(GetParam(), seed);
    scene.options.dt = 2e-4;
    World world = scene.world();
    const double scale = world.measure().kinetic_energy;
    const bool is_exact = GetParam().name == "reflect" || GetParam().name == "elastic_impulse";
    double least = total_energy(world);
    double rise = 0;
    while (world.steps() < 4000) {
      world.step(4);
      const double energy = total_energy(world);
      rise = std::max(rise, energy - least);
      least = std::min(least, energy);
    }
    EXPECT_LT(rise, (is_exact ? 1e-12 : 1e-4) * scale) << seed;
  }
}

/// A ball that spins so fast that it slides all through a blow, on a wall or on another ball.
Scene glancing_blow(const NamedLaw& law, std::uint64_t seed) {
  Random random(seed, 0);
  Scene scene{{.dt = 2e-4, .law = law.law, .materials = law.materials, .threads = 1}, {}};
  const Vec3 sideways{random.uniform(-1, 1), random.uniform(-1, 1), 0};
  scene.balls = {{.center = {0, 0, 0.501},
                  .radius = 0.5,
                  .velocity = sideways + Vec3{0, 0, -random.uniform(0.3, 1)},
                  .spin = {random.uniform(80, 200), random.uniform(-200, 200), random.uniform(-9, 9)},
                  .mass = 1}};
  if (seed % 3 == 0) scene.options.walls = {{Plane{{}, {0, 0, 1}}}};
  if (seed % 3 == 1) scene.options.walls = {{Cylinder{{-9, 0, -2}, {9, 0, -2}, 2}}};
  if (seed % 3 == 2) scene.balls.push_back({.center = {0, 0, -0.8}, .radius = 0.8, .mass = 3});
  return scene;
}

TEST_P(Conservation, FrictionNeverDoesPositiveWorkOnASlidingContact) {
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    World world = glancing_blow(GetParam(), seed).world();
    int touching = 0;
    while (world.steps() < 800) {
      world.step();
      for (const auto& [key, normal, depth, point, force] : world.contacts()) {
        const Balls balls = world.balls();
        const auto velocity_at = [&, at = point](std::size_t row) {
          return velocity_of(balls, row) + cross(spin_of(balls, row), at - center_of(balls, row));
        };
        const Vec3 slip = velocity_at(0) - (key.with_wall ? Vec3{} : velocity_at(1));
        ASSERT_LE(dot(force - dot(force, normal) * normal, slip), 1e-12 * length(force) * length(slip))
            << seed << " at " << world.steps();
        ++touching;
      }
    }
    EXPECT_GT(touching, 0);
  }
}

INSTANTIATE_TEST_SUITE_P(Laws, Conservation, testing::ValuesIn(all_laws()), name_of_law);

}  // namespace
}  // namespace carom::test
