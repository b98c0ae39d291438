#pragma once

#include <span>
#include <tuple>

#include "carom/answers.hpp"

namespace carom::query {

inline bool nearer(const NearBall& a, const NearBall& b) {
  return std::tie(a.distance, a.id) < std::tie(b.distance, b.id);
}

/// Sorts by nearer(). A few dozen take hardly a branch, where a comparison sort would mispredict for each.
void sort_by_distance(std::span<NearBall> balls);

}  // namespace carom::query
