#include "parallel/key_sort.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>

namespace carom::test {
namespace {

// A caller may note each key as it works it out.
TEST(KeySort, NeverAsksTwoTasksForOneKey) {
  constexpr std::size_t kCount = 100'000;
  std::atomic<std::size_t> asked = 0;
  parallel::KeySort sorter;
  const auto order =
      sorter.order(kCount, [&](std::size_t k) { return ++asked, kCount - k; }, parallel::Team(4));
  EXPECT_TRUE(std::ranges::is_sorted(order, std::greater()));
  EXPECT_LE(asked, kCount + 1);
}

}  // namespace
}  // namespace carom::test
