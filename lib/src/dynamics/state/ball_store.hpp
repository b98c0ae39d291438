#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "carom/balls.hpp"
#include "carom/shapes.hpp"
#include "geometry/shape_math.hpp"
#include "parallel/buffer.hpp"
#include "parallel/team.hpp"

namespace carom::dynamics {

/// A ball's place in a world's memory. No result may depend on it.
using Slot = std::uint32_t;

/// Balls in one block of a parallel loop: some microseconds of work, on data that fits the L2 cache.
inline constexpr std::size_t kBallGrain = 1024;

/// With a Sphere, all that a contact reads of a ball. It fills one cache line, and loads as two rows of four.
struct Motion {
  Vec3 velocity;
  std::uint32_t material;
  std::uint32_t frozen;  ///< 0 or 1.
  Vec3 spin;
  double mass;
};

/// A world's balls, by slot.
struct BallStore {
  parallel::Buffer<Sphere> sphere;
  parallel::Buffer<Motion> motion;
  parallel::Buffer<Id> id;
  parallel::Buffer<std::uint32_t> type;
  /// Empty until some ball has one.
  parallel::Buffer<Vec3> external_force;

  /// How many slots at the end hold copies of other processes' balls. Only searches and contacts see them.
  std::size_t ghosts = 0;

  std::size_t size() const { return id.size() - ghosts; }
  std::span<const Sphere> own_spheres() const { return {sphere.data(), size()}; }
  void drop_ghosts() { resize(size()); }

  /// Makes a ball vanish without disturbing the other slots: it touches nothing, and does not move.
  void vacate(Slot slot) {
    sphere[slot].radius = std::numeric_limits<double>::quiet_NaN();
    motion[slot] = {.velocity = {}, .material = 0, .frozen = 1, .spin = {}, .mass = 0};
  }
  bool is_vacant(std::size_t slot) const { return !is_present(sphere[slot]); }

  /// With the ghosts.
  BallView view() const { return view_of(sphere); }
  /// Without the vacant ones.
  std::vector<Slot> slots_by_id(const parallel::Team& team) const;

  /// Keeps the balls that there were, but for ghosts; new slots are unspecified, and have no external force.
  /// Changes nothing if memory runs out.
  void resize(std::size_t size);

  /// Becomes the balls of `source` that are in `slots`, in that order.
  void gather(const BallStore& source, std::span<const Slot> slots, const parallel::Team& team);

  /// The balls in `slots`, in that order, with every column filled.
  Balls copy(std::span<const Slot> slots, const parallel::Team& team) const;
};

}  // namespace carom::dynamics
