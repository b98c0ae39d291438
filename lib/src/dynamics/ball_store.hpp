#pragma once

#include <cstdint>
#include <span>

#include "carom/balls.hpp"
#include "parallel/buffer.hpp"
#include "parallel/team.hpp"

namespace carom::dynamics {

/// A ball's place in a world's memory. No result may depend on it.
using Slot = std::uint32_t;

/// Balls in one block of a parallel loop: some microseconds of work, on data that fits the L2 cache.
inline constexpr std::size_t kBallGrain = 1024;

/// All that a test for contact reads, in half a cache line.
struct Sphere {
  Vec3 center;
  double radius;
};

/// A world's balls, by slot.
struct BallStore {
  parallel::Buffer<Sphere> sphere;
  parallel::Buffer<Vec3> velocity;
  parallel::Buffer<Vec3> spin;
  parallel::Buffer<double> mass;
  parallel::Buffer<Id> id;
  parallel::Buffer<std::uint32_t> type;
  parallel::Buffer<bool> frozen;

  std::size_t size() const { return id.size(); }
  BallView view() const;

  /// Keeps the balls that there were; new slots are unspecified. Changes nothing if memory runs out.
  void resize(std::size_t size);

  /// Becomes the balls of `source` that are in `slots`, in that order.
  void gather(const BallStore& source, std::span<const Slot> slots, const parallel::Team& team);

  /// The balls in `slots`, in that order, with every column filled.
  Balls copy(std::span<const Slot> slots, const parallel::Team& team) const;
};

}  // namespace carom::dynamics
