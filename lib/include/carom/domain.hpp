#pragma once

#include <array>
#include <cstdint>

#include "carom/pose.hpp"
#include "carom/vec3.hpp"

namespace carom {

/// Open space, or a cell that repeats along any of its edges. As in LAMMPS, the edges are
/// a = (period.x, 0, 0), b = (xy, period.y, 0) and c = (xz, yz, period.z), and then turned by `rotation`.
struct Domain {
  /// 0 leaves an axis open, and the tilts of its edge are then ignored.
  Vec3 period{};
  /// The cell's first corner. Pairs do not depend on it; walls and regions see balls inside this cell.
  Vec3 origin{};
  double xy = 0;
  double xz = 0;
  double yz = 0;
  /// Turns the edges, for a cell that lies otherwise among the balls. `origin` is not turned.
  Quaternion rotation{};

  friend constexpr bool operator==(const Domain&, const Domain&) = default;
};

/// A periodic cell by its edges, which may be any vectors that do not lie in one plane. An edge of zero
/// leaves that direction open.
struct Cell {
  Vec3 a{};
  Vec3 b{};
  Vec3 c{};

  friend constexpr bool operator==(const Cell&, const Cell&) = default;
};

/// The plane through the origin that all centers stay in, if there is one.
enum class Flat : unsigned char { none, xy, xz, yz };

/// A whole number of each of a domain's edges a, b and c.
using Image = std::array<std::int64_t, 3>;

}  // namespace carom
