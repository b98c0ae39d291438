#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

#include "carom/balls.hpp"
#include "carom/shapes.hpp"
#include "carom/vec3.hpp"

namespace carom {

namespace detail {
/// With a Sphere, all that a contact reads of a ball. It fills one cache line, and loads as two rows of four.
struct Motion {
  Vec3 velocity;
  std::uint32_t material;
  std::uint32_t frozen;  ///< 0 or 1.
  Vec3 spin;
  double mass;
};

/// A ball's part in a clump. All zero for one that is alone.
struct Member {
  std::uint64_t clump;
  /// Among the balls of its clump, and how many those are.
  std::uint32_t place, count;
  /// Its own. Its Motion has that of the whole clump, which is what a contact feels.
  double mass;
  /// From the clump's center, along the principal axes.
  Vec3 offset;
};

struct WorldColumns {
  const Sphere* sphere = nullptr;
  const Motion* motion = nullptr;
  const Id* id = nullptr;
  const std::uint32_t* type = nullptr;
  /// Where each row is in those, or null if they have no gaps.
  const std::uint32_t* places = nullptr;
  /// Null without clumps.
  const Member* member = nullptr;
};
}  // namespace detail

/// Balls in a world's own memory, borrowed and not copied. Their order is that of the memory, which changes
/// as they move and is not reproducible, so know them by id(). Any number of threads may read one view.
class WorldView {
 public:
  WorldView() = default;
  WorldView(const detail::WorldColumns& columns, std::size_t size, double time)
      : columns_(columns), size_(size), time_(time) {}

  std::size_t size() const { return size_; }
  /// When the balls are at these centers.
  double time() const { return time_; }

  Id id(std::size_t row) const { return columns_.id[place(row)]; }
  const Vec3& center(std::size_t row) const { return columns_.sphere[place(row)].center; }
  double radius(std::size_t row) const { return columns_.sphere[place(row)].radius; }
  const Vec3& velocity(std::size_t row) const { return columns_.motion[place(row)].velocity; }
  const Vec3& spin(std::size_t row) const { return columns_.motion[place(row)].spin; }
  double mass(std::size_t row) const {
    return clump(row) != 0 ? columns_.member[place(row)].mass : columns_.motion[place(row)].mass;
  }
  std::uint64_t clump(std::size_t row) const {
    return columns_.member != nullptr ? columns_.member[place(row)].clump : 0;
  }
  std::uint32_t type(std::size_t row) const { return columns_.type[place(row)]; }
  bool is_frozen(std::size_t row) const { return columns_.motion[place(row)].frozen != 0; }

 private:
  std::size_t place(std::size_t row) const { return columns_.places != nullptr ? columns_.places[row] : row; }

  detail::WorldColumns columns_;
  std::size_t size_ = 0;
  double time_ = 0;
};

/// What acts on one ball: a force on its center, and a torque about it.
struct Load {
  Vec3 force{};
  Vec3 torque{};
};

/// A host's forces. It gets a block of balls, and sets the load on each row, which starts as zero.
using Coupling = std::function<void(const WorldView& block, std::span<Load> loads)>;

}  // namespace carom
