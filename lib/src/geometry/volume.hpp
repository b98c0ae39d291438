#pragma once

#include <numbers>

namespace carom {

inline double ball_volume(double radius) {
  return (4.0 / 3.0 * std::numbers::pi) * (radius * radius * radius);
}

}  // namespace carom
