#include <numbers>

#include "experiments/bed.hpp"
#include "geometry/frame.hpp"
#include "geometry/mass.hpp"
#include "geometry/shape_math.hpp"
#include "mechanics/recorded_errors.hpp"
#include "mechanics/scenes.hpp"

namespace carom::test {
namespace {

using Clumps = RecordedErrors;

const std::vector<Sphere> kRod{
    {{-0.5, 0, 0}, 0.3}, {{-0.25, 0, 0}, 0.3}, {{0, 0, 0}, 0.3}, {{0.25, 0, 0}, 0.3}, {{0.5, 0, 0}, 0.3}};
const std::vector<Sphere> kLump{
    {{0, 0, 0}, 0.5}, {{0.6, 0, 0}, 0.4}, {{0.2, 0.5, 0}, 0.3}, {{0.1, 0.1, 0.45}, 0.25}};

/// One clump that turns about the origin.
Balls clump_of(const std::vector<Sphere>& shape, Vec3 spin = {}) {
  Balls balls;
  for (const auto& [center, radius] : shape) {
    const Vec3 velocity = cross(spin, center);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      (balls.*std::array{&Balls::x, &Balls::y, &Balls::z}[axis]).push_back(center[axis]);
      (balls.*std::array{&Balls::vx, &Balls::vy, &Balls::vz}[axis]).push_back(velocity[axis]);
      (balls.*std::array{&Balls::wx, &Balls::wy, &Balls::wz}[axis]).push_back(spin[axis]);
    }
    balls.radius.push_back(radius);
  }
  balls.clump.assign(shape.size(), 7);
  return balls;
}

World free_clump(const std::vector<Sphere>& shape, Vec3 spin = {}, double dt = 1e-3) {
  return world_of(clump_of(shape, spin), {.dt = dt, .law = Hooke{.kn = 1}, .threads = 1});
}

TEST_F(Clumps, HaveTheVolumeOfTheirUnionInClosedForm) {
  // Each ball of the rod adds a slice of itself that is as thick as the spacing.
  const double slice = std::numbers::pi * (0.09 * 0.25 - 0.25 * 0.25 * 0.25 / 12);
  EXPECT_NEAR(free_clump(kRod).clumps()[0].volume, ball_mass(0.3) + 4 * slice, 1e-14);
  const Clump nested = free_clump({{{0.1, 0, 0}, 0.2}, {{}, 1}, {{}, 1}}).clumps()[0];
  EXPECT_NEAR(nested.mass, ball_mass(1), 1e-14);
  EXPECT_NEAR(nested.moments.z, 0.4 * ball_mass(1), 1e-14);
}

TEST_F(Clumps, HaveTheMassCenterAndInertiaThatAFineGridGives) {
  std::vector<Sphere> cube;
  for (const Vec3 corner : corners_of({{}, {0.4, 0.4, 0.4}})) cube.push_back({corner, 0.45});
  for (const std::vector<Sphere>& shape : {kRod, kLump, cube}) {
    const Clump clump = free_clump(shape).clumps()[0];
    const Frame frame = Frame::of(clump.pose);
    constexpr int kCells = 160;
    constexpr double kWidth = 2.0 / kCells;
    double mass = 0;
    Vec3 moment, moments;
    for (int k = 0; k < kCells * kCells * kCells; ++k) {
      Random random(1, k);
      const auto place = [&](int index) { return kWidth * (index % kCells + random.uniform()) - 1; };
      const Vec3 point{place(k), place(k / kCells), place(k / (kCells * kCells))};
      if (std::ranges::none_of(shape,
                               [&](const Sphere& ball) { return length(point - ball.center) < ball.radius; }))
        continue;
      const auto [x, y, z] = frame.point_in(point);
      mass += 1;
      moment += Vec3{x, y, z};
      moments += Vec3{y * y + z * z, z * z + x * x, x * x + y * y};
    }
    const double cell = kWidth * kWidth * kWidth;
    expect_within(1e-3, "clump_mass", clump.mass / (cell * mass) - 1);
    EXPECT_LT(length(moment / mass), 5e-4);
    for (std::size_t axis = 0; axis < 3; ++axis)
      expect_within(2e-3, "clump_inertia", clump.moments[axis] / (cell * moments[axis]) - 1);
  }
}

TEST_F(Clumps, KeepAngularMomentumAndEnergyOverAThousandTurns) {
  for (const double dt : {2e-3, 0.5}) {
    World world = free_clump(kLump, {3, -4, 4}, dt);
    const Clump before = world.clumps()[0];
    const double energy = world.measure().rotational_energy;
    world.advance(1100);
    const Clump after = world.clumps()[0];
    const Frame frame = Frame::of(after.pose);
    const Vec3 spin = frame.direction_in(spin_of(world.balls(), 2));
    const Vec3 momentum =
        frame.direction_out({after.moments.x * spin.x, after.moments.y * spin.y, after.moments.z * spin.z});
    EXPECT_LT(length(momentum - before.angular_momentum), 1e-14 * length(momentum));
    EXPECT_LT(std::abs(world.measure().rotational_energy / energy - 1), 1e-8);
    EXPECT_NEAR(length(center_of(world.balls(), 1) - center_of(world.balls(), 0)), 0.6, 1e-12);
  }
}

TEST_F(Clumps, FlipAboutTheMiddleAxisAsEulersEquationsSay) {
  const Clump still = free_clump(kLump).clumps()[0];
  const auto [a, b, c] = still.moments;
  Vec3 spin{0.02, 5, 0.02};
  World world = free_clump(kLump, Frame::of(still.pose).direction_out(spin));
  const auto rate = [&](Vec3 w) {
    return Vec3{(b - c) / a * w.y * w.z, (c - a) / b * w.z * w.x, (a - b) / c * w.x * w.y};
  };
  double least = spin.y;
  for (int step = 0; step < 20'000; ++step) {
    const Vec3 k1 = rate(spin);
    const Vec3 k2 = rate(spin + 5e-4 * k1);
    const Vec3 k3 = rate(spin + 5e-4 * k2);
    spin += (1e-3 / 6) * (k1 + 2 * k2 + 2 * k3 + rate(spin + 1e-3 * k3));
    least = std::min(least, spin.y);
    if (step % 500 != 499) continue;
    world.step(500);
    const Clump clump = world.clumps()[0];
    expect_within(1e-4, "clump_flip", length(Frame::of(clump.pose).direction_in(clump.spin) - spin) / 5);
  }
  EXPECT_LT(least, -4.9);
}

/// The swarm's balls as nine clumps.
World swarm_of_clumps(const Scene& scene) {
  Balls balls = scene.world().balls();
  for (std::size_t row = 0; row < balls.size(); ++row) balls.clump.push_back(1 + row / 3);
  return world_of(balls, scene.options);
}

TEST_F(Clumps, KeepBothMomentaAsTheyCollide) {
  std::vector<NamedLaw> laws = laws_of_further_terms();
  laws.push_back(soft_laws()[2]);
  for (const NamedLaw& law : laws) {
    World world = swarm_of_clumps(swarm(law, 1));
    const auto momenta = [&] {
      Vec3 angular;
      for (const Clump& clump : world.clumps())
        angular += clump.angular_momentum + clump.mass * cross(clump.pose.position, clump.velocity);
      return std::pair(world.measure().momentum, angular);
    };
    const auto before = momenta();
    world.step(2000);
    EXPECT_GT(world.peak_overlap(), 0.01) << law.name;
    EXPECT_LT(length(momenta().first - before.first), 1e-11) << law.name;
    EXPECT_LT(length(momenta().second - before.second), 1e-10) << law.name;
  }
}

TEST_F(Clumps, KeepTheirEnergyWithoutDamping) {
  World world = swarm_of_clumps(swarm_among_walls({"", Hertz{.kn = 4e4}}, 2));
  const double before = total_energy(world);
  const double scale = world.measure().kinetic_energy;
  world.step(6000);
  expect_within(5e-3, "clump_energy", (total_energy(world) - before) / scale);
}

TEST_F(Clumps, AreFilledAtRandomAndSettleWithAStressThatCarriesThem) {
  WorldOptions options = bed_options();
  options.walls.push_back({.shape = Plane{{0, 0, 8}, {0, 0, -1}}, .servo = Servo{.stress = 200}});
  options.gravity = {};
  options.stages = {{.duration = 20, .until = Condition{}}};
  World world(options);
  world.fill({.region = kFewGrains.region,
              .grains = {.sizes = UniformSizes{0.35, 0.5}, .density = 2, .clump = kRod},
              .packing_fraction = 0.3});
  EXPECT_EQ(world.contacts().size(), 0U);
  EXPECT_NEAR(world.measure().packing_fraction, 0.3, 2e-3);
  const std::vector<Clump> clumps = world.clumps();
  double upright = 0;
  for (const Clump& clump : clumps) {
    EXPECT_NEAR(clump.mass, 2 * clump.volume, 1e-12);
    upright += std::abs(Frame::of(clump.pose).axes[0].z) / static_cast<double>(clumps.size());
  }
  EXPECT_NEAR(upright, 0.5, 0.08);
  world.run();
  EXPECT_LT(world.time(), 19);
  const double height = 8 + world.wall_poses()[1].position.z;
  const Measures sums = world.measure();
  expect_within(0.01, "clump_stress", sums.stress[2].z * sums.volume / (25 * height * 200) - 1);
  const Balls balls = world.balls();
  for (const LiveContact& contact : world.contacts())
    EXPECT_TRUE(contact.key.with_wall || balls.clump[contact.key.a] != balls.clump[contact.key.b]);
}

TEST_F(Clumps, ArePouredAndLeaveWhole) {
  WorldOptions options = bed_options();
  options.walls = {};
  options.pours = {
      {.region = Box{{0, 0, 0}, {5, 5, 3}}, .grains = {.clump = kLump}, .rate = 20, .count = 20}};
  options.outlets = {{Box{{0, 0, -3.01}, {5, 5, -3}}}};
  World world(options);
  for (int look = 0; look < 50; ++look) {
    world.step(100);
    ASSERT_EQ(world.size(), 4 * (world.pour_tallies()[0].balls - world.outlet_tallies()[0].balls));
  }
  EXPECT_EQ(world.outlet_tallies()[0].balls, 20U);
  EXPECT_NEAR(world.outlet_tallies()[0].mass / world.pour_tallies()[0].mass, 1, 1e-3);
}

TEST_F(Clumps, StayInABoxHoweverSoftAndFastTheyAre) {
  for (const Flat flat : {Flat::none, Flat::xy}) {
    const Box box{{0, 0, -3}, {6, 6, 3}};
    World world({.dt = 0.01,
                 .gravity = {3, -20, 0},
                 .law = Hooke{.kn = 30},
                 .walls = {{box}},
                 .flat = flat,
                 .threads = 1});
    world.fill({box, {.velocity_spread = 15, .clump = kRod}, 12});
    for (int look = 0; look < 100; ++look) {
      world.step(3);
      ASSERT_EQ(world.measure(box).balls, 60U);
    }
    EXPECT_GT(world.peak_overlap(), 0.95);
    EXPECT_EQ(std::ranges::max(world.balls().z) == 0, flat == Flat::xy);
  }
}

TEST_F(Clumps, OfManyBallsComeToRestOnAllOfThemAtTheSuggestedStep) {
  std::vector<Sphere> slab;
  slab.reserve(400);
  for (int k = 0; k < 400; ++k) slab.push_back({{k % 20 * 0.9, std::floor(k / 20.0) * 0.9, 0.6}, 0.5});
  WorldOptions options = bed_options();
  options.domain = {};
  options.dt = suggest_dt(clump_of(slab), options);
  World world = world_of(clump_of(slab), options);
  world.advance(0.6);
  EXPECT_NEAR(-world.wall_loads()[0].force.z / (10 * world.clumps()[0].mass), 1, 0.01);
}

TEST_F(Clumps, SinkAsABallOfTheirVolumeDoes) {
  const WorldOptions options{
      .gravity = {0, 0, -10}, .law = Hooke{.kn = 1}, .fluid = {0.4, 0.05}, .damping = {0.5}};
  World world = world_of(clump_of(kRod, {0, 0, 2}), options);
  const double radius = std::cbrt(world.clumps()[0].volume / ball_mass(1));
  world.add({.center = {9, 0, 0}, .radius = radius});
  world.step(2000);
  EXPECT_NEAR(world.clumps()[0].velocity.z / world.balls().vz[5], 1, 1e-9);
  const double rate = 0.5 + 8 * std::numbers::pi * 0.05 * std::pow(radius, 3) / world.clumps()[0].moments.z;
  EXPECT_NEAR(world.clumps()[0].spin.z / (2 * std::exp(-2 * rate)), 1, 5e-3);
}

TEST_F(Clumps, FollowAHostAsAWhole) {
  World world = free_clump(kRod);
  world.set_center(4, {10.5, 0, 0});
  world.set_velocity(1, {0, 1, 0});
  world.set_spin(0, {0, 0, std::numbers::pi / 2});
  world.step(1000);
  EXPECT_LT(length(center_of(world.balls(), 4) - Vec3{10, 1.5, 0}), 1e-9);
  world.set_spin(0, {});
  world.set_force(4, {1, 0, 0});
  world.step(1);
  EXPECT_NEAR(world.clumps()[0].angular_momentum.z, -0.5e-3, 1e-9);
  const std::vector<Id> two{0, 1};
  expect_refusal("only be shifted as a whole", [&] { world.set_center(two, std::vector<Vec3>(2)); });

  State edited = world.state();
  edited.balls.x[0] += 1;
  const double moment = world.clumps()[0].moments.z;
  world.restore(edited);
  EXPECT_GT(world.clumps()[0].moments.z, 1.5 * moment);
  world.remove(2);
  EXPECT_EQ(world.size(), 0U);
}

TEST_F(Clumps, ThatAFileHasWrappedAreJoinedAgain) {
  Balls balls = clump_of(kRod);
  balls.x[0] += 5;
  balls.x[3] -= 10;
  EXPECT_NEAR(world_of(balls, bed_options()).clumps()[0].moments.z, free_clump(kRod).clumps()[0].moments.z,
              1e-14);
}

TEST_F(Clumps, WiderThanHalfTheCellKeepTheirShape) {
  const WorldOptions options{.law = Hooke{.kn = 1}, .domain = {{10, 10, 10}}};
  for (const std::uint64_t seed : {1, 2, 3}) {
    World world(options);
    world.fill({Box{{0, 0, 0}, {10, 10, 10}}, {.seed = seed, .clump = {{{-3, 0, 0}, 1}, {{3, 0, 0}, 1}}}, 1});
    const Balls ends = world.balls();
    EXPECT_NEAR(length(BallView(ends).center(0) - BallView(ends).center(1)), 6, 1e-12);
  }
  const Balls wrapped_with_its_ends_first =
      clump_of({{{6, 0, 0}, 1}, {{3, 0, 0}, 1}, {{7.75, 0, 0}, 1}, {{9.5, 0, 0}, 1}, {{1.25, 0, 0}, 1}});
  const Balls rod = world_of(wrapped_with_its_ends_first, options).balls();
  EXPECT_NEAR(rod.x[1] - rod.x[0], 7, 1e-12);
}

TEST_F(Clumps, AreRefusedByName) {
  expect_refusal("needs the hooke or hertz law", [] { World().add(clump_of(kRod)); });
  expect_refusal("clump 7 is there already", [] { free_clump(kRod).add(clump_of(kLump)); });
  expect_refusal("is 1.6 across",
                 [] { world_of(clump_of(kRod), {.law = Hooke{.kn = 1}, .domain = {{1.5, 0, 0}}}); });
  Balls mixed = clump_of(kRod);
  mixed.frozen = {0, 1, 0, 0, 0};
  expect_refusal("both frozen and free", [&] { world_of(mixed, {.law = Hooke{.kn = 1}}); });
  expect_refusal("more than 20 times in one step", [] { free_clump(kRod, {0, 0, 1e6}).step(); });
}

}  // namespace
}  // namespace carom::test
