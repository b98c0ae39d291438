#include <gtest/gtest.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <cfenv>
#include <filesystem>
#include <mutex>
#include <set>
#include <thread>

#include "guest/jobs.hpp"

namespace carom::test {
namespace {

constexpr int kCallers = 6;

TEST(Guest, WorksInsideTheHostsLoopsAndThreads) {
  const std::vector<std::uint64_t> expected(kCallers, digest_of_job(1));
  std::vector<std::uint64_t> from_tbb(kCallers), from_openmp(kCallers), from_threads(kCallers);
  tbb::task_arena(4).execute(
      [&] { tbb::parallel_for(0, kCallers, [&](int k) { from_tbb[k] = digest_of_job(k % 3); }); });
#pragma omp parallel for num_threads(3)
  for (int k = 0; k < kCallers; ++k) from_openmp[k] = digest_of_job(k % 3);
  {
    std::vector<std::jthread> threads(kCallers);
    for (int k = 0; k < kCallers; ++k)
      threads[k] = std::jthread([&, k] { from_threads[k] = digest_of_job(k % 3); });
  }
  EXPECT_EQ(from_tbb, expected);
  EXPECT_EQ(from_openmp, expected);
  EXPECT_EQ(from_threads, expected);
}

TEST(Guest, FinishesInsideALoopThatTheHostHasCancelled) {
  tbb::task_group_context context;
  std::uint64_t found = 0;
  const auto cancel_and_work = [&](int) {
    context.cancel_group_execution();
    found = digest_of_job();
  };
  tbb::parallel_for(0, 1, cancel_and_work, context);
  EXPECT_EQ(found, digest_of_job(1));
}

TEST(Guest, ObeysItsOwnLimitAndTheHostsArena) {
  const std::vector<Ray> rays(20'000, Ray{{0, 0, 0}, {1, 1, 1}});
  const auto threads_seen = [&](int limit) {
    const Octree tree(generate("uniform", 2000), {.threads = limit});
    std::mutex mutex;
    std::set<std::thread::id> seen;
    const auto note_thread = [&](std::size_t, Id) {
      const std::scoped_lock lock(mutex);
      seen.insert(std::this_thread::get_id());
      return true;
    };
    tree.first_hit(rays, note_thread);
    return seen;
  };
  const std::set caller{std::this_thread::get_id()};
  EXPECT_EQ(tbb::task_arena(8).execute([&] { return threads_seen(1); }), caller);
  EXPECT_LE(tbb::task_arena(8).execute([&] { return threads_seen(3); }).size(), 3U);
  EXPECT_EQ(tbb::task_arena(1).execute([&] { return threads_seen(0); }), caller);
}

TEST(Guest, IgnoresTheHostsRoundingAndLeavesItAsItWas) {
  const std::uint64_t expected = digest_of_job();
  std::fesetround(FE_UPWARD);
  std::feclearexcept(FE_ALL_EXCEPT);
  feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
  const std::uint64_t found = digest_of_job();
  EXPECT_THROW(World({.dt = -1}), Error);
  EXPECT_EQ(fedisableexcept(FE_ALL_EXCEPT), FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
  EXPECT_EQ(std::fetestexcept(FE_ALL_EXCEPT & ~FE_INEXACT), 0);
  EXPECT_EQ(std::fegetround(), FE_UPWARD);
  std::fesetround(FE_TONEAREST);
  EXPECT_EQ(found, expected);
}

TEST(Guest, PassesOnAnExceptionFromACallbackAndStaysUsable) {
  const Balls balls = generate("uniform", 20'000);
  Detector detector;
  EXPECT_THROW(detector.stream(balls, [](std::span<const Pair>) { throw std::range_error("mine"); }),
               std::range_error);
  EXPECT_EQ(digest(detector.pairs(balls)), digest(find_pairs(balls)));
  const Octree tree(balls);
  const std::vector<Ray> rays(999, Ray{{0, 0, 0}, {1, 1, 1}});
  EXPECT_THROW(tree.first_hit(rays, [](std::size_t, Id) -> bool { throw std::range_error("mine"); }),
               std::range_error);
  EXPECT_EQ(tree.first_hit(rays).back(), tree.first_hit(rays.back()));
}

}  // namespace
}  // namespace carom::test
