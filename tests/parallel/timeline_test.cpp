#include "parallel/timeline.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <set>
#include <thread>

namespace carom::parallel {
namespace {

std::vector<Duration> serial_tasks(std::size_t count, double seconds) {
  std::vector<Duration> tasks(count);
  for (Duration& task : tasks) task.add_serial(seconds);
  return tasks;
}

TEST(Schedule, RunsEqualTasksInWaves) {
  const Duration loop = schedule(serial_tasks(100, 1), 128);
  for (std::size_t k = 0; k < Duration::kCores.size(); ++k) {
    EXPECT_NEAR(loop.seconds[k], std::ceil(100.0 / Duration::kCores[k]), 1e-4);
  }
}

TEST(Schedule, ObeysTheOrderAndTheNumberOfWorkers) {
  std::vector<Duration> tasks = serial_tasks(9, 1);
  tasks.back().add_serial(4);
  EXPECT_NEAR(schedule(tasks, 128).seconds[1], 7, 1e-4);
  EXPECT_NEAR(schedule(tasks, 2).seconds.back(), 9, 1e-4);
}

TEST(Schedule, NestedLoopsCannotUseMoreCoresThanThereAre) {
  const std::vector<Duration> tasks(4, schedule(serial_tasks(4, 1), 4));
  EXPECT_NEAR(schedule(tasks, 4).seconds[1], 4, 1e-4);
  EXPECT_NEAR(schedule(tasks, 4).seconds[3], 1, 1e-4);
}

TEST(Timeline, RunsEveryWorkerOnThisThread) {
  std::set<std::size_t> workers;
  std::set<std::thread::id> threads;
  const Timeline timeline;
  Team().for_each_block(1000, 1, [&](std::size_t, std::size_t, std::size_t worker) {
    workers.insert(worker);
    threads.insert(std::this_thread::get_id());
  });
  EXPECT_EQ(workers.size(), Timeline::kWorkers);
  EXPECT_EQ(threads, std::set{std::this_thread::get_id()});
}

}  // namespace
}  // namespace carom::parallel
