#pragma once

#include <cstddef>

#include "carom/column.hpp"
#include "carom/export.h"
#include "carom/groups.hpp"
#include "carom/vec3.hpp"

namespace carom {

/// Balls in the caller's own arrays. Nothing is copied, and temporary containers are kept alive.
class CAROM_API BallView {
 public:
  BallView() = default;

  /// Throws Error if the columns differ in length, or hold more than 2^32 - 1 rows.
  BallView(const Column& x, const Column& y, const Column& z, const Column& radius);

  /// `count` rows of x, y, z, radius, one after another.
  template <detail::Real T>
  static BallView from_rows(const T* rows, std::size_t count) {
    const auto column = [=](int k) { return Column(count == 0 ? rows : rows + k, count, 4 * sizeof(T)); };
    return {column(0), column(1), column(2), column(3)};
  }

  /// Balls of radius 0.
  static BallView from_points(const Column& x, const Column& y, const Column& z) {
    BallView points(x, y, z, 0.0);
    points.has_radii_ = false;
    return points;
  }

  /// The same balls, in groups. Throws Error for a column of another length.
  BallView with(const Groups& groups) const;

  std::size_t size() const { return size_; }
  const Column& x() const { return x_; }
  const Column& y() const { return y_; }
  const Column& z() const { return z_; }
  const Column& radius() const { return radius_; }
  /// False for from_points().
  bool has_radii() const { return has_radii_; }
  const Groups& groups() const { return groups_; }
  Vec3 center(std::size_t row) const { return {x_[row], y_[row], z_[row]}; }

 private:
  Column x_, y_, z_, radius_;
  Groups groups_;
  std::size_t size_ = 0;
  bool has_radii_ = true;
};

}  // namespace carom
