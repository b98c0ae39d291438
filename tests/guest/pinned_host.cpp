// Run with OMP_PROC_BIND, which binds the main thread to one core before main() begins.
#include <gtest/gtest.h>
#include <sched.h>

#include <atomic>
#include <chrono>
#include <thread>

#include "carom/carom.hpp"

// From omp.h, which only the compiler that runs the test has.
extern "C" int omp_get_num_places();

namespace carom::test {
namespace {

int cpus_of_this_thread() {
  cpu_set_t mask{};
  sched_getaffinity(0, sizeof mask, &mask);
  return CPU_COUNT(&mask);
}

TEST(PinnedHost, GetsItsThreadsOnOtherCoresAndStaysPinned) {
  if (omp_get_num_places() < 2) GTEST_SKIP() << "there is only one place";
#pragma omp parallel
  {
    EXPECT_EQ(cpus_of_this_thread(), 1);
  }
  for (const int threads : {2, 0}) {
    World world({.threads = threads});
    world.add(generate("uniform", 10'000));
    std::atomic<int> most_cpus = 1;
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(20);
    world.set_coupling([&](const WorldView&, std::span<Load>) {
      if (cpus_of_this_thread() > 1) most_cpus = cpus_of_this_thread();
      while (most_cpus == 1 && std::chrono::steady_clock::now() < deadline) std::this_thread::yield();
    });
    world.step();
    EXPECT_GE(world.stats().threads, 2);
    EXPECT_EQ(most_cpus, omp_get_num_places());
    EXPECT_EQ(cpus_of_this_thread(), 1);
  }
}

}  // namespace
}  // namespace carom::test
