#include <map>

#include "experiments/bed.hpp"
#include "geometry/frame.hpp"
#include "mechanics/scenes.hpp"

namespace carom::test {
namespace {

TEST(Stages, ChangeGravityAndTheStepAtTheirTimes) {
  const WorldOptions options{
      .dt = 0.01,
      .gravity = {0, 0, -2},
      .stages = {{.duration = 1}, {.steps = 50, .dt = 0.04, .gravity = Vec3{1, 0, 0}}}};
  World world(options);
  world.add({.radius = 1});
  EXPECT_EQ(world.run_stage(), 100U);
  EXPECT_EQ(world.options().dt, 0.01);
  EXPECT_EQ(world.stage(), 1U);
  world.run();
  EXPECT_NEAR(world.time(), 3, 1e-14);
  EXPECT_NEAR(world.balls().x[0], 2, 1e-12);
  EXPECT_NEAR(world.balls().z[0], -5, 1e-12);
  EXPECT_EQ(world.run_stage(), 0U);

  World by_frames(options);
  by_frames.add({.radius = 1});
  for (int frame = 0; frame < 8; ++frame) by_frames.advance(0.375);
  EXPECT_EQ(by_frames.digest(), world.digest());
}

TEST(Stages, TakeNoStepUntilAFillThatHadNoRoomIsMade) {
  const Fill small{Box{{9, 0, 0}, {10, 1, 1}}, {.sizes = 0.4}, 1};
  const Fill blocked{Box{{0, 0, 0}, {1, 1, 1}}, {.sizes = 0.4}, 1};
  const WorldOptions options{.stages = {{.steps = 5, .fills = {small, blocked}}}};
  World world(options);
  const Id obstacle = world.add({.center = {0.5, 0.5, 0.5}, .radius = 1});
  expect_refusal("stage 0: fill 1: only 0 of 1", [&] { world.run(); });
  World restored(options);
  restored.restore(world.state());
  expect_refusal("stage 0: fill 1: only 0 of 1", [&] { restored.step(); });
  EXPECT_EQ(restored.steps(), 0U);
  restored.remove(obstacle);
  restored.run();
  EXPECT_EQ(restored.size(), 2U);
}

TEST(Stages, RefuseALidThatWouldThrowBallsOut) {
  const auto run_under = [](const Plane& lid) {
    World world({.stages = {{.steps = 1}, {.steps = 1, .walls = {{.shape = lid, .name = "lid"}}}}});
    world.add(
        Balls{.x = {0, 0, 0}, .y = {0, 0, 0}, .z = {0, 2, 9}, .radius = {1, 1, 1}, .frozen = {0, 0, 1}});
    world.run();
  };
  run_under({{0, 0, 3}, {0, 0, -1}});
  expect_refusal("stage 1: the plane \"lid\" has 2 of the 3 balls behind it",
                 [&] { run_under({{0, 0, 3}, {0, 0, 1}}); });
  expect_refusal("move the plane back by 2", [&] { run_under({{0, 0, 1}, {0, 0, -4}}); });
}

// Each bounce falls in the middle of the first hundred steps, which take a time of 1.
TEST(Stages, OfHardBallsEndOnTheMeanSinceTheLatestCheck) {
  const auto steps_until = [](const Condition& until) {
    const WorldOptions options{.dt = 0.01,
                               .walls = {{.shape = Plane{{}, {0, 0, 1}}, .name = "floor"}},
                               .stages = {{.steps = 250, .until = until}},
                               .domain = {.period = {9, 9, 0}}};
    World world(options);
    world.add(Balls{.x = {0.25, 1.5, 4},
                    .y = {0, 0, 4},
                    .z = {3, 3, 1},
                    .radius = {0.5, 0.5, 0.5},
                    .vx = {0.25, -0.25, 0},
                    .vz = {0, 0, -1},
                    .mass = {10, 10, 10}});
    world.step(70);
    // Neither a log's restart nor a resume may show.
    world.restart_averages();
    World resumed(options);
    resumed.restore(world.state());
    EXPECT_EQ(world.run_stage(), resumed.run_stage());
    return resumed.steps();
  };
  EXPECT_EQ(steps_until({.measure = Observable::wall_force, .above = 19.99, .wall = "floor"}), 100U);
  EXPECT_EQ(steps_until({.measure = Observable::wall_force, .above = 20.01, .wall = "floor"}), 250U);
  EXPECT_EQ(steps_until({.measure = Observable::wall_force, .below = 1, .wall = "floor"}), 200U);
}

TEST(Stages, OfHardBallsPassOverACheckThatHasTooFewStepsForItsMean) {
  WorldOptions options{
      .dt = 0.01, .walls = {{.shape = Plane{{}, {0, 0, 1}}, .name = "floor"}}, .stages = {{.steps = 500}}};
  World world(options);
  world.add(Balls{.x = {0}, .y = {0}, .z = {1}, .radius = {0.5}, .vz = {-1}, .mass = {10}});
  world.step(99);
  options.stages[0].until = Condition{.measure = Observable::wall_force, .below = 1, .wall = "floor"};
  World resumed(options);
  resumed.restore(world.state());
  resumed.run();
  EXPECT_EQ(resumed.steps(), 200U);
}

TEST(Stages, OfHardBallsEndOnTheMeanPressure) {
  const auto steps_until_above = [](double pressure) {
    World world(
        {.dt = 0.01,
         .stages = {{.steps = 450, .until = Condition{.measure = Observable::pressure, .above = pressure}}},
         .domain = {.period = {3, 3, 3}}});
    world.add(Balls{.x = {0.25, 1.5},
                    .y = {0, 0},
                    .z = {0, 0},
                    .radius = {0.5, 0.5},
                    .vx = {0.25, -0.25},
                    .mass = {10, 10}});
    return world.run_stage();
  };
  // Twice the kinetic energy, and in a time of 1 an impulse of 5 over a distance of 1.
  const double pressure = (1.25 + 5) / (3 * 27);
  EXPECT_EQ(steps_until_above(0.99 * pressure), 100U);
  EXPECT_EQ(steps_until_above(1.01 * pressure), 450U);
}

TEST(Stages, EndOnEachCondition) {
  const auto reading = [](const World& world, Observable measure) -> double {
    const Measures sums = world.measure();
    using enum Observable;
    return std::map<Observable, double>{
        {kinetic_energy, sums.kinetic_energy},
        {pressure, (sums.stress[0].x + sums.stress[1].y + sums.stress[2].z) / 3},
        {packing_fraction, sums.packing_fraction},
        {coordination_number, sums.coordination_number},
        {deepest_overlap, sums.deepest_overlap},
        {wall_force, length(world.wall_loads()[1].force)},
        {wall_travel, length(world.wall_poses()[1].position)}}
        .at(measure);
  };
  for (const Condition& until : std::vector<Condition>{{Observable::kinetic_energy, {}, 30},
                                                       {Observable::pressure, {}, 300},
                                                       {Observable::packing_fraction, {}, 0.4},
                                                       {Observable::coordination_number, {}, 2},
                                                       {Observable::deepest_overlap, {}, 0.1},
                                                       {Observable::wall_force, {}, 5e3, "lid"},
                                                       {Observable::wall_travel, {}, 1.25, "lid"}}) {
    WorldOptions options = bed_options();
    options.gravity = {};
    options.walls.push_back({.shape = Plane{{0, 0, 8}, {0, 0, -1}}, .velocity = {0, 0, -4}, .name = "lid"});
    options.stages = {{.until = until, .fills = {kFewGrains}}};
    World world(options);
    while (world.run_stage(100) == 100 && world.stage() == 0)
      ASSERT_LE(reading(world, until.measure), until.above);
    EXPECT_GT(reading(world, until.measure), until.above);
  }
}

TEST(Stages, WaitForAPourBeforeTheyFindRestAndThenStopIt) {
  WorldOptions options = bed_options();
  const Pour slow{.region = Box{{0, 0, 0}, {5, 5, 1.01}}, .grains = {0.5}, .rate = 0.5, .count = 3};
  Pour endless = slow;
  endless.count = {};
  options.stages = {{.until = Condition{}, .pours = {slow}},
                    {.until = Condition{Observable::balls, {}, 4}, .pours = {endless}},
                    {.duration = 5},
                    {.until = Condition{Observable::balls, 1},
                     .remove_walls = {"floor"},
                     .outlets = {{Box{{0, 0, -9}, {5, 5, -1}}}}}};
  World world(options);
  for (const std::size_t balls : {3, 5, 5, 0}) {
    world.run_stage();
    EXPECT_EQ(world.size(), balls);
  }
  EXPECT_EQ(world.outlet_tallies()[0].balls, 5U);
}

TEST(Stages, AreLeftAndEnteredByARestore) {
  WorldOptions options = bed_options();
  options.stages = {{.steps = 900, .fills = {kFewGrains}},
                    {.steps = 200, .law = Hooke{}, .walls = {{.velocity = {0, 0, 1}, .name = "floor"}}}};
  World world(options);
  world.step(800);
  const State early = world.state();
  world.step(200);
  World from_stated(options);
  World from_present(world.options());
  for (World* other : {&from_stated, &from_present}) other->restore(world.state());
  world.run();
  const std::uint64_t expected = world.digest();
  world.restore(early);
  EXPECT_TRUE(std::holds_alternative<Hertz>(world.options().law));
  for (World* other : {&from_stated, &from_present, &world}) {
    other->run();
    EXPECT_EQ(other->digest(), expected);
  }
}

TEST(Stages, AreNotBegunAgainWithoutTheirChanges) {
  World world({.stages = {{.steps = 5}, {.steps = 5, .gravity = Vec3{0, 0, 1}}}});
  world.step(2);
  const State early = world.state();
  world.step(5);
  world.set_dt(0.5);
  expect_refusal("restore it into a new world", [&] { world.restore(early); });
  EXPECT_EQ(world.steps(), 7U);
}

TEST(Stages, MayReuseTheNameOfAWallThatLeaves) {
  Wall leaving = kFloor;
  leaving.remove_at = 0.002;
  World world({.stages = {{.steps = 5, .walls = {leaving}}, {.steps = 5, .walls = {kFloor}}}});
  world.run();
  EXPECT_EQ(world.options().walls.size(), 2U);
}

TEST(Stages, AreAllCheckedBeforeTheFirstStep) {
  const auto with = [](const Stage& stage) {
    WorldOptions options = bed_options();
    options.stages = {{.steps = 1}, stage};
    return options;
  };
  expect_refusal("stage 1 (shear): it never ends", with({"shear"}));
  expect_refusal("no wall is named \"lid\"; there are: floor", with({.steps = 1, .remove_walls = {"lid"}}));
  expect_refusal("a wall named \"floor\" already", with({.steps = 1, .walls = {kFloor}}));
  expect_refusal("has been removed",
                 with({.steps = 1, .walls = {{.name = "floor"}}, .remove_walls = {"floor"}}));
  expect_refusal("has been removed", with({.until = Condition{Observable::wall_force, {}, 1, "floor"},
                                           .remove_walls = {"floor"}}));
  expect_refusal("needs one of below and above", with({.until = Condition{Observable::pressure}}));
  expect_refusal("stage 1: the material of type 1",
                 with({.steps = 1, .materials = {{.youngs_modulus = -1}}}));
  expect_refusal("stage 1: fill: give one of count",
                 with({.steps = 1, .fills = {{kFewGrains.region, {0.5}}}}));
}

class HostChanges : public testing::TestWithParam<NamedLaw> {};

TEST_P(HostChanges, OfOptionsGoOnAsANewWorldWithThoseOptionsWould) {
  World world = swarm_among_walls(GetParam(), 3).world();
  world.step(300);
  const std::vector<std::function<void()>> changes{
      [&] { world.set_gravity({-3, 1, 2}); },
      [&] { world.set_dt(3e-4); },
      [&] { world.add_wall({Plane{{0, -2.2, 0}, {0, 1, 0}}}); },
      [&] { world.move_wall(3, {{0.01, 0, 0}, {1, 0, 0, 1e-3}}); },
      [&] { world.set_wall(2, {.surface_velocity = {0, 0, 1}}); },
      [&] { world.remove_wall(0); },
      [&] {
        WorldOptions options = world.options();
        for (Material& material : options.materials) material.friction = 0.1;
        std::ranges::reverse(options.materials);
        world.set_materials(options.materials);
      }};
  for (const auto& change : changes) {
    change();
    World other(world.options());
    other.restore(world.state());
    world.step(60);
    other.step(60);
    ASSERT_EQ(world.digest(), other.digest()) << &change - changes.data();
  }
}

INSTANTIATE_TEST_SUITE_P(EveryLaw, HostChanges, testing::ValuesIn(all_laws()), name_of_law);

TEST(HostChange, OfTheLawKeepsTheSpringsThatBothHave) {
  WorldOptions options = bed_options();
  options.gravity.x = 0.5;
  World world(options);
  world.fill(kFewGrains);
  world.step(4000);
  const State before = world.state();
  options.materials[0].twisting_friction = 0.1;
  world.set_options(options);
  const State after = world.state();
  ASSERT_EQ(after.contacts.size(), before.contacts.size());
  EXPECT_GT(after.histories.size(), before.histories.size());
  EXPECT_TRUE(std::ranges::equal(after.contacts, before.contacts, {}, &ContactState::sliding_spring,
                                 &ContactState::sliding_spring));
}

TEST(HostChange, OfAWallGoesOnFromWhereItIs) {
  World world({.dt = 0.1, .walls = {{.shape = square_plate(1), .velocity = {1, 0, 0}, .spin = {0, 0, 0.5}}}});
  world.step(10);
  world.set_wall(0, {.velocity = {0, 2, 0}});
  world.step(10);
  EXPECT_LT(length(world.wall_poses()[0].position - Vec3{1, 2, 0}), 1e-14);
  EXPECT_LT(length(angle_of(world.wall_poses()[0].rotation) - Vec3{0, 0, 0.5}), 1e-14);
  world.set_wall(0, {.velocity = {0, 2, 0}, .spin = {1, 0, 0}});
  world.step(3);
  world.move_wall(0, {{5, 5, 5}, rotation_by({0.25, 0, 0})});
  world.step(10);
  EXPECT_LT(length(world.wall_poses()[0].position - Vec3{5, 7, 5}), 1e-14);
  EXPECT_LT(length(angle_of(world.wall_poses()[0].rotation) - Vec3{1.25, 0, 0}), 1e-14);
}

TEST(HostChange, ThatIsRefusedChangesNothing) {
  World world(bed_options());
  World untouched(bed_options());
  for (World* each : {&world, &untouched}) {
    each->fill(kFewGrains);
    each->step(1000);
  }
  expect_refusal("no material has type 1", [&] { world.set_materials({{2, 1e5}}); });
  expect_refusal("dt is 0", [&] { world.set_dt(0); });
  expect_refusal("there is no wall 1", [&] { world.remove_wall(1); });
  expect_refusal("faces along the periodic", [&] { world.move_wall(0, {{}, {1, 1, 0, 0}}); });
  expect_refusal("domain cannot change", [&] { world.set_options({.walls = {kFloor}, .threads = 1}); });
  world.step(100);
  untouched.step(100);
  EXPECT_EQ(world.digest(), untouched.digest());
}

}  // namespace
}  // namespace carom::test
