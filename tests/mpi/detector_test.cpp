#include "carom/mpi/detector.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "carom/generate.hpp"
#include "error_message.hpp"
#include "generate/sets.hpp"
#include "mpi/here.hpp"
#include "numeric/random.hpp"

namespace carom::test {
namespace {

void expect_pairs_of_brute_force(Balls all, SearchOptions options) {
  for (std::size_t row = 0; row < all.size(); ++row) {
    all.id.push_back(mix(row + 77));
    all.type.push_back(row % 7 == 0 ? 1 : 3);
  }
  const auto grouped = [](const Balls& balls) { return BallView(balls).with({balls.type, {}}); };
  options.threads = 1;
  mpi::Detector detector(MPI_COMM_WORLD, options);
  options.method = Method::brute;
  const std::vector<Pair> pairs = find_pairs(grouped(all), options);
  std::vector<IdPair> expected;
  for (const auto [i, j] : pairs) {
    const auto [lower, higher] = std::minmax(all.id[i], all.id[j]);
    if (is_here(lower)) expected.push_back({lower, higher});
  }
  std::ranges::sort(expected);
  const Balls own = those_here(all);
  EXPECT_TRUE(std::ranges::equal(detector.pairs(grouped(own), own.id), expected));
  EXPECT_EQ(detector.count(grouped(own)), pairs.size());
}

TEST(MpiDetector, GivesEachPairOfEveryKindOfSceneOnceAtItsLowerId) {
  for (const GeneratedSet& kind : generated_sets()) {
    SCOPED_TRACE(kind.name);
    expect_pairs_of_brute_force(generate(kind.name, 900), {});
  }
}

TEST(MpiDetector, WorksWithGiantsThinPartsAndTiltedPeriods) {
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    Random random(9, seed);
    Balls balls;
    const double spread = seed % 4 == 0 ? 0.3 : 40;
    for (std::uint64_t row = 0, count = seed < 8 ? seed : 400; row < count; ++row) {
      for (auto* column : {&balls.x, &balls.y, &balls.z}) column->push_back(random.uniform(-spread, spread));
      balls.radius.push_back(row < seed % 3 ? 1.9 : random.uniform(0, 0.5));
    }
    const Domain domain{{12, seed % 2 == 0 ? 12.0 : 0.0, 12}, {5, 0, 0}, random.uniform(-3, 3), 2};
    SCOPED_TRACE(seed);
    expect_pairs_of_brute_force(balls, {.strict = seed % 5 == 0, .margin = 0.1, .domain = domain});
  }
}

TEST(MpiDetector, HonorsMasksFromAnyRank) {
  const std::vector<double> x{0.1 * this_rank()};
  const std::vector<std::uint32_t> mask{this_rank() == 0 ? 0 : ~0U};
  const auto others = static_cast<std::uint64_t>(rank_count() - 1);
  EXPECT_EQ(mpi::Detector(MPI_COMM_WORLD).count(BallView(x, 0.0, 0.0, 9.0).with({{}, mask})),
            others * (others - 1) / 2);
}

TEST(MpiDetector, SharesOutClustersEvenlyAndLeavesTheHostsMessagesAlone) {
  int mail = 0;
  MPI_Request waiting = MPI_REQUEST_NULL;
  MPI_Irecv(&mail, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &waiting);
  const Balls own = mpi::generate(MPI_COMM_WORLD, "clusters", 60'000);
  mpi::Detector detector(MPI_COMM_WORLD, {.threads = 1});
  EXPECT_EQ(detector.count(own), find_pairs(generate("clusters", 60'000)).size());
  EXPECT_LT(static_cast<double>(detector.rank_stats().balls), 1.1 * 60'000 / rank_count());
  const int letter = 42;
  MPI_Send(&letter, 1, MPI_INT, this_rank(), 0, MPI_COMM_WORLD);
  MPI_Wait(&waiting, MPI_STATUS_IGNORE);
  EXPECT_EQ(mail, letter);
}

TEST(MpiDetector, ThrowsOneRanksBadInputOnAllAndStaysUsable) {
  const std::vector<double> radius{this_rank() == rank_count() - 1 ? -1.0 : 1.0};
  mpi::Detector detector(MPI_COMM_WORLD);
  const std::string rank = rank_count() > 1 ? "rank " + std::to_string(rank_count() - 1) + ": " : "";
  EXPECT_TRUE(error_message([&] {
                detector.count({0.0, 0.0, 0.0, radius});
              }).starts_with(rank + "ball 0: radius is -1"));
  EXPECT_EQ(2 * detector.count({radius, 0.0, 0.0, 1.0}),
            static_cast<std::uint64_t>(rank_count() * (rank_count() - 1)));
}

}  // namespace
}  // namespace carom::test
