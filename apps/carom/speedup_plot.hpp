#pragma once

#include <string>
#include <vector>

#include "parallel/projection.hpp"

namespace carom::command {

struct SpeedupCurve {
  const char* label;
  const char* color;
  bool dashed;
  std::vector<parallel::ProjectedSpeedup> points;
};

/// An SVG picture of speed-up against cores, on logarithmic axes, beside the ideal.
std::string speedup_plot(const std::vector<SpeedupCurve>& curves);

}  // namespace carom::command
