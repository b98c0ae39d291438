#include "bvh/builder.hpp"

#include <bit>
#include <numeric>
#include <optional>

#include "bvh/curve.hpp"
#include "geometry/separation.hpp"
#include "parallel/arrays.hpp"
#include "parallel/key_sort.hpp"

namespace carom::bvh {
namespace {

/// Along the longest edge, across it, and along the normal.
std::optional<std::array<Vec3, 3>> axes_of(const Triangle& triangle) {
  const auto& [a, b, c] = triangle;
  const auto size = [](Vec3 edge) { return length(edge); };
  const Vec3 along = separation(std::ranges::max({b - a, c - b, a - c}, {}, size), true).normal;
  const Vec3 normal = std::ranges::max({cross(along, b - a), cross(along, c - a)}, {}, size);
  // A sliver's normal is rough, so the axes are squared once more.
  const Vec3 across = cross(separation(normal, true).normal, along);
  if (length(across) < 0.5) return std::nullopt;
  return std::array{along, across / length(across), cross(along, across / length(across))};
}

/// Only these are worth a frame, which costs a walk two cache misses to enter.
bool is_long_and_thin(const Triangle& triangle) {
  constexpr double kLeastAspect = 6;
  const auto& [a, b, c] = triangle;
  const double longest = std::max({length(b - a), length(c - b), length(a - c)});
  return kLeastAspect * length(cross((b - a) / longest, (c - a) / longest)) < 1;
}

/// A frame in which the triangles' boxes are several times smaller, if one of them suggests it.
std::optional<NodeFrame> better_turned(const Part<Triangle>& part, const NodeFrame& present) {
  constexpr double kLeastGain = 3;
  const Triangle& typical = part[part.rows.size() / 2];
  const auto axes = is_long_and_thin(typical) ? axes_of(typical) : std::nullopt;
  if (!axes) return std::nullopt;
  const NodeFrame turned{.place = {typical[0], *axes}, .is_turned = true};
  NodeFrame unturned = present;
  unturned.place.origin = typical[0];

  // A box that is thinner than the gaps between the children gains no more.
  Box centers = kNoBox;
  part.sample([&](std::size_t k) { centers = joined(centers, {center_of(part[k]), center_of(part[k])}); });
  const double unit = largest_component(centers.max - centers.min) + length(typical[1] - typical[0]);
  const double gap = largest_component(centers.max - centers.min) / kWidth + kFloatSlack * unit;
  const auto volume_in = [&](const NodeFrame& frame) {
    double volume = 0;
    part.sample([&](std::size_t k) {
      const Box box = part.box_in(frame, k);
      const Vec3 sides = (box.max - box.min + Vec3{gap, gap, gap}) / unit;
      volume += sides.x * sides.y * sides.z;
    });
    return volume;
  };
  return unit > 0 && kLeastGain * volume_in(turned) < volume_in(unturned) ? std::optional(turned)
                                                                          : std::nullopt;
}

template <class Shape>
std::optional<NodeFrame> better_turned(const Part<Shape>& /*part*/, const NodeFrame& /*present*/) {
  return std::nullopt;
}

/// Sorts the shapes along a curve, and cuts that where the highest bit of its keys changes. It makes one
/// level of nodes at a time, and each node's shapes are consecutive slots.
template <class Shape>
class Builder {
 public:
  Builder(std::span<const Shape> shapes, const parallel::Team& team, Hierarchy& hierarchy)
      : shapes_(shapes), team_(team), hierarchy_(hierarchy), sorters_(team) {
    rows_.reset(shapes.size());
    keys_.reset(shapes.size());
    parallel::for_each_row(shapes.size(), team, [&](std::size_t row) {
      rows_[row] = static_cast<Row>(row);
      keys_[row] = 0;
    });
  }

  parallel::Buffer<Row> build() && {
    std::vector<Plan> level;
    if (!shapes_.empty()) level.push_back({.slots = {0, static_cast<Slot>(shapes_.size())}});
    while (!level.empty()) {
      make_nodes(level);
      level = plan_children(level);
    }
    return std::move(rows_);
  }

 private:
  struct Slots {
    Slot begin, end;

