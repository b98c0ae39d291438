#pragma once

#include <numbers>

#include "carom/domain.hpp"
#include "geometry/mass.hpp"
#include "geometry/vec3_math.hpp"

namespace carom {

/// The arithmetic of a scene that may be flat. In one that is not, it changes nothing.
class Flatness {
 public:
  constexpr explicit Flatness(Flat flat = Flat::none) : axis_(3 - static_cast<std::size_t>(flat)) {}

  bool is_flat() const { return axis_ < 3; }
  /// Of the plane's normal. 3 if there is none.
  std::size_t axis() const { return axis_; }
  double dimensions() const { return is_flat() ? 2 : 3; }

  /// What is left of a point or a velocity, and of a spin.
  Vec3 in_plane(Vec3 vector) const {
    if (is_flat()) vector[axis_] = 0;
    return vector;
  }
  Vec3 about_normal(Vec3 spin) const { return is_flat() ? spin - in_plane(spin) : spin; }
  /// Zero if there is none.
  Vec3 normal() const { return Vec3{1, 1, 1} - in_plane({1, 1, 1}); }

  /// The volume or the area of a ball, and of a box with these sides.
  double room_of(double radius) const {
    return is_flat() ? std::numbers::pi * radius * radius : ball_mass(radius);
  }
  double room_of(Vec3 sides) const {
    if (is_flat()) sides[axis_] = 1;
    return sides.x * sides.y * sides.z;
  }

 private:
  std::size_t axis_;
};

}  // namespace carom
