#include "geometry/lattice.hpp"

#include <algorithm>
#include <string>

#include "carom/error.hpp"
#include "geometry/limits.hpp"

namespace carom {
namespace {

using Vectors = std::array<Vec3, 3>;

constexpr double kShortestEdge = 1e-150;
/// An edge that rises from the others by less than this share of its length lies in their plane.
constexpr double kLeastRise = 0x1p-40;

double largest_of(Vec3 v) { return std::max({v.x, v.y, v.z}); }

Vec3 without_part_along(Vec3 v, Vec3 direction) {
  if (direction == Vec3{}) return v;
  const Vec3 unit = direction / length(direction);
  return v - dot(v, unit) * unit;
}

/// The part of an edge that is square to the others. The second pass removes what the first left by rounding.
Vec3 rise_of(const Vectors& edges, std::size_t edge) {
  const Vec3 first = edges[(edge + 1) % 3];
  const Vec3 second = without_part_along(edges[(edge + 2) % 3], first);
  const auto squared_off = [&](Vec3 v) { return without_part_along(without_part_along(v, first), second); };
  return squared_off(squared_off(edges[edge]));
}

Vectors duals_of(const Vectors& edges) {
  Vectors duals{};
  for (std::size_t edge = 0; edge < 3; ++edge) {
    if (edges[edge] == Vec3{}) continue;
    const Vec3 rise = rise_of(edges, edge);
    duals[edge] = rise / length(rise) / length(rise);
  }
  return duals;
}

double longest_of(const Vectors& vectors) {
  return std::max({length(vectors[0]), length(vectors[1]), length(vectors[2])});
}

void check_edges(const Vectors& edges) {
  const auto name = [](std::size_t edge) { return std::string("the cell's edge ") + "abc"[edge]; };
  for (std::size_t edge = 0; edge < 3; ++edge) {
    check_vector(name(edge), edges[edge]);
    if (edges[edge] != Vec3{} && sum_of_sizes(edges[edge]) < 0.5 * kShortestEdge)
      throw Error(name(edge) + " is shorter than 1e-150");
  }
  for (std::size_t edge = 0; edge < 3; ++edge) {
    if (edges[edge] != Vec3{} && !(length(rise_of(edges, edge)) > kLeastRise * length(edges[edge])))
      throw Error(name(edge) +
                  " lies in the line or plane of the others; an open direction has an edge of zero");
  }
}

}  // namespace

Lattice::Lattice(const Cell& cell) : edges_{cell.a, cell.b, cell.c}, is_open_(cell == Cell{}) {
  check_edges(edges_);
  duals_ = duals_of(edges_);
  shorten_edges();
}

/// Takes multiples of one edge, or of the sum or difference of two, from the third for as long as that helps.
void Lattice::shorten_edges() {
  constexpr int kMostRounds = 100;
  constexpr double kMostShift = 0x1p20;
  Vectors shifts = shifts_;
  const auto shortens = [&](std::size_t edge, Vec3 by) {
    const Vec3 own = moved({}, shifts[edge]);
    const Vec3 other = moved({}, by);
    if (other == Vec3{}) return false;
    const Vec3 shift = shifts[edge] - std::nearbyint(dot(own, other / length(other)) / length(other)) * by;
    if (!(sum_of_sizes(shift) <= kMostShift && length(moved({}, shift)) < 0.999999 * length(own)))
      return false;
    shifts[edge] = shift;
    return true;
  };
  const auto shortens_any = [&] {
    for (std::size_t edge = 0; edge < 3; ++edge) {
      const Vec3 first = repeats((edge + 1) % 3) ? shifts[(edge + 1) % 3] : Vec3{};
      const Vec3 second = repeats((edge + 2) % 3) ? shifts[(edge + 2) % 3] : Vec3{};
      for (const Vec3 by : {first, second, first + second, first - second}) {
        if (shortens(edge, by)) return true;
      }
    }
    return false;
  };
  for (int round = 0; round < kMostRounds && shortens_any();) ++round;

  const Vectors duals = duals_of({moved({}, shifts[0]), moved({}, shifts[1]), moved({}, shifts[2])});
  if (longest_of(duals) > longest_of(duals_)) return;
  shifts_ = shifts;
  duals_ = duals;
}

double Lattice::least_width() const { return is_open_ ? HUGE_VAL : 1 / longest_of(duals_); }

Vec3 Lattice::most_steps(Vec3 sizes, double reach) const {
  Vec3 steps;
  for (std::size_t edge = 0; edge < 3; ++edge)
    steps[edge] = dot(sizes_of(duals_[edge]), sizes) + reach * length(duals_[edge]);
  return steps;
}

double Lattice::most_shift(Vec3 steps) const {
  return largest_of(steps.x * sizes_of(shifts_[0]) + steps.y * sizes_of(shifts_[1]) +
                    steps.z * sizes_of(shifts_[2]));
}

Vec3 Lattice::blur(Vec3 sizes, double reach) const {
  constexpr double kRounding = 0x1p-48;
  // Sites leaves such centers where they are, and gives them no image, however long the edge is.
  constexpr double kStepsWellInside = PeriodicCell::kStartBeforeZero - 0.125;
  const Vec3 steps = most_steps(sizes, reach);
  Vec3 added;
  for (std::size_t edge = 0; edge < 3; ++edge) {
    if (steps[edge] < kStepsWellInside) continue;
    for (std::size_t part = 0; part < 3; ++part)
      added += (steps[edge] + 2) * std::abs(shifts_[edge][part]) * sizes_of(edges_[part]);
  }
  Vec3 blur;
  for (std::size_t axis = 0; axis < 3; ++axis)
    blur[axis] = added[axis] > 0 ? kRounding * (added[axis] + sizes[axis]) : 0;
  return blur;
}

Vec3 Lattice::carried(Vec3 point, const Lattice& next) const {
  const Vec3 shift = shift_of(in_steps(point));
  return shift.x * (next.edges_[0] - edges_[0]) + shift.y * (next.edges_[1] - edges_[1]) +
         shift.z * (next.edges_[2] - edges_[2]);
}

double Lattice::strain(const Lattice& next) const {
  for (std::size_t edge = 0; edge < 3; ++edge) {
    if (repeats(edge) != next.repeats(edge)) return HUGE_VAL;
  }
  // No eigenvalue of a symmetric matrix exceeds its largest sum along a row.
  const Vectors columns{carried({1, 0, 0}, next), carried({0, 1, 0}, next), carried({0, 0, 1}, next)};
  double most = 0;
  for (const Vec3 column : columns)
    most = std::max(
        most, sum_of_sizes({dot(column, columns[0]), dot(column, columns[1]), dot(column, columns[2])}));
  return std::isfinite(longest_of(columns)) ? std::sqrt(most) * (1 + 0x1p-40) : HUGE_VAL;
}

}  // namespace carom
