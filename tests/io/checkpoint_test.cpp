#include "carom/io/checkpoint.hpp"

#include <gtest/gtest.h>

#include "equipment/plant.hpp"
#include "io/reading.hpp"
#include "io/settings.hpp"

namespace carom::test {
namespace {

World resumed_from(const std::filesystem::path& path) {
  const io::Checkpoint checkpoint = io::read_checkpoint(path);
  World world(checkpoint.options);
  world.restore(checkpoint.state);
  return world;
}

TEST(Checkpoint, GoesOnToTheSameBitsAndEventsUnderEveryLaw) {
  const ScratchFolder folder;
  for (const Law& law : every_law()) {
    WorldOptions options = plant(law);
    options.record_events = true;
    World unbroken(options);
    unbroken.step(650);
    unbroken.set_force(unbroken.balls().id.back(), {1, 2, 3});
    unbroken.take_events();
    io::write_checkpoint(folder.path("run.h5"), unbroken);
    World resumed = resumed_from(folder.path("run.h5"));
    EXPECT_TRUE(io::differences(resumed.options(), options).empty());
    unbroken.step(400);
    resumed.step(400);
    EXPECT_EQ(resumed.digest(), unbroken.digest()) << law.index();
    EXPECT_EQ(resumed.outlet_tallies(), unbroken.outlet_tallies());
    EXPECT_EQ(resumed.take_events(), unbroken.take_events());
  }
}

TEST(Checkpoint, TellsWhichOptionsDiffer) {
  WorldOptions other = plant(kSand);
  other.dt *= 2;
  other.threads = 3;
  std::get<Mesh>(other.walls[0].shape).triangles[5][1].z += 1e-9;
  EXPECT_EQ(io::differences(plant(kSand), other), (std::vector<std::string>{"dt", "walls"}));
}

/// The file holds plant(kSand) at step 650. It is never written again.
TEST(Checkpoint, OfVersionOneStillGoesOnAsAnUnbrokenRunDoes) {
  World resumed = resumed_from(CAROM_SAMPLES "/../version1.h5");
  ASSERT_EQ(resumed.steps(), 650U);
  resumed.step(400);
  World unbroken(plant(kSand));
  unbroken.step(1050);
  EXPECT_EQ(resumed.digest(), unbroken.digest());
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
