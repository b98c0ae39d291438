#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "carom/ball_view.hpp"
#include "carom/export.h"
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
  /// other, that is its center. It lies beside ball `i`, so swapping the two balls gives the same point or,
  /// in a periodic domain, its image.
  std::vector<Vec3> point{};
  /// The edges of a periodic domain to add to the center of `j` to bring it beside `i`.
  std::vector<Image> image{};

  std::size_t size() const { return depth.size(); }
};

/// Measures any pairs of rows, in any order, touching or not. Of `options`, `domain` and `threads` matter.
/// Throws Error for the first pair that names a missing row, one row twice, or a ball with a number out of
/// range.
CAROM_API Contacts contacts_of(const BallView& balls, std::span<const Pair> pairs,
                               const SearchOptions& options = {});

/// The same for pairs between two sets. For equal centers the normal is +x.
CAROM_API Contacts contacts_between(const BallView& first, const BallView& second,
                                    std::span<const Pair> pairs, const SearchOptions& options = {});

}  // namespace carom
