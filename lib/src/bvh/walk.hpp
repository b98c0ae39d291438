#pragma once

#include <span>

#include "bvh/hierarchy.hpp"
#include "carom/pair.hpp"
#include "carom/results/answers.hpp"
#include "parallel/function_ref.hpp"
#include "query/flight.hpp"

// The three ways through a hierarchy. Each is only a filter: it hands on every shape whose score may be no
// worse than the worst that counts, once, and a few others.
namespace carom::bvh {

/// Takes some slots, and returns the worst score that counts from then on.
using Receiver = parallel::FunctionRef<double(std::span<const Slot>)>;

inline constexpr std::size_t kMostInBunch = 64;

struct Walk {
  const Hierarchy& hierarchy;
  /// By slot. Each is null for other shapes.
  const Sphere* balls;
  const Triangle* triangles;
  /// By slot. Only prefetched.
  const Row* rows;
  /// How far a shape may be from where the tree has it.
  double blur;
  double worst_score;
  /// Slots are handed on as soon as there are so many. From 1 to kMostInBunch.
  std::size_t bunch;
  Receiver receive;
};

/// Scores are distances from the box. In no order.
void walk_around(const Walk& walk, const Box& core);
/// Scores are distances from the point. The nearest come first, roughly. A bunch is as many as are
/// wanted, unless that is more than kMostInBunch.
void walk_outward(const Walk& walk, Vec3 point, DistanceTo to);
/// Scores are times. The earliest come first, roughly.
void walk_along(const Walk& walk, const Flight& flight);

}  // namespace carom::bvh
