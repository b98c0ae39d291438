#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "geometry/frame.hpp"
#include "geometry/shape_math.hpp"
#include "parallel/buffer.hpp"

namespace carom::bvh {

/// A shape's place in the order of the tree.
using Slot = std::uint32_t;

/// The children of a node: one vector of floats under AVX-512, and two under AVX2.
inline constexpr std::size_t kWidth = 16;

/// Balls are tested a leaf at a time, in vectors. Other shapes share a leaf only where their node is full.
template <class Shape>
inline constexpr std::size_t kLeafSize = std::same_as<Shape, Sphere> ? 16 : 4;

/// The least x, y and z of a box, and then the greatest.
template <class T>
using Faces = std::array<T, 6>;

struct alignas(64) Node {
  /// Sizes that are no leaf's: a child node in this one's frame, and one that starts a frame of its own.
  static constexpr std::uint8_t kInner = 0;
  static constexpr std::uint8_t kFramed = 255;

  /// The children's boxes in this node's frame, rounded to nearest. A walk allows for that.
  Faces<std::array<float, kWidth>> faces;
  /// A leaf's first slot, or the number of a node or of a frame.
  std::array<std::uint32_t, kWidth> targets;
  std::array<std::uint8_t, kWidth> sizes;
  std::uint32_t children;
  std::uint32_t frame;
  /// Around all children, and its area when it was built.
  Faces<float> hull;
  float built_area;
};

/// The coordinates of the nodes below one. They start anew wherever floats would become too coarse, and turn
/// where triangles are long and slanted.
struct NodeFrame {
  Frame place{{}, {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}};
  bool is_turned = false;
  /// A power of two, which brings the shapes to within about 1 of the origin.
  double scale = 1;
  /// Around all that is below, rounding included, and its greatest coordinate in size, but at least 1.
  Box bounds{};
  double extent = 1;
  std::uint32_t root = 0;

  /// Before scaling.
  Vec3 direction_in(Vec3 direction) const { return is_turned ? place.direction_in(direction) : direction; }
  Vec3 offset_of(Vec3 point) const { return direction_in(point - place.origin); }

  /// Around a shape, before scaling. Balls lose `least_radius`.
  Box box_of(const Sphere& ball, double least_radius) const {
    const Vec3 center = ball.center - place.origin;
    return grown({center, center}, ball.radius - least_radius);
  }
  Box box_of(const Box& box, double /*least_radius*/) const {
    return {box.min - place.origin, box.max - place.origin};
  }
  Box box_of(const Triangle& triangle, double /*least_radius*/) const {
    return bounds_of(moved(triangle, [&](Vec3 corner) { return offset_of(corner); }));
  }
};

/// How far, in a frame's extents, rounding to floats can put a face from a point.
inline constexpr double kFloatSlack = 0x1p-21;

/// Holds nothing, and joins to any other box.
inline constexpr Box kNoBox{{HUGE_VAL, HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}};

struct Hierarchy {
  /// By level, from the root down.
  parallel::Buffer<Node> nodes;
  /// Where each level starts among them, and where the last one ends.
  std::vector<std::size_t> levels{0};
  /// The first is the root's. A tree without shapes has none.
  std::vector<NodeFrame> frames;
  /// Boxes are of balls that are smaller by this, and walks reach that much farther. Equal balls are thus
  /// points, and their boxes do not overlap.
  double least_radius = 0;
  double most_radius = 0;
};

}  // namespace carom::bvh
