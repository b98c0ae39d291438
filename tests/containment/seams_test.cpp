#include "containment/containers.hpp"

namespace carom::test {
namespace {

/// A trough along y, whose sides rise at `slope`.
Mesh crease(double slope) {
  return {{{{{0, -9, 0}, {0, 9, 0}, {9, 0, 9 * slope}}}, {{{0, -9, 0}, {0, 9, 0}, {-9, 0, 9 * slope}}}}};
}

std::vector<std::vector<Wall>> seamed_floors() {
  std::vector<std::vector<Wall>> floors;
  for (const double slope : {-0.3, 0.0, 1e-3, 0.026, 0.2, 0.6}) {
    const Mesh whole = crease(slope);
    floors.push_back({{whole}});
    floors.push_back({{Mesh{{whole.triangles[0]}}}, {Mesh{{whole.triangles[1]}}}});
    // A T junction.
    const Vec3 far = whole.triangles[0][2];
    floors.push_back(
        {{Mesh{{whole.triangles[1], {{{0, -9, 0}, {0, 0.01, 0}, far}}, {{{0, 0.01, 0}, {0, 9, 0}, far}}}}}});
  }
  floors.push_back({{kFloor}, {Plane{{}, {-0.1, 0, 1}}}});
  floors.push_back({{kFloor}, {Mesh{{crease(0.1).triangles[0]}}}});
  floors.push_back({{Cylinder{{-9, 0, 3}, {0, 0, 3}, 3}}, {Cone{{0, 0, 3}, {9, 0, 3}, 3, 2}}});
  return floors;
}

std::pair<double, Vec3> energy_and_force(const std::vector<Wall>& walls, const Law& law, Vec3 center) {
  World world({.law = law, .walls = walls});
  world.add({.center = center, .radius = 1});
  world.set_velocity(0, {});
  Vec3 force;
  for (const LiveContact& contact : world.contacts()) force += contact.force;
  return {world.measure().elastic_energy, force};
}

TEST(Seams, TheForceIsContinuousAndIsTheGradientOfTheEnergy) {
  constexpr double kStride = 4e-3;
  constexpr double kNudge = 1e-6;
  const std::vector<std::vector<Wall>> floors = seamed_floors();
  for (const Law& law : std::vector<Law>{Hooke{.kn = 1}, Hertz{.kn = 1}}) {
    for (std::size_t k = 0; k < floors.size(); ++k) {
      std::optional<Vec3> before;
      for (int stride = -100; stride < 100; ++stride) {
        const Vec3 center{kStride * (stride + 0.37), 0.02, 0.9};
        const Vec3 force = energy_and_force(floors[k], law, center).second;
        ASSERT_LT(length(force - before.value_or(force)), 2 * kStride) << k << " at " << center.x;
        before = force;
        for (std::size_t axis = 0; axis < 3 && stride % 5 == 0; ++axis) {
          Vec3 nudge;
          nudge[axis] = kNudge;
          const double rise = energy_and_force(floors[k], law, center + nudge).first -
                              energy_and_force(floors[k], law, center - nudge).first;
          ASSERT_NEAR(force[axis], -rise / (2 * kNudge), 1e-5) << k << " at " << center.x;
        }
      }
    }
  }
}

TEST(Seams, ABounceOnACreaseOrInAPitKeepsItsEnergy) {
  std::vector<std::vector<Wall>> floors = seamed_floors();
  Mesh pit;
  for (const double x : {-9, 9}) {
    for (const double y : {-9, 9}) pit.triangles.push_back({{{0, 0, 0}, {x, 0, 0.4}, {0, y, 0.7}}});
  }
  floors.push_back({{pit}});
  for (std::size_t k = 0; k < floors.size(); ++k) {
    World world({.dt = 1e-4, .law = Hooke{.kn = 1e3}, .walls = floors[k]});
    world.add({.center = {-0.36, -0.03, 1.3}, .radius = 1, .velocity = {1, 0.1, -1}, .mass = 1});
    const double start = energy_of(world);
    world.step(6000);
    EXPECT_NEAR(energy_of(world), start, 1e-3) << k;
    EXPECT_GT(velocity_of(world, 0).z, 0) << k;
  }
}

TEST(Seams, TwoTubesEndToEndActAsOne) {
  const auto run = [](const std::vector<Wall>& walls, const Ball& ball, double friction) {
    World world({.dt = 1e-4,
                 .gravity = {0, 0, -1},
                 .law = Hertz{},
                 .materials = {{.youngs_modulus = 1e4, .restitution = 0.5, .friction = friction}},
                 .walls = walls});
    world.add(ball);
    world.step(4000);
    return velocity_of(world, 0);
  };
  for (const Ball& ball : {Ball{.center = {0, 0, -0.7}, .radius = 0.2, .velocity = {0, 0, -1}},
                           Ball{.center = {-0.1, 0, -0.8}, .radius = 0.2, .velocity = {1, 0, 0}}}) {
    for (const double friction : {0.0, 2.0}) {
      const Vec3 joined = run({{Cylinder{{-5, 0, 0}, {}, 1}}, {Cylinder{{}, {5, 0, 0}, 1}}}, ball, friction);
      EXPECT_LT(length(joined - run({{Cylinder{{-5, 0, 0}, {5, 0, 0}, 1}}}, ball, friction)), 1e-6);
    }
  }
}

TEST(Seams, AFinelyFacetedFunnelHoldsABallThatIsTooWideForIt) {
  constexpr int kSides = 256;
  const auto on_rim = [](int k) {
    const double angle = 2 * std::numbers::pi * (k % kSides) / kSides;
    return Vec3{3 * std::cos(angle), 3 * std::sin(angle), 3};
  };
  Mesh funnel;
  for (int k = 0; k < kSides; ++k) funnel.triangles.push_back({{{}, on_rim(k), on_rim(k + 1)}});
  World world({.gravity = {0, 0, -10}, .law = Hooke{.kn = 1e3, .gamma_n = 30}, .walls = {{funnel}}});
  world.add({.center = {0.01, 0, 1.42}, .radius = 1, .mass = 1});
  world.step(400);
  EXPECT_NEAR(center_of(world, 0).z, std::numbers::sqrt2, 0.04);
}

}  // namespace
}  // namespace carom::test
