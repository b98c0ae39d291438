#include "parallel/buffer.hpp"

#include <gtest/gtest.h>

#include <utility>

namespace carom::test {
namespace {

TEST(Buffer, IsEmptyAndUsableAfterAMove) {
  parallel::Buffer<int> first;
  first.assign(100, 7);
  const parallel::Buffer<int> second = std::move(first);
  first.push_back(8);  // NOLINT(bugprone-use-after-move,clang-analyzer-cplusplus.Move): that is the test.
  EXPECT_EQ(first.size(), 1U);
  EXPECT_EQ(second[99], 7);
}

}  // namespace
}  // namespace carom::test
