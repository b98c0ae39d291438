#pragma once

#include <cstdint>

namespace carom::benchmarks {

inline constexpr std::int64_t kFewBalls = 10'000;
inline constexpr std::int64_t kManyBalls = 1'000'000;

/// pairs/SCENE/METHOD: a warm Detector, from the caller's arrays to the sorted list.
void register_detection();

/// boxes/SHAPE: a million boxes, in turns with the balls of `uniform`.
void register_boxes();

/// versus_nanoflann/SCENE: the hash and nanoflann in turns. A run throws if their pairs differ.
void register_versus_nanoflann();

}  // namespace carom::benchmarks
