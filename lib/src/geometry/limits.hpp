#pragma once

#include <cmath>
#include <cstddef>
#include <initializer_list>
#include <limits>
#include <string>
#include <string_view>

#include "carom/ball_view.hpp"
#include "carom/box_view.hpp"
#include "carom/domain.hpp"
#include "carom/pair.hpp"

namespace carom {

/// The square of any sum of two lengths this large still fits a double.
inline constexpr double kLargestLength = 1e150;
inline constexpr std::size_t kMostRows = std::numeric_limits<Row>::max();

inline bool is_coordinate(double value) { return std::abs(value) <= kLargestLength; }
inline bool is_point(Vec3 value) {
  return is_coordinate(value.x) && is_coordinate(value.y) && is_coordinate(value.z);
}
inline bool is_length(double value) { return value >= 0 && value <= kLargestLength; }

/// The shortest digits that read back as `value`, for messages.
std::string to_text(double value);

/// To so many significant digits, which is all that an estimate has.
double rounded(double estimate, int digits);

/// Throw Error as "<name> is -0.5; it must be ...".
[[noreturn]] void refuse_number(std::string_view name, double value, std::string_view requirement);
void check_coordinate(std::string_view name, double value);
void check_length(std::string_view name, double value);
void check_positive(std::string_view name, double value);

/// Throws Error as "<name>: ..." unless `start` is a time and `stop` is not before it.
void check_times(double start, double stop, const std::string& name);

/// Throws Error as "<name> y is nan; it must be ...".
void check_vector(std::string_view name, Vec3 value);

/// Throws Error as "<what> cannot be used in a periodic domain", unless `domain` is open.
void check_open(std::string_view what, const Domain& domain);

/// Throws Error for a negative count.
void check_threads(int threads);

/// Throws Error as "ball 17: radius is -0.5; it must be ...".
void check_ball(std::size_t row, Vec3 center, double radius);

/// Throws Error for the first ball with a number out of range.
void check_balls(const BallView& balls);

/// Throws Error as "box 17: xmax is 1, which is below its xmin of 2".
void check_box(std::size_t row, const Box& box);
void check_boxes(const BoxView& boxes);

/// The length that all of `columns` but the constant ones share. Throws Error if they differ or are too long.
std::size_t common_size(std::initializer_list<Column> columns);

}  // namespace carom
