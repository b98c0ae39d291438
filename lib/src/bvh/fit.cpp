#include "bvh/fit.hpp"

#include "parallel/merge_blocks.hpp"

namespace carom::bvh {
namespace {

/// How much the nodes have grown since they were built. A query's cost goes by their volumes, and the square
/// of the area stands for that, since many nodes are flat.
struct Growth {
  /// In whole numbers, so that the sum does not depend on the threads.
  static constexpr double kUnit = 1024;
  /// A mean at which queries take about a quarter longer.
  static constexpr double kMostMean = 1.5;

  std::uint64_t sum = 0;
  /// Whether shapes have strayed so far from their frame, or shrunk so much, that its floats are coarse.
  bool spoils_frame = false;

  void add(const Growth& other) {
    sum += other.sum;
    spoils_frame = spoils_frame || other.spoils_frame;
  }
};

/// Not 0 even for a line or a point.
float area_of(const Faces<float>& hull) {
  const float x = hull[3] - hull[0];
  const float y = hull[4] - hull[1];
  const float z = hull[5] - hull[2];
  return x * y + y * z + z * x + (x + y + z) * (x + y + z) / 64 + 0x1p-36F;
}

Faces<float> faces_of(const Box& box, double scale) {
  const auto scaled = [=](double face) { return static_cast<float>(scale * face); };
  return {scaled(box.min.x), scaled(box.min.y), scaled(box.min.z),
          scaled(box.max.x), scaled(box.max.y), scaled(box.max.z)};
}

/// Around an inner frame's bounds, before scaling.
Box box_in(const NodeFrame& outer, const NodeFrame& inner) {
  const Vec3 origin = outer.offset_of(inner.place.origin);
  Box box = kNoBox;
  for (const Vec3 corner : corners_of(inner.bounds)) {
    const Vec3 point = origin + outer.direction_in(inner.place.direction_out(corner / inner.scale));
    box = joined(box, {point, point});
  }
  return box;
}

template <class Shape>
Faces<float> faces_of_child(const Node& node, std::size_t lane, std::span<const Shape> shapes,
                            const Hierarchy& hierarchy) {
  const NodeFrame& frame = hierarchy.frames[node.frame];
  const std::uint32_t target = node.targets[lane];
  if (node.sizes[lane] == Node::kInner) return hierarchy.nodes[target].hull;
  if (node.sizes[lane] == Node::kFramed)
    return faces_of(box_in(frame, hierarchy.frames[target]), frame.scale);
  Box box = kNoBox;
  for (const Shape& shape : shapes.subspan(target, node.sizes[lane]))
    box = joined(box, frame.box_of(shape, hierarchy.least_radius));
  return faces_of(box, frame.scale);
}

template <class Shape>
Growth fit_node(std::uint32_t number, std::span<const Shape> shapes, bool is_new, Hierarchy& hierarchy) {
  Node& node = hierarchy.nodes[number];
  Faces<float> hull = faces_of(kNoBox, 1);
  for (std::size_t lane = 0; lane < node.children; ++lane) {
    const Faces<float> faces = faces_of_child(node, lane, shapes, hierarchy);
#pragma GCC unroll 6
    for (std::size_t face = 0; face < 6; ++face) {
      node.faces[face][lane] = faces[face];
      hull[face] = face < 3 ? std::min(hull[face], faces[face]) : std::max(hull[face], faces[face]);
    }
  }
  node.hull = hull;
  if (is_new) node.built_area = area_of(hull);
  const double ratio = area_of(hull) / node.built_area;
  constexpr double kMostRatio = 0x1p12;
  if (!(ratio < kMostRatio)) return {.spoils_frame = true};
  Growth growth{static_cast<std::uint64_t>(Growth::kUnit * ratio * ratio)};

  NodeFrame& frame = hierarchy.frames[node.frame];
  if (frame.root != number) return growth;
  const Box bounds{{hull[0], hull[1], hull[2]}, {hull[3], hull[4], hull[5]}};
  frame.extent = std::max({largest_component(bounds.min), largest_component(bounds.max), 1.0});
  frame.bounds = grown(bounds, kFloatSlack * frame.extent);
  growth.spoils_frame = frame.extent > 64 || ratio < 1 / kMostRatio;
  return growth;
}

}  // namespace

template <class Shape>
bool fit_boxes(std::span<const Shape> shapes, bool is_new, const parallel::Team& team, Hierarchy& hierarchy) {
  constexpr std::size_t kNodesInBlock = 512 / kLeafSize<Shape>;
  Growth growth;
  for (std::size_t level = hierarchy.levels.size() - 1; level-- > 0;) {
    const std::size_t first = hierarchy.levels[level];
    growth.add(parallel::merge_blocks(
        hierarchy.levels[level + 1] - first, kNodesInBlock, team, [&](std::size_t begin, std::size_t end) {
          Growth own;
          for (std::size_t k = first + begin; k < first + end; ++k)
            own.add(fit_node(static_cast<std::uint32_t>(k), shapes, is_new, hierarchy));
          return own;
        }));
  }
  const double most = Growth::kMostMean * Growth::kUnit * static_cast<double>(hierarchy.nodes.size());
  return !growth.spoils_frame && static_cast<double>(growth.sum) <= most;
}

template bool fit_boxes(std::span<const Sphere>, bool, const parallel::Team&, Hierarchy&);
template bool fit_boxes(std::span<const Box>, bool, const parallel::Team&, Hierarchy&);
template bool fit_boxes(std::span<const Triangle>, bool, const parallel::Team&, Hierarchy&);

}  // namespace carom::bvh
