#include <gtest/gtest.h>
#include <oneapi/tbb/global_control.h>

int main(int argc, char** argv) {
  // Without this, a test that asks for more threads than there are cores would not get them.
  const tbb::global_control threads(tbb::global_control::max_allowed_parallelism, 16);
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
