#include <gtest/gtest.h>

#include <iostream>

#include "../benchmarks/resident.hpp"
#include "equipment/plant.hpp"

namespace carom::test {
namespace {

// Balls come and go all the time, so that anything kept for each ball, contact or rebuild would pile up.
TEST(LongRun, MemoryStaysFlatForAMillionSteps) {
  // The ramp is too steep to hold a pile, so the number of balls is steady.
  const Mesh ramp = terrain(3, 4, [](double x, double y) { return x + 0.1 * y * y; });
  World world({.gravity = {0, 0, -10},
               .law = kSand,
               .walls = {{.shape = ramp, .spin = {0, 0, 1}}},
               .pours = {{.region = Cylinder{{0, 0, 3}, {0, 0, 5}, 2},
                          .grains = {.sizes = UniformSizes{0.2, 0.3}, .velocity = {0, 0, -6}},
                          .rate = 150}},
               .outlets = {{Box{{-999, -999, -999}, {999, 999, -3}}}},
               .record_events = true});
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
  EXPECT_LT(late - early, 500e3);
}

}  // namespace
}  // namespace carom::test
