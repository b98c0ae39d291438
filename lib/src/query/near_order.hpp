#pragma once

#include <span>

#include "carom/results/answers.hpp"

namespace carom::query {

/// Sorts by distance and then id, keeps each id once, and returns how many are left. With `has_images` an id
/// may have several distances, and keeps the least. A few dozen take hardly a branch, where a comparison sort
/// would mispredict one for each.
std::size_t sort_nearest_first(std::span<NearBall> balls, bool has_images);

}  // namespace carom::query
