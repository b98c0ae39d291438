#pragma once

#include <array>

#include "geometry/contact_rule.hpp"
#include "geometry/problem.hpp"

namespace carom {

/// Throws Error for the first row with a number out of range, or for balls too large for a periodic cell.
void check_rows(const Problem<BallView>& problem, const ContactRule& rule);
void check_rows(const Problem<BoxView>& problem, const ContactRule& rule);

/// Throws Error if a ball of one of these radii could touch two images of one of the other.
void check_cell_size(std::array<double, 2> radii, const ContactRule& rule);

}  // namespace carom
