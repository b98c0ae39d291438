#include "parallel/team.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <latch>
#include <set>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

namespace carom::parallel {
namespace {

TEST(Team, RunsEachIndexOnce) {
  for (const int threads : {0, 1, 3, 16}) {
    std::vector<std::atomic<int>> visits(1001);
    const Team team(threads);
    team.for_each(visits.size(), [&](std::size_t task, std::size_t) { ++visits[task]; });
    team.for_each_block(visits.size(), 7, [&](std::size_t begin, std::size_t end, std::size_t) {
      for (std::size_t k = begin; k < end; ++k) ++visits[k];
    });
    for (const auto& count : visits) EXPECT_EQ(count, 2);
  }
}

TEST(Team, HasAsManyRealThreadsAsAskedFor) {
  for (const int threads : {2, 3, 7, 16}) {
    std::latch all_present(threads);
    std::vector<std::thread::id> ids(threads);
    Team(threads).for_each(ids.size(), [&](std::size_t, std::size_t worker) {
      ids[worker] = std::this_thread::get_id();
      all_present.arrive_and_wait();
    });
    EXPECT_EQ(std::set(ids.begin(), ids.end()).size(), ids.size());
  }
}

TEST(Team, RethrowsTheFailureOfTheLowestTask) {
  const Team team(7);
  for (int repeat = 0; repeat < 50; ++repeat) {
    try {
      team.for_each_block(1000, 1, [](std::size_t task, std::size_t, std::size_t) {
        if (task >= 130) throw std::runtime_error(std::to_string(task));
      });
      FAIL();
    } catch (const std::runtime_error& error) {
      EXPECT_STREQ(error.what(), "130");
    }
  }
}

}  // namespace
}  // namespace carom::parallel
