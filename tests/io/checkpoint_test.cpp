#include "carom/io/checkpoint.hpp"

#include <thread>

#include <gtest/gtest.h>

#include "../../apps/examples/elastic_plastic.hpp"
#include "carom/generate.hpp"
#include "dynamics/every_experiment.hpp"
#include "dynamics/every_term.hpp"
#include "equipment/plant.hpp"
#include "io/checkpoint/migration.hpp"
#include "io/checkpoint/settings.hpp"
#include "io/reading.hpp"
#include "numeric/mix.hpp"
#include "options/declared.hpp"

namespace carom::test {
namespace {

World resumed_from(const std::filesystem::path& path) { return io::resume(path).world; }

TEST(Checkpoint, GoesOnToTheSameBitsAndEventsUnderEveryLaw) {
  const ScratchFolder folder;
  for (const Law& law : every_law()) {
    WorldOptions options = plant(law);
    options.record_events = true;
    World unbroken(options);
    unbroken.restart_averages();
    unbroken.step(650);
    unbroken.set_force(unbroken.balls().id.back(), {1, 2, 3});
    io::write_checkpoint(folder.path("run.h5"), unbroken);
    World resumed = resumed_from(folder.path("run.h5"));
    EXPECT_TRUE(options::differences(resumed.options(), options).empty());
    unbroken.step(400);
    resumed.step(400);
    EXPECT_EQ(resumed.digest(), unbroken.digest()) << law.index();
    EXPECT_EQ(resumed.outlet_tallies(), unbroken.outlet_tallies());
    EXPECT_EQ(resumed.mean_wall_loads()[1].torque, unbroken.mean_wall_loads()[1].torque);
    EXPECT_EQ(resumed.peak_overlap(), unbroken.peak_overlap());
    EXPECT_EQ(resumed.take_events(), unbroken.take_events());
  }
}

TEST(Checkpoint, GoesOnToTheSameBitsWithinAndBetweenTheStagesOfEveryExperiment) {
  const ScratchFolder folder;
  for (const WorldOptions& options : every_experiment()) {
    World unbroken(options);
    World broken(options);
    unbroken.run();
    while (broken.run_stage(65) > 0) {
      io::write_checkpoint(folder.path("run.h5"), broken);
      broken = resumed_from(folder.path("run.h5"));
    }
    EXPECT_EQ(broken.digest(), unbroken.digest());
    const io::Checkpoint whole = io::read_checkpoint(folder.path("run.h5"));
    World restored(whole.options);
    restored.restore(whole.state);
    for (World* world : {&unbroken, &restored}) world->step(5);
    EXPECT_EQ(restored.digest(), unbroken.digest());
  }
}

TEST(Checkpoint, GoesOnToTheSameBitsAndBreaksWithEveryTerm) {
  const ScratchFolder folder;
  std::vector<WorldOptions> all = every_term();
  all[3].bonds.push_back(
      {.youngs_modulus = 1, .tensile_strength = 1, .shear_strength = 1, .pairs = {{1, 2}}, .start = kNever});
  all.push_back({.custom_law = std::make_shared<ElasticPlastic>(20, 60)});
  for (WorldOptions options : all) {
    options.record_events = true;
    World unbroken = world_of(crowd_for_terms(), options);
    unbroken.step(40);
    io::write_checkpoint(folder.path("run.h5"), unbroken);
    World resumed = io::resume(folder.path("run.h5"), 0, options.custom_law).world;
    EXPECT_TRUE(options::differences(resumed.options(), options).empty());
    unbroken.step(30);
    resumed.step(30);
    EXPECT_EQ(resumed.digest(), unbroken.digest());
    EXPECT_EQ(resumed.take_breaks(), unbroken.take_breaks());
  }
  EXPECT_NE(error_message([&] { resumed_from(folder.path("run.h5")); }).find("elastic_plastic"),
            std::string::npos);
}

TEST(Checkpoint, InManyPiecesIsTheWholeState) {
  const ScratchFolder folder;
  World world({.dt = 1e-4, .law = kSand, .walls = {{Plane{{}, {0, 0, 1}}}}, .record_events = true});
  Balls balls = generate("packed", 7000);
  for (double& radius : balls.radius) radius *= 1.001;
  for (std::size_t row = 0; row < balls.size(); ++row) balls.id.push_back(mix(row) / 2);
  world.add(balls);
  world.set_force(balls.id[5], {1, 2, 3});
  world.step(2);
  io::write_checkpoint(folder.path("run.h5"), world);
  World whole(world.options());
  whole.restore(io::read_checkpoint(folder.path("run.h5")).state);
  std::array worlds{std::move(world), std::move(whole), resumed_from(folder.path("run.h5"))};
  for (World& each : worlds) each.step(5);
  const std::vector<ContactEvent> events = worlds[0].take_events();
  EXPECT_GT(events.size(), 10'000U);
  for (const std::size_t k : {1, 2}) {
    EXPECT_EQ(worlds[k].digest(), worlds[0].digest());
    EXPECT_TRUE(worlds[k].take_events() == events);
  }
}

TEST(Checkpoint, CanBeWrittenAndReadByManyThreadsAtOnce) {
  const ScratchFolder folder;
  std::vector<std::jthread> threads;
  for (const char* name : {"a.h5", "b.h5", "same.h5", "same.h5"}) {
    threads.emplace_back([path = folder.path(name)] {
      World world(plant(kSand));
      world.step(100);
      for (int turn = 0; turn < 8; ++turn) {
        io::write_checkpoint(path, world);
        EXPECT_EQ(resumed_from(path).digest(), world.digest());
      }
    });
  }
}

TEST(Checkpoint, TellsWhichOptionsDiffer) {
  WorldOptions other = plant(kSand);
  other.dt *= 2;
  other.threads = 3;
  std::get<Mesh>(other.walls[0].shape).triangles[5][1].z += 1e-9;
  EXPECT_EQ(options::differences(plant(kSand), other), (std::vector<std::string>{"dt", "walls"}));
}

// Release 0.1 wrote these files, and gave the digests. They are never written again.
TEST(Checkpoint, OfVersionOneOpensWholeAndGoesOn) {
  io::Checkpoint checkpoint = io::read_checkpoint(CAROM_SAMPLES "/../version1/plant.h5");
  WorldOptions options = plant(kSand);
  options.walls[0].pivot = {0, 0, 0};
  options.pours[0].grains.seed = 1;
  EXPECT_EQ(options::differences(checkpoint.options, options), std::vector<std::string>{});
  // A pour's batches now come earlier.
  checkpoint.options.pours.clear();
  checkpoint.state.pours.clear();
  World resumed(checkpoint.options);
  resumed.restore(checkpoint.state);
  EXPECT_EQ(resumed.digest(), 0xDFA37594947ECEF0);
  // Creases have been corrected since, so the rest is not release 0.1's.
  resumed.step(400);
  EXPECT_EQ(resumed.digest(), 0x616134705BFCF8A6);
  for (ContactState& contact : checkpoint.state.contacts) contact.sliding_spring = {};
  World unsprung(checkpoint.options);
  unsprung.restore(checkpoint.state);
  unsprung.step(400);
  EXPECT_NE(unsprung.digest(), resumed.digest());
}

// The migration counts a pour's steps before any world has checked the options. The sanitizers see a bad
// cast.
TEST(Checkpoint, OfVersionOneWithoutATimeStepIsMigratedAndThenRefused) {
  for (const double dt : {0, -1}) {
    io::Checkpoint damaged{{.dt = dt, .gravity = {0, 0, -1}}};
    damaged.options.pours = {
        {.region = Box{{}, {9, 9, 9}}, .grains = {.sizes = 0.5}, .rate = 1, .interval = 0}};
    io::SceneRecord record;
    io::migrate(damaged, record, 1);
    EXPECT_THROW(World{damaged.options}, Error);
  }
}

TEST(Checkpoint, OfVersionOneWithOptionsThatAreNowRefusedGoesOn) {
  EXPECT_TRUE(
      contains(io::read_checkpoint(CAROM_SAMPLES "/../version1/piston.h5").notes.at(0), "under impulse"));
  World piston = resumed_from(CAROM_SAMPLES "/../version1/piston.h5");
  piston.step(20);
  EXPECT_EQ(piston.balls().vz[0], 2);
  World idle = resumed_from(CAROM_SAMPLES "/../version1/idle_friction.h5");
  idle.step(100);
  EXPECT_EQ(idle.balls().vx[0], 1);
}

TEST(Checkpoint, WithANumberThatDoesNotFitAWholeSettingIsRefused) {
  const auto refusal_of = [](const std::string& options) {
    return error_message([&] {
      io::Checkpoint saved;
      io::SceneRecord record;
      io::read_settings(R"({"state": {}, "options": )" + options + "}", saved.options, saved.state, record);
    });
  };
  for (const std::string number : {"7", "1.5", "2e19", "-1", "4294967296"}) {
    for (const std::string& options : {R"({"materials": [{"type": )" + number + "}]}",
                                       R"({"material_pairs": [{"types": [1, )" + number + "]}]}"})
      EXPECT_TRUE(contains(refusal_of(options), number == "7" ? "no error" : "whole number")) << options;
  }
}

TEST(Checkpoint, ThatIsDamagedAnywhereIsRefusedByNameOrReadsTheSame) {
  const ScratchFolder folder;
  World world(plant(kSand));
  world.step(650);
  io::write_checkpoint(folder.path("run.h5"), world);
  const std::string whole = folder.read("run.h5");
  world.step(20);
  int refused = 0;
  for (std::uint64_t trial = 0; trial < 60; ++trial) {
    std::string bytes = whole;
    Random random(5, trial);
    const std::size_t place = random.bits() % bytes.size();
    trial % 10 == 0 ? bytes.resize(place)
                    : static_cast<void>(bytes[place] ^= static_cast<char>(1 << trial % 8));
    const std::string message = error_message([&] {
      World resumed = resumed_from(folder.write("bad.h5", bytes));
      resumed.step(20);
      EXPECT_EQ(resumed.digest(), world.digest());
    });
    if (message == "no error") continue;
    EXPECT_TRUE(contains(message, "bad.h5: the file is damaged"));
    ++refused;
  }
  EXPECT_GT(refused, 30);
}

}  // namespace
}  // namespace carom::test
