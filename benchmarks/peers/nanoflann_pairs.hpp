#pragma once

#include <array>
#include <span>
#include <vector>

#include "carom/pair.hpp"
#include "point_sets.hpp"

namespace carom::benchmarks {

/// x, y, z and radius. A tree visits balls at random, so it is quickest with each in one cache line.
using BallRecord = std::array<double, 4>;

/// The pairs that touch, with i < j but in no order, from a k-d tree that all threads query.
std::vector<Pair> nanoflann_pairs(std::span<const BallRecord> balls);

/// Fills a kept vector for each point with the others that are nearer than `radius`, in no order.
void nanoflann_rows(std::span<const Point> points, float radius, std::vector<std::vector<Row>>& rows);

}  // namespace carom::benchmarks
