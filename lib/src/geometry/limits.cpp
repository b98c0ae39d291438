#include "geometry/limits.hpp"

#include <array>
#include <charconv>
#include <optional>

#include "carom/error.hpp"
#include "geometry/column_layout.hpp"
#include "geometry/shape_limits.hpp"

namespace carom {

void refuse_number(std::string_view name, double value, std::string_view requirement) {
  throw Error(std::string(name) + " is " + to_text(value) + "; it must be " + std::string(requirement));
}

std::string to_text(double value) {
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr};
}

double rounded(double estimate, int digits) {
  std::array<char, 32> text{};
  const char* end =
      std::to_chars(text.begin(), text.end(), estimate, std::chars_format::scientific, digits - 1).ptr;
  std::from_chars(text.data(), end, estimate);
  return estimate;
}

void check_coordinate(std::string_view name, double value) {
  if (!is_coordinate(value)) refuse_number(name, value, "finite and at most 1e150 in size");
}

void check_length(std::string_view name, double value) {
  if (!is_length(value)) refuse_number(name, value, "finite, not negative and at most 1e150");
}

void check_positive(std::string_view name, double value) {
  if (!(value > 0 && is_length(value))) refuse_number(name, value, "positive and at most 1e150");
}

void check_times(double start, double stop, const std::string& name) {
  check_length(name + ": start", start);
  if (!(stop >= start))
    throw Error(name + ": stop is " + to_text(stop) + "; it must not be before the start of " +
                to_text(start));
}

void check_vector(std::string_view name, Vec3 value) {
  if (is_point(value)) return;
  for (std::size_t axis = 0; axis < 3; ++axis)
    check_coordinate(std::string(name) + ' ' + "xyz"[axis], value[axis]);
}

void check_open(std::string_view what, const Domain& domain) {
  if (domain.period != Vec3{}) throw Error(std::string(what) + " cannot be used in a periodic domain");
}

void check_threads(int threads) {
  if (threads < 0) throw Error("threads is " + std::to_string(threads) + "; it must not be negative");
}

void check_ball(std::size_t row, Vec3 center, double radius) {
  if (is_point(center) && is_length(radius)) return;
  const std::string ball = "ball " + std::to_string(row) + ": ";
  for (std::size_t axis = 0; axis < 3; ++axis) check_coordinate(ball + "xyz"[axis], center[axis]);
  check_length(ball + "radius", radius);
}

void check_balls(const BallView& balls) {
  for (std::size_t row = 0; row < balls.size(); ++row)
    check_ball(row, balls.center(row), balls.radius()[row]);
}

void check_box(std::size_t row, const Box& box) {
  if (!is_box(box)) check_shape("box " + std::to_string(row), box);
}

void check_boxes(const BoxView& boxes) {
  for (std::size_t row = 0; row < boxes.size(); ++row) check_box(row, boxes[row]);
}

std::size_t common_size(std::initializer_list<Column> columns) {
  std::optional<std::size_t> size;
  for (const Column& column : columns) {
    if (detail::ColumnLayout(column).kind == detail::ColumnLayout::Kind::constant) continue;
    if (size && *size != column.size()) {
      throw Error("columns differ in length: " + std::to_string(*size) + " and " +
                  std::to_string(column.size()) + " rows");
    }
    size = column.size();
  }
  if (size > kMostRows) throw Error(std::to_string(*size) + " rows are more than the limit of 2^32 - 1");
  return size.value_or(0);
}

}  // namespace carom
