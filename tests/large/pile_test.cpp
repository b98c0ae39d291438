#include <gtest/gtest.h>

#include <algorithm>

#include "dynamics/gas.hpp"

namespace carom::test {
namespace {

TEST(Pile, AThousandHardBallsComeToRestWithLittleOverlap) {
  for (const double friction : {0.0, 0.5}) {
    World world({.dt = 4e-3,
                 .gravity = {0, 0, -9.81},
                 .law = Impulse{0.3, friction},
                 .walls = box_walls({{}, {11, 11, 30}})});
    for (int k = 0; k < 1000; ++k) {
      Random random(3, k);
      const auto at = [](int index) { return 0.55 + 1.1 * (index % 10); };
      const Vec3 shake = random.in_unit_cube();
      world.add({.center = {at(k), at(k / 10), 1 + at(k / 100)},
                 .radius = 0.5,
                 .velocity = {shake.x - 0.5, shake.y - 0.5, 0}});
    }
    const double dropped = world.measure().gravitational_energy;
    world.step(2000);
    EXPECT_LT(world.measure().kinetic_energy, 2e-5 * dropped) << friction;
    EXPECT_LT(std::ranges::max(world.contacts(), {}, &LiveContact::depth).depth, 0.05 * 0.5) << friction;
  }
}

}  // namespace
}  // namespace carom::test
