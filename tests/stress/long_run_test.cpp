#include <gtest/gtest.h>

#include <iostream>

#include "../benchmarks/resident.hpp"
#include "equipment/plant.hpp"

namespace carom::test {
namespace {

// Balls come and go all the time, so that anything kept for each ball, contact or rebuild would pile up.
TEST(LongRun, MemoryStaysFlatForAMillionSteps) {
  WorldOptions options = plant(kSand);
  options.record_events = true;
  World world(options);
  const auto run = [&](int thousands) {
    for (int done = 0; done < thousands; ++done) {
      world.step(1000);
      world.take_events();
    }
    return benchmarks::resident_bytes();
  };
  const double early = run(100);
  const double late = run(900);
  std::cout << world.pour_tallies()[0].balls << " balls poured; resident memory went from " << early / 1e6
            << " MB to " << late / 1e6 << " MB\n";
  EXPECT_GT(world.pour_tallies()[0].balls, 100'000U);
  // Less than 4 bytes for each ball that came and went.
  EXPECT_LT(late - early, 400e3);
}

}  // namespace
}  // namespace carom::test
