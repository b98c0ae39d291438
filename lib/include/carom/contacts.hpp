#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "carom/ball_view.hpp"
#include "carom/pair.hpp"
#include "carom/search_options.hpp"
#include "carom/vec3.hpp"

namespace carom {

/// The geometry of a list of pairs, one row for each. Every number is finite.
struct Contacts {
  /// Of unit length, from ball `i` to ball `j`. For equal centers it is +x if `i` < `j`, and otherwise -x.
  std::vector<Vec3> normal{};
  /// The sum of the radii less the distance of the centers. Negative across a gap.
  std::vector<double> depth{};
  /// The middle of the overlap, or of the gap, on the line through the centers. For a ball wholly inside the
  /// other, that is its center. Swapping the two balls gives the same point.
  std::vector<Vec3> point{};

  std::size_t size() const { return depth.size(); }
};

/// Measures any pairs of rows, in any order, touching or not. Of `options`, only `threads` matters. Throws
/// Error for the first pair that names a missing row, one row twice, or a ball with a number out of range.
Contacts contacts_of(const BallView& balls, std::span<const Pair> pairs, const SearchOptions& options = {});

}  // namespace carom
