#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <span>
#include <vector>

#include "carom/vec3.hpp"
#include "hash/shape.hpp"

namespace carom::hash {

/// How many members go through the binning at a time: few enough that all their columns stay in L1.
inline constexpr std::size_t kBlockSize = 128;

/// Members in double precision and in columns. Sizes are outer ones: the contact rule accepts no two
/// members whose shapes here are apart.
template <Shape S>
struct Block {
  alignas(64) std::array<std::array<double, kBlockSize>, kFields<S>> fields;
  std::array<Member, kBlockSize> members;
  std::size_t size = 0;

  Vec3 center(std::size_t k) const { return {fields[0][k], fields[1][k], fields[2][k]}; }
};

/// Pairs of members, in two lists of one length.
struct Candidates {
  std::span<const Member> i;
  std::span<const Member> j;
};

/// The hash's only view of the caller's arrays and of the contact rule.
template <Shape S>
class Source {
 public:
  virtual ~Source() = default;

  /// Fills `block` from members [begin, end), and flags those that it pads by more than `negligible_blur` on
  /// an axis. If they are plain rows, adds their periodic images to `images`. Throws Error for the first row
  /// out of range in the whole input, if one of these is.
  virtual void load(const Members& members, std::size_t begin, std::size_t end, Vec3 negligible_blur,
                    Block<S>& block, std::vector<Member>& images) const = 0;

  /// Writes out those of `candidates` that the contact rule accepts, and returns how many.
  virtual std::size_t accept(const Candidates& candidates, Pair* accepted) const = 0;

  /// Whether any member so far has been flagged kPoint.
  virtual bool has_points() const { return has_points_.load(std::memory_order_relaxed); }

 protected:
  void flag_point(Member& member) const {
    member.flags |= kPoint;
    if (!has_points()) has_points_ = true;
  }

 private:
  mutable std::atomic<bool> has_points_ = false;
};

}  // namespace carom::hash
