#pragma once

#include <span>

#include "carom/balls.hpp"
#include "carom/host/vec3_rows.hpp"
#include "carom/shapes.hpp"
#include "geometry/mass.hpp"

namespace carom::dynamics {

Balls as_balls(const Ball& ball);

/// The balls that a host adds, borrowed in either of their forms, with the defaults filled in.
class NewBalls {
 public:
  /// Both throw Error if the columns differ in length.
  explicit NewBalls(const Balls& columns);
  NewBalls(const Vec3Rows& centers, const Column& radii, const Vec3Rows& velocities);

  std::size_t size() const { return size_; }
  /// Empty if they have none.
  std::span<const Id> ids() const { return columns_.id; }

  std::span<const std::uint64_t> clumps() const { return columns_.clump; }
  std::uint64_t clump(std::size_t row) const { return value_or(columns_.clump, row); }

  Sphere sphere(std::size_t row) const {
    if (radii_ != nullptr) return {(*centers_)[row], (*radii_)[row]};
    return {{columns_.x[row], columns_.y[row], columns_.z[row]}, columns_.radius[row]};
  }
  Vec3 velocity(std::size_t row) const {
    if (velocities_ != nullptr) return (*velocities_)[row];
    return {value_or(columns_.vx, row), value_or(columns_.vy, row), value_or(columns_.vz, row)};
  }
  Vec3 spin(std::size_t row) const {
    return {value_or(columns_.wx, row), value_or(columns_.wy, row), value_or(columns_.wz, row)};
  }
  double mass(std::size_t row) const {
    return columns_.mass.empty() ? ball_mass(sphere(row).radius) : columns_.mass[row];
  }
  std::uint32_t type(std::size_t row) const { return value_or(columns_.type, row, 1); }
  bool is_frozen(std::size_t row) const { return value_or(columns_.frozen, row) != 0; }

 private:
  template <class T>
  static T value_or(const std::vector<T>& column, std::size_t row, std::type_identity_t<T> fallback = {}) {
    return column.empty() ? fallback : column[row];
  }

  const Balls& columns_;
  const Vec3Rows* centers_ = nullptr;
  const Column* radii_ = nullptr;
  const Vec3Rows* velocities_ = nullptr;
  std::size_t size_;
};

}  // namespace carom::dynamics
