#include <algorithm>
#include <cmath>

#include "geometry/frame.hpp"
#include "mechanics/scenes.hpp"

namespace carom::test {
namespace {

/// The same scene as it is told in other units, by someone who is turned and who moves.
struct Retelling {
  double meter = 1;
  double kilogram = 1;
  double second = 1;
  Quaternion rotation{};
  Vec3 drift{};

  Vec3 direction(Vec3 v) const { return Frame::of({.rotation = rotation}).direction_out(v); }
  Vec3 point(Vec3 v) const { return meter * direction(v); }
  Vec3 velocity(Vec3 v) const { return point(v) / second + drift; }

  void retell(Plane& plane) const { plane = {point(plane.point), direction(plane.normal)}; }
  void retell(Cylinder& tube) const { tube = {point(tube.from), point(tube.to), meter * tube.radius}; }
  void retell(Mesh& mesh) const { mesh = {mesh.triangles, meter, {.rotation = rotation}}; }
  void retell(Hooke& law) const { scale(law, 1); }
  void retell(Hertz& law) const { scale(law, meter); }
  void retell(const auto& /*has_no_units*/) const {}

  void scale(auto& law, double per_length) const {
    for (double* stiffness : {&law.kn, &law.kt}) *stiffness *= kilogram / (second * second * per_length);
    for (double* rate : {&law.gamma_n, &law.gamma_t}) *rate /= second * per_length;
  }

  Scene operator()(Scene scene) const {
    WorldOptions& options = scene.options;
    options.dt *= second;
    options.gravity = point(options.gravity) / (second * second);
    options.domain = {
        .period = meter * options.domain.period, .xy = meter * options.domain.xy, .rotation = rotation};
    std::visit([&](auto& law) { retell(law); }, options.law);
    const double pascal = kilogram / (meter * second * second);
    for (Material& material : options.materials) {
      material.youngs_modulus *= pascal;
      material.cohesion_energy_density *= pascal;
      material.surface_energy *= pascal * meter;
      material.surface_tension *= pascal * meter;
      material.bridge_volume *= meter * meter * meter;
    }
    for (Bonds& bonds : options.bonds) {
      bonds.gap *= meter;
      for (double* stress : {&bonds.youngs_modulus, &bonds.tensile_strength, &bonds.shear_strength})
        *stress *= pascal;
    }
    for (Wall& wall : options.walls) {
      std::visit([&](auto& shape) { retell(shape); }, wall.shape);
      wall.velocity = velocity(wall.velocity);
      wall.spin = direction(wall.spin) / second;
    }
    for (Ball& ball : scene.balls) {
      ball = {point(ball.center),      meter * ball.radius,
              velocity(ball.velocity), direction(ball.spin) / second,
              kilogram * *ball.mass,   ball.type};
    }
    return scene;
  }
};

class Invariance : public testing::TestWithParam<NamedLaw> {
 protected:
  static void expect_the_same(const Retelling& retelling, const Scene& scene) {
    constexpr std::uint64_t kSteps = 600;
    const Balls plain = scene.after(kSteps);
    const Scene retold_scene = retelling(scene);
    const Balls retold = retold_scene.after(kSteps);
    for (std::size_t row = 0; row < plain.size(); ++row) {
      const Vec3 center =
          retelling.point(center_of(plain, row)) + kSteps * retold_scene.options.dt * retelling.drift;
      ASSERT_LT(length(center_of(retold, row) - center) / retelling.meter, 1e-9) << row;
      ASSERT_LT(length(retelling.second * spin_of(retold, row) - retelling.direction(spin_of(plain, row))),
                1e-7)
          << row;
    }
  }

  static void expect_the_same(const Retelling& retelling) {
    for (std::uint64_t seed = 0; seed < 2; ++seed) {
      Scene walled = swarm_among_walls(GetParam(), seed);
      if (GetParam().keeps_momentum()) walled.options.walls[2].spin = {0, 0, 3};
      expect_the_same(retelling, walled);
      Scene periodic = swarm(GetParam(), seed);
      periodic.options.domain = {.period = {3.3, 3.4, seed == 0 ? 3.3 : 0}, .xy = 1.1};
      expect_the_same(retelling, periodic);
    }
  }
};

TEST_P(Invariance, TheUnitsDoNotMatter) {
  expect_the_same({.meter = 1e-5, .kilogram = 3e-12, .second = 7e-4});
  expect_the_same({.meter = 1e3, .kilogram = 1e6, .second = 60});
}

TEST_P(Invariance, NorDoesARotationOfTheWholeScene) { expect_the_same({.rotation = {0.3, -0.5, 0.7, 0.4}}); }

TEST_P(Invariance, NorDoesAUniformMotion) {
  if (!GetParam().keeps_momentum()) GTEST_SKIP() << "reflect mirrors velocities in the fixed frame";
  expect_the_same({.drift = {7, -11, 3}});
}

// Contacts begin between steps, so the error falls only with the first power of dt, and not evenly.
TEST_P(Invariance, HalvingTheStepConverges) {
  constexpr int kHalvings = 4;
  std::array<std::vector<double>, kHalvings> changes;
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    Scene scene = swarm_among_walls(GetParam(), seed);
    Balls coarser;
    for (int halvings = 0; halvings <= kHalvings; ++halvings) {
      scene.options.dt = std::ldexp(1e-3, -halvings);
      const Balls balls = scene.after(250 << halvings);
      for (std::size_t row = 0; row < coarser.size(); ++row)
        changes[halvings - 1].push_back(length(center_of(balls, row) - center_of(coarser, row)));
      coarser = balls;
    }
  }
  // A ball that just grazes another may go either way, so the worst quarter are left out.
  const auto typical = [&](int halving) {
    std::ranges::sort(changes[halving]);
    return changes[halving][3 * changes[halving].size() / 4];
  };
  for (int halving = 1; halving < kHalvings; ++halving) EXPECT_LT(typical(halving), typical(halving - 1));
  EXPECT_LT(typical(kHalvings - 1), typical(0) / 4);
  EXPECT_LT(typical(kHalvings - 1), 1e-3);
}

INSTANTIATE_TEST_SUITE_P(Laws, Invariance, testing::ValuesIn(all_laws()), name_of_law);

}  // namespace
}  // namespace carom::test
