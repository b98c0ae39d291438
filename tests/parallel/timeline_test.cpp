#include "parallel/timeline.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <set>
#include <thread>

#include "parallel/projection.hpp"
#include "parallel/stage.hpp"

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

TEST(Timeline, CountsNoTimeWhileItsThreadIsOffTheCore) {
  Timeline timeline;
  Team().for_each(
      4, [](std::size_t, std::size_t) { std::this_thread::sleep_for(std::chrono::milliseconds(50)); });
  EXPECT_LT(timeline.stages().at(0).duration.on(1), 0.1);
}

TEST(Timeline, GivesATasksBytesToTheStageOfItsLoop) {
  Timeline timeline;
  for (int turn = 0; turn < 2; ++turn) {
    const Stage stage("loop");
    Team().for_each(10, [](std::size_t, std::size_t) {
      const Stage inner("task");
      note_traffic([] { return std::size_t{7}; });
    });
  }
  note_traffic([] { return std::size_t{1}; });
  const std::vector<StageCost> stages = timeline.stages();
  ASSERT_EQ(stages.size(), 2U);
  EXPECT_EQ(stages[0].bytes, 1U);
  EXPECT_EQ(stages[1].name, "loop");
  EXPECT_EQ(stages[1].bytes, 140U);
}

TEST(Projection, FollowsAmdahlsLawAndLetsBandwidthBoundEachStage) {
  const Projection projection{
      {{"serial", serial_tasks(1, 1)[0], 1}, {"parallel", schedule(serial_tasks(128, 0.5), 128), 0, 4000}}};
  EXPECT_NEAR(projection.serial_share(), 1.0 / 65, 1e-9);
  EXPECT_NEAR(projection.speedup(64), 65.0 / 2, 1e-3);
  EXPECT_NEAR(projection.bounded_speedup(64, 1000), 65.0 / 5, 1e-3);
  EXPECT_NEAR(projection.bounded_speedup(4, 1000), 65.0 / 17, 1e-3);
}

}  // namespace
}  // namespace carom::parallel
