#include "dynamics/every_experiment.hpp"

#include <gtest/gtest.h>

#include "carom/world.hpp"

namespace carom::test {
namespace {

// This suite runs on every instruction set, so the golden digests hold those to the same bits.
TEST(EveryExperiment, HasTheSameBitsOverThreadsSkinsLooksAndRestores) {
  constexpr std::array<std::uint64_t, 4> kGolden{0x8ad52b7a636230b7, 0xcdb70cb5257cf44a, 0xcc6b74d3f438702a,
                                                 0x224294f799209828};
  for (std::size_t k = 0; k < kGolden.size(); ++k) {
    WorldOptions options = every_experiment()[k];
    const auto end_of = [&](std::optional<double> skin, int threads, std::uint64_t stride) {
      std::tie(options.skin, options.threads) = std::pair(skin, threads);
      World world(options);
      while (world.stage() < options.stages.size()) {
        world.run_stage(stride);
        if (threads == 2) world.measure();
        if (threads != 3) continue;
        World other(options);
        other.restore(world.state());
        world = std::move(other);
      }
      EXPECT_EQ(world.steps(), 240U);
      return std::tuple(world.digest(), world.measure().stress, world.wall_poses(), world.options().domain,
                        measurements_of(world));
    };
    const auto expected = end_of(0, 1, 1000);
    EXPECT_EQ(std::get<0>(expected), kGolden[k]);
    EXPECT_EQ(end_of({}, 3, 23), expected) << k;
    EXPECT_EQ(end_of(0.7, 2, 17), expected) << k;
  }
}

}  // namespace
}  // namespace carom::test
