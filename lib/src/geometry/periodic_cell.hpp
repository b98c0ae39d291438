#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <span>

#include "carom/box.hpp"
#include "carom/domain.hpp"
#include "geometry/frame.hpp"
#include "geometry/gradient.hpp"
#include "geometry/vec3_math.hpp"

namespace carom {

/// The arithmetic of a Domain. In the cell's own, *upright* frame edge k has no component past axis k, so
/// coordinates are solved from z down. Every other vector here is in the frame of the balls.
class PeriodicCell {
 public:
  /// Centers may lie this many periods from the origin.
  static constexpr double kFarthestPeriods = 0x1p32;
  /// Searches move balls into a cell that starts this many edges before zero. Those near zero then stay where
  /// they are, so that a period of 1e30 costs them no precision, and the faces miss round coordinates.
  static constexpr double kStartBeforeZero = 0.37;

  /// Open space.
  constexpr PeriodicCell() = default;
  /// Throws Error for a number out of range.
  explicit PeriodicCell(const Domain& domain);

  bool is_open() const { return is_open_; }
  bool repeats(std::size_t axis) const { return period(axis) > 0; }
  /// Like the two edges below, zero for an open axis.
  double period(std::size_t axis) const { return upright_edges_[axis][axis]; }
  Vec3 edge(std::size_t axis) const { return edges_[axis]; }
  Vec3 upright_edge(std::size_t axis) const { return upright_edges_[axis]; }
  /// How far space repeats straight along one axis of the balls' frame, tilts aside. 0 if it does not.
  double period_along(std::size_t axis) const;

  /// Whether `a` meets any image of `b`. Cheap, and true if in doubt.
  bool could_meet(const Box& a, const Box& b) const;
  bool is_turned() const { return is_turned_; }
  /// The upright frame.
  const Frame& frame() const { return frame_; }
  Vec3 upright(Vec3 vector) const { return is_turned_ ? frame_.direction_in(vector) : vector; }

  /// The distance between the two faces of the cell that an edge joins. Infinite for an open axis.
  double width(std::size_t axis) const { return widths_[axis]; }
  double least_width() const;

  struct Shortest {
    Vec3 offset;
    /// How many of each edge were taken from it. Whole numbers.
    Vec3 edges;
  };

  /// The one definition of the minimum image.
  [[gnu::always_inline]] Shortest shortest(Vec3 offset) const {
    if (is_open_) return {offset, {}};
    if (!is_turned_) return shortest_upright(offset);
    const Vec3 edges = shortest_upright(frame_.direction_in(offset)).edges;
    return {((offset - edges.z * edges_[2]) - edges.y * edges_[1]) - edges.x * edges_[0], edges};
  }

  /// For a cell that deforms. An image that is shifted by s moves faster than its ball by gradient()(s).
  void set_flow(const Gradient& gradient) {
    gradient_ = gradient;
    flows_ = gradient != Gradient{};
  }
  bool flows() const { return flows_; }
  const Gradient& gradient() const { return gradient_; }
  Vec3 origin() const { return origin_; }
  Vec3 flow_at(Vec3 point) const { return gradient_(point - origin_); }
  /// Of a ball at `center`.
  Vec3 velocity_in_flow(Vec3 velocity, Vec3 center) const {
    return flows_ ? velocity - flow_at(center) : velocity;
  }
  /// How much faster than a ball its nearest image moves, if `offset` leads to the ball.
  Vec3 jump_to_image(Vec3 offset) const { return gradient_(shortest(offset).offset - offset); }

  /// How many of each edge make up `offset`; 0 on an open axis.
  Vec3 in_edges(Vec3 offset) const;

  /// The same for a point, from the domain's origin.
  Vec3 place_in_cell(Vec3 point) const { return in_edges(point - origin_); }

  /// The image of `center` in the cell at the domain's origin, to within rounding.
  Vec3 inside_cell(Vec3 center) const;

  struct Images {
    std::array<Vec3, 27> points;
    std::size_t count;

    const Vec3* begin() const { return points.data(); }
    const Vec3* end() const { return points.data() + count; }
  };

  /// The image in the cell once that has been moved by `shift`, and then those that are within `reach` of it.
  Images images_near_cell(Vec3 center, double reach, Vec3 shift) const;

  /// The least move that has the cell hold these points, or lie among them where they span more than a
  /// period.
  Vec3 shift_toward(std::span<const Vec3> points) const;

  /// No point of the cell is farther than this from zero.
  double extent() const { return extent_; }

  /// The greatest size of a coordinate: kFarthestPeriods, or infinite where no period depends on it.
  double farthest(std::size_t axis) const;
  /// Throws Error, naming `row`, if `center` is past that.
  void check_center(std::size_t row, Vec3 center) const;

  /// std::nearbyint for numbers below 2^51, without the library call.
  static double nearest_whole(double value) { return (value + 0x1.8p52) - 0x1.8p52; }

 private:
  [[gnu::always_inline]] Shortest shortest_upright(Vec3 offset) const {
    // Written out, since a loop over the axes would keep the vector in memory.
    const auto count = [](double along, double period) {
      return period > 0 && std::abs(along) > 0.49 * period ? nearest_whole(along / period) : 0;
    };
    const auto& [a, b, c] = upright_edges_;
    const double of_c = count(offset.z, c.z);
    const double y = offset.y - c.y * of_c;
    const double of_b = count(y, b.y);
    const double x = (offset.x - c.x * of_c) - b.x * of_b;
    const double of_a = count(x, a.x);
    return {{x - a.x * of_a, y - b.y * of_b, offset.z - c.z * of_c}, {of_a, of_b, of_c}};
  }

  Vec3 in_upright_edges(Vec3 offset) const;

  std::array<Vec3, 3> upright_edges_{}, edges_{};
  Frame frame_{{}, {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}};
  bool is_turned_ = false;
  Vec3 widths_{HUGE_VAL, HUGE_VAL, HUGE_VAL};
  Vec3 origin_;
  bool is_open_ = true;
  double extent_ = 0;
  bool flows_ = false;
  Gradient gradient_;
};

}  // namespace carom
