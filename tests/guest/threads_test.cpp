#include <gtest/gtest.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <atomic>
#include <cfenv>
#include <filesystem>
#include <latch>
#include <mutex>
#include <set>
#include <sstream>
#include <thread>

#include "guest/jobs.hpp"
#include "parallel/team.hpp"
#include "parallel/tracer.hpp"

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

TEST(Guest, StaysInTheHostsArenaWithALimitOfItsOwn) {
  // No machine's default arena has this size.
  constexpr int kHostsThreads = 13;
  const Octree tree(generate("uniform", 2000), {.threads = 3});
  std::atomic<int> calls = 0;
  std::atomic<int> elsewhere = 0;
  tbb::task_arena(kHostsThreads).execute([&] {
    tree.first_hit(std::vector<Ray>(5000, Ray{{0, 0, 0}, {1, 1, 1}}), [&](std::size_t, Id) {
      ++calls;
      elsewhere += tbb::this_task_arena::max_concurrency() == kHostsThreads ? 0 : 1;
      return true;
    });
  });
  EXPECT_GE(calls, 5000);
  EXPECT_EQ(elsewhere, 0);
}

TEST(Guest, TellsHowManyThreadsAWorldHasUsed) {
  for (const int threads : {1, 3}) {
    World world({.threads = threads});
    world.add(generate("uniform", 30'000));
    std::latch all_present(threads);
    std::atomic<int> calls = 0;
    world.set_coupling([&](const WorldView&, std::span<Load>) {
      if (++calls <= threads) all_present.arrive_and_wait();
    });
    world.step(2);
    const WorldStats& stats = world.stats();
    EXPECT_EQ(stats.threads, threads);
    EXPECT_GE(stats.busy_seconds, stats.serial_seconds);
    EXPECT_EQ(stats.idle_seconds > 1e-9, threads > 1);
    EXPECT_LE(threads * (stats.integrate_seconds + stats.search_seconds + stats.contact_seconds +
                         stats.other_seconds),
              stats.busy_seconds + stats.idle_seconds);
  }
}

TEST(Guest, TracesOnlyWhileATraceLivesAndOneAtATime) {
  const Balls balls = generate("uniform", 5000);
  const auto text_of = [](const Trace& trace) {
    std::ostringstream text;
    trace.write(text);
    return text.str();
  };
  std::optional<Trace> trace(std::in_place);
  EXPECT_THROW(Trace(), Error);
  find_pairs(balls);
  EXPECT_NE(text_of(*trace).find(R"("name":"reduce","cat":"task")"), std::string::npos);
  trace.reset();
  find_pairs(balls);
  EXPECT_EQ(text_of(Trace()).find("reduce"), std::string::npos);
}

TEST(Guest, StopsTracingAtItsLimit) {
  const Trace trace;
  parallel::Team(2).for_each(parallel::Tracer::kMostEvents / 2, [](std::size_t, std::size_t) {});
  EXPECT_FALSE(trace.is_full());
  parallel::Team(2).for_each(parallel::Tracer::kMostEvents, [](std::size_t, std::size_t) {});
  EXPECT_TRUE(trace.is_full());
}

}  // namespace
}  // namespace carom::test