    std::size_t size() const { return end - begin; }
  };
  /// A node that is to be made.
  struct Plan {
    Slots slots;
    std::uint32_t parent = 0;
    std::uint32_t lane = 0;
    std::unique_ptr<NodeFrame> own_frame{};
  };

  void make_nodes(std::span<Plan> level) {
    const std::size_t first = hierarchy_.nodes.size();
    hierarchy_.nodes.resize(first + level.size());
    hierarchy_.levels.push_back(hierarchy_.nodes.size());
    // Sorting so many is left to no single thread.
    const auto is_large = [&](const Plan& plan) {
      return plan.slots.size() > shapes_.size() / (2 * team_.size());
    };
    const auto make = [&](std::size_t k, const parallel::Team& team, parallel::KeySort& sorter) {
      reframe(level[k], team, sorter);
      split(level[k].slots, hierarchy_.nodes[first + k]);
    };
    for (std::size_t k = 0; k < level.size(); ++k) {
      if (is_large(level[k])) make(k, team_, sorters_[0]);
    }
    const std::size_t grain = level.size() / (16 * team_.size()) + 1;
    team_.for_each_block(
        level.size(), grain,
        [&](std::size_t begin, std::size_t end, std::size_t worker) {
          for (std::size_t k = begin; k < end; ++k) {
            if (!is_large(level[k])) make(k, alone_, sorters_[worker]);
          }
        },
        shapes_.size() / kShapesForThread + 1);
  }

  /// Starts a frame and a curve where the keys have run out, or where other axes are better.
  void reframe(Plan& plan, const parallel::Team& team, parallel::KeySort& sorter) {
    const Slots slots = plan.slots;
    const Part<Shape> part{shapes_, {&rows_[slots.begin], slots.size()}, hierarchy_.least_radius};
    NodeFrame frame =
        hierarchy_.frames.empty() ? NodeFrame() : hierarchy_.frames[hierarchy_.nodes[plan.parent].frame];
    const std::optional<NodeFrame> turned = better_turned(part, frame);
    if (!turned && !hierarchy_.frames.empty() && (keys_differ(slots) || is_split_by_count(slots))) return;
    frame = turned.value_or(frame);
    const Curve curve(part, team, frame);
    const std::span<const std::uint32_t> order = sorter.order(
        slots.size(), [&](std::size_t k) { return curve.key(part[k], part.box_in(frame, k)); }, team);
    // The keys hold the rows meanwhile.
    parallel::copy<Row>(part.rows, &keys_[slots.begin], team);
    parallel::for_each_row(slots.size(), team,
                           [&](std::size_t k) { rows_[slots.begin + k] = keys_[slots.begin + order[k]]; });
    // Shapes that no curve can part are split by their number.
    const bool are_alike = sorter.keys().front() == sorter.keys().back();
    parallel::for_each_row(slots.size(), team, [&](std::size_t k) {
      keys_[slots.begin + k] = static_cast<std::uint32_t>(are_alike ? k : sorter.keys()[k]);
    });
    plan.own_frame = std::make_unique<NodeFrame>(frame);
  }

  bool keys_differ(Slots slots) const { return keys_[slots.begin] != keys_[slots.end - 1]; }
  /// A few shapes with one key are not worth a frame. The two triangles of a rectangle are such.
  static bool is_split_by_count(Slots slots) { return !kHasBalls && slots.size() <= kFillsNode; }

  Slot cut_in(Slots slots) const {
    if (!keys_differ(slots)) return std::midpoint(slots.begin, slots.end);
    const std::uint32_t bit = std::bit_floor(keys_[slots.begin] ^ keys_[slots.end - 1]);
    Slot before = slots.begin;
    // Without a branch, which would be mispredicted every other time.
    for (std::size_t left = slots.size(); left > 1; left -= left / 2)
      before += (keys_[before + left / 2] & bit) == 0 ? static_cast<Slot>(left / 2) : 0;
    return before + 1;
  }

