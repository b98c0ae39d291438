#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <string>

namespace carom::test {

/// Records the worst error of each quantity, for docs/reference/validation.md.
class RecordedErrors : public testing::Test {
 protected:
  /// `error` is relative.
  void expect_within(double tolerance, const std::string& quantity, double error) {
    EXPECT_LT(std::abs(error), tolerance) << quantity;
    RecordProperty(quantity, std::to_string(worst_[quantity] = std::max(worst_[quantity], std::abs(error))));
  }

 private:
  std::map<std::string, double> worst_;
};

}  // namespace carom::test
