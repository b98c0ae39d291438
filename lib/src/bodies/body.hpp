#pragma once

#include <optional>
#include <vector>

#include "carom/bodies.hpp"
#include "geometry/frame.hpp"

namespace carom::bodies {

/// Where a body's parts are. Every box leaves room for the margin and for the rounding of the exact tests.
struct Placement {
  Pose pose;
  Frame frame;
  std::vector<Box> part_bounds;
  Box hull;

  /// Throws Error for a pose out of range, or one that puts a part out of range.
  static Placement of(std::span<const Part> parts, const Pose& pose, double margin);
};

struct Body {
  Id id = 0;
  std::vector<Part> parts;
  Placement placement;
};

/// Throws Error if there are none, or for the first with a number out of range.
void check_parts(std::span<const Part> parts);

/// The exact tests, which look at no hull. Rounding makes the order of `a` and `b` matter.
bool parts_touch(const SearchOptions& options, const Body& a, std::size_t a_part, const Body& b,
                 std::size_t b_part);
std::optional<PartHit> hit_part(const Sweep& sweep, const Body& body, std::size_t part);

}  // namespace carom::bodies
