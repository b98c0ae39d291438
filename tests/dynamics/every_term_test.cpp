#include "dynamics/every_term.hpp"

#include <gtest/gtest.h>

namespace carom::test {
namespace {

// This suite runs on every instruction set, so the golden digests hold those to the same bits.
TEST(EveryTerm, HasTheSameBitsOverThreadsSkinsLooksAndARestore) {
  constexpr std::array<std::uint64_t, 4> kGolden{6933929656544315146U, 15501485127087738897U,
                                                 12006703188533522314U, 17829119569646426731U};
  for (std::size_t k = 0; k < kGolden.size(); ++k) {
    WorldOptions options = every_term()[k];
    options.record_events = true;
    const auto end_of = [&](std::optional<double> skin, int threads, bool is_restored) {
      std::tie(options.skin, options.threads) = std::pair(skin, threads);
      World world = world_of(crowd_for_terms(), options);
      world.step(40);
      if (threads == 2) world.measure();
      if (is_restored) {
        World other(options);
        other.restore(world.state());
        world = std::move(other);
      }
      world.step(60);
      return std::tuple(world.digest(), world.measure().elastic_energy, world.bond_count(),
                        world.take_breaks(), world.take_events().size());
    };
    const auto expected = end_of(0, 1, false);
    EXPECT_EQ(std::get<0>(expected), kGolden[k]);
    EXPECT_EQ(std::get<3>(expected).size() > 100, !options.bonds.empty());
    EXPECT_EQ(end_of({}, 3, true), expected) << k;
    EXPECT_EQ(end_of(0.7, 2, false), expected) << k;
  }
}

}  // namespace
}  // namespace carom::test
