#include "geometry/problem_limits.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "carom/error.hpp"
#include "geometry/largest_radii.hpp"
#include "geometry/limits.hpp"

namespace carom {
namespace {

template <class View, class Check>
void check_sets(const Problem<View>& problem, const Check& check) {
  if (problem.within_first) return check(problem.first);
  for (const auto& [name, set] : {std::pair("first", &problem.first), std::pair("second", &problem.second)}) {
    try {
      check(*set);
    } catch (const Error& error) {
      throw Error(std::string(name) + " set, " + error.what());
    }
  }
}

void check_periods(const BallView& balls, const PeriodicCell& cell) {
  for (std::size_t row = 0; row < balls.size(); ++row) cell.check_center(row, balls.center(row));
}

std::array<double, 2> two_largest_radii(const BallView& balls) {
  LargestRadii<> largest;
  for (std::size_t row = 0; row < balls.size(); ++row) largest.add(balls.radius()[row]);
  return largest.radii;
}

}  // namespace

void check_cell_size(std::array<double, 2> radii, const ContactRule& rule) {
  // A ball's box, even when padded for the rounding of a far center, must not span the cell.
  constexpr double kRoomForRounding = 1 + 0x1p-10;
  const double reach = std::max(radii[0] + radii[1] + rule.margin(),
                                kRoomForRounding * rule.outer_radius(std::ranges::max(radii)));
  const double width = rule.cell().least_width();
  if (reach < 0.5 * width || rule.cell().is_open()) return;
  throw Error("the periodic cell is too small: it is " + to_text(width) + " wide, and the largest radii (" +
              to_text(radii[0]) + " and " + to_text(radii[1]) + ") plus the margin (" +
              to_text(rule.margin()) +
              ") must stay under half of that; only a neighbor list with shifts, or contacts --all-images, "
              "finds several images");
}

void check_rows(const Problem<BallView>& problem, const ContactRule& rule) {
  check_sets(problem, check_balls);
  if (rule.cell().is_open()) return;
  check_sets(problem, [&](const BallView& balls) { check_periods(balls, rule.cell()); });
  std::array<double, 2> radii = two_largest_radii(problem.first);
  if (!problem.within_first) radii[1] = two_largest_radii(problem.second)[0];
  if (problem.first.size() + problem.second.size() > 0) check_cell_size(radii, rule);
}

void check_rows(const Problem<BoxView>& problem, const ContactRule& /*rule*/) {
  check_sets(problem, check_boxes);
}

}  // namespace carom