  /// Halves the largest child until the node is full. A child that will just fill a node is left whole, or
  /// the lowest nodes would be nearly empty. Leaves each child's first slot as its target.
  void split(Slots slots, Node& node) const {
    const bool is_lowest = slots.size() <= kFillsNode;
    const std::size_t whole = !is_lowest ? kFillsNode : kHasBalls ? kLeafSize<Shape> : 1;
    const auto urge = [&](Slots child) {
      return child.size() > whole && (keys_differ(child) || is_split_by_count(child)) ? child.size() : 0;
    };
    std::array<Slot, kWidth + 1> starts{slots.begin, slots.end};
    std::array<std::size_t, kWidth> urges{urge(slots)};
    std::size_t count = 1;
    for (; count < kWidth; ++count) {
      const auto k =
          static_cast<std::size_t>(std::max_element(urges.begin(), urges.begin() + count) - urges.begin());
      if (urges[k] == 0) break;
      const Slots halved{starts[k], starts[k + 1]};
      std::copy_backward(&starts[k + 1], starts.begin() + count + 1, starts.begin() + count + 2);
      std::copy_backward(urges.begin() + k + 1, urges.begin() + count, urges.begin() + count + 1);
      starts[k + 1] = cut_in(halved);
      urges[k] = urge({halved.begin, starts[k + 1]});
      urges[k + 1] = urge({starts[k + 1], halved.end});
    }
    node = {};
    node.children = static_cast<std::uint32_t>(count);
    for (std::size_t lane = 0; lane < count; ++lane) {
      const std::size_t size = starts[lane + 1] - starts[lane];
      node.targets[lane] = starts[lane];
      node.sizes[lane] = size <= (kHasBalls || is_lowest ? kLeafSize<Shape> : 1)
                             ? static_cast<std::uint8_t>(size)
                             : Node::kInner;
    }
  }

  /// Numbers the frames of the latest level, and the nodes of the next.
  std::vector<Plan> plan_children(std::span<const Plan> level) {
    std::vector<Plan> next;
    auto number = static_cast<std::uint32_t>(hierarchy_.nodes.size() - level.size());
    for (const Plan& plan : level) {
      Node& node = hierarchy_.nodes[number];
      Node& parent = hierarchy_.nodes[plan.parent];
      node.frame = plan.own_frame ? static_cast<std::uint32_t>(hierarchy_.frames.size()) : parent.frame;
      if (plan.own_frame) hierarchy_.frames.emplace_back(*plan.own_frame).root = number;
      if (number > 0) {
        parent.targets[plan.lane] = plan.own_frame ? node.frame : number;
        parent.sizes[plan.lane] = plan.own_frame ? Node::kFramed : Node::kInner;
      }
      for (std::uint32_t lane = 0; lane < node.children; ++lane) {
        if (node.sizes[lane] != Node::kInner) continue;
        next.push_back(
            {{node.targets[lane], lane + 1 < node.children ? node.targets[lane + 1] : plan.slots.end},
             number,
             lane});
      }
      ++number;
    }
    return next;
  }

  static constexpr bool kHasBalls = std::same_as<Shape, Sphere>;
  static constexpr std::size_t kFillsNode = std::same_as<Shape, Box> ? 2 * kWidth : 11 * kLeafSize<Shape>;
  static constexpr std::size_t kShapesForThread = 4096;

  std::span<const Shape> shapes_;
  const parallel::Team& team_;
  parallel::Team alone_{1};
  Hierarchy& hierarchy_;
  parallel::PerWorker<parallel::KeySort> sorters_;
  /// By slot. Keys ascend within each frame.
  parallel::Buffer<Row> rows_;
  parallel::Buffer<std::uint32_t> keys_;
};

}  // namespace

template <class Shape>
parallel::Buffer<Row> build_nodes(std::span<const Shape> shapes, const parallel::Team& team,
                                  Hierarchy& hierarchy) {
  return Builder<Shape>(shapes, team, hierarchy).build();
}

template parallel::Buffer<Row> build_nodes(std::span<const Sphere>, const parallel::Team&, Hierarchy&);
template parallel::Buffer<Row> build_nodes(std::span<const Box>, const parallel::Team&, Hierarchy&);
template parallel::Buffer<Row> build_nodes(std::span<const Triangle>, const parallel::Team&, Hierarchy&);

}  // namespace carom::bvh
