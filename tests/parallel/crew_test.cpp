#include <gtest/gtest.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <latch>
#include <set>
#include <thread>

#include "parallel/meter.hpp"
#include "parallel/pool.hpp"
#include "parallel/stage.hpp"
#include "parallel/team.hpp"

namespace carom::parallel {
namespace {

TEST(Crew, KeepsNestedLoopsToItsNumberInAWiderArena) {
  for (const std::size_t outer_tasks : {1, 2, 20}) {
    std::atomic<int> at_work = 0;
    std::atomic<bool> has_too_many = false;
    std::atomic<std::size_t> done = 0;
    const Team team(3);
    const auto task = [&](std::size_t, std::size_t) {
      if (++at_work > 3) has_too_many = true;
      std::this_thread::sleep_for(std::chrono::microseconds(200));
      --at_work;
      ++done;
    };
    tbb::task_arena(11).execute([&] {
      team.for_each(outer_tasks, [&](std::size_t, std::size_t) { team.nested().for_each(30, task); });
    });
    EXPECT_FALSE(has_too_many);
    EXPECT_EQ(done, 30 * outer_tasks);
  }
}

/// What perf would follow, for so many links.
[[gnu::noinline]] bool has_frame_above(const void* wanted) {
  const void* frame = __builtin_frame_address(0);
  for (int link = 0; link < 64 && frame != nullptr && frame != wanted; ++link)
    frame = *static_cast<void* const*>(frame);
  return frame == wanted;
}

TEST(Crew, LeadsEachWorkersFramesToTheCaller) {
  constexpr int kThreads = 5;
  const void* const caller = __builtin_frame_address(0);
  std::latch all_present(kThreads);
  std::atomic<int> led = 0;
  Team(kThreads).for_each(kThreads, [&](std::size_t, std::size_t) {
    all_present.arrive_and_wait();
    led += has_frame_above(caller) ? 1 : 0;
  });
  EXPECT_EQ(led, kThreads);
}

TEST(Meter, CountsTheThreadsThatWorkAtOnceAlsoForTheMeterAroundIt) {
  ThreadStats outer;
  ThreadStats inner;
  ThreadStats serial;
  {
    const Meter around(outer);
    {
      const Meter meter(inner);
      std::latch all_present(4);
      Team(7).for_each(4, [&](std::size_t, std::size_t) { all_present.arrive_and_wait(); });
    }
    const Meter meter(serial);
    Team(1).for_each(4, [](std::size_t, std::size_t) {});
  }
  EXPECT_EQ(inner.threads, 4);
  EXPECT_EQ(outer.threads, 4);
  EXPECT_GT(inner.busy_seconds, inner.serial_seconds);
  EXPECT_GT(inner.idle_seconds, 0);
  EXPECT_EQ(serial.threads, 1);
  EXPECT_EQ(serial.busy_seconds, serial.serial_seconds);
  EXPECT_EQ(serial.idle_seconds, 0);
}

TEST(Stage, SharesItsTimeWithThoseInsideItAndNamesItsWorkers) {
  double outer = 0;
  double inner = 0;
  const Stopwatch stopwatch;
  {
    const Stage around("outer", &outer);
    const Stage stage("inner", &inner);
    Team(3).for_each(9, [](std::size_t, std::size_t) {
      EXPECT_STREQ(context.stage_name, "inner");
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    });
  }
  EXPECT_LE(outer + inner, stopwatch.seconds());
  EXPECT_GE(inner, 3e-3);
  EXPECT_STREQ(context.stage_name, "other");
}

TEST(Pool, GivesEachWorkerBackWhatItHad) {
  const Team team(4);
  Pool<std::set<std::size_t>> pool;
  pool.make_room(team);
  for (int loop = 0; loop < 20; ++loop) {
    std::latch all_present(4);
    team.for_each(4, [&](std::size_t, std::size_t worker) {
      pool.borrow()->insert(worker);
      all_present.arrive_and_wait();
    });
  }
  std::size_t objects = 0;
  pool.for_each([&](const std::set<std::size_t>& users) {
    ++objects;
    EXPECT_EQ(users.size(), 1U);
  });
  EXPECT_EQ(objects, 4U);
}

}  // namespace
}  // namespace carom::parallel
