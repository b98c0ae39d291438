#pragma once

#include <span>

#include "bvh/builder.hpp"
#include "bvh/fit.hpp"
#include "bvh/walk.hpp"
#include "parallel/arrays.hpp"
#include "parallel/merge_blocks.hpp"
#include "parallel/stage.hpp"

namespace carom::bvh {

/// A hierarchy and its shapes, in open space. It trusts its caller.
template <class Shape>
class Tree {
 public:
  Tree() = default;

  /// Of `shape_of(row)` for each row below `count`.
  template <class ShapeOf>
  Tree(std::size_t count, const ShapeOf& shape_of, const parallel::Team& team) {
    const parallel::Stage stage("build");
    parallel::Buffer<Shape> by_row;
    by_row.reset(count);
    take(count, shape_of, team, [&](std::size_t row) { return &by_row[row]; });
    rows_ = build_nodes<Shape>(by_row, team, hierarchy_);
    shapes_.reset(count);
    slots_.reset(count);
    parallel::for_each_row(count, team, [&](std::size_t slot) {
      shapes_[slot] = by_row[rows_[slot]];
      slots_[rows_[slot]] = static_cast<Slot>(slot);
    });
    fit_boxes<Shape>(shapes_, true, team, hierarchy_);
  }

  /// Takes the same rows as they are now. Returns false if the tree has decayed, and must not be used.
  template <class ShapeOf>
  [[nodiscard]] bool refit(const ShapeOf& shape_of, const parallel::Team& team) {
    constexpr std::size_t kAhead = 32;
    const parallel::Stage stage("refit");
    take(size(), shape_of, team, [shapes = shapes_.data(), slots = std::span(slots_)](std::size_t row) {
      if (row + kAhead < slots.size()) __builtin_prefetch(shapes + slots[row + kAhead], 1);
      return shapes + slots[row];
    });
    return fit_boxes<Shape>(shapes_, false, team, hierarchy_);
  }

  std::size_t size() const { return shapes_.size(); }
  const Shape& shape(Slot slot) const { return shapes_[slot]; }
  std::span<const Row> rows() const { return rows_; }
  Slot slot(std::size_t row) const { return slots_[row]; }
  const Hierarchy& hierarchy() const { return hierarchy_; }

  Walk walk(double worst_score, std::size_t bunch, Receiver receive, double blur = 0) const {
    const Sphere* balls = nullptr;
    if constexpr (std::same_as<Shape, Sphere>) balls = shapes_.data();
    const Triangle* triangles = nullptr;
    if constexpr (std::same_as<Shape, Triangle>) triangles = shapes_.data();
    return {hierarchy_, balls, triangles, rows_.data(), blur, worst_score, bunch, receive};
  }

  /// Calls `visit(row)` for each shape within `reach` of a box, and for a few others, in no order.
  template <class Visit>
  void for_each_near(const Box& core, double reach, const Visit& visit) const {
    const auto receive = [&](std::span<const Slot> slots) {
      for (const Slot slot : slots) visit(rows_[slot]);
      return reach;
    };
    walk_around(walk(reach, kMostInBunch, receive), core);
  }

  /// False only if no shape is within `reach` of a point.
  bool may_be_near(Vec3 point, double reach) const {
    bool is_found = false;
    const auto stop = [&](std::span<const Slot>) {
      is_found = true;
      return -HUGE_VAL;
    };
    walk_outward(walk(reach, 1, stop), point, DistanceTo::surface);
    return is_found;
  }

 private:
  struct Radii {
    double least = HUGE_VAL;
    double most = 0;

    void add(const Radii& other) { *this = {std::min(least, other.least), std::max(most, other.most)}; }
  };

  template <class ShapeOf, class Place>
  void take(std::size_t count, const ShapeOf& shape_of, const parallel::Team& team, const Place& place) {
    const Radii radii =
        parallel::merge_blocks(count, parallel::kRowsToCopy, team, [&](std::size_t begin, std::size_t end) {
          Radii own;
          const ShapeOf own_reader = shape_of;
          for (std::size_t row = begin; row < end; ++row) {
            const Shape shape = own_reader(row);
            *place(row) = shape;
            if constexpr (std::same_as<Shape, Sphere>) own.add({shape.radius, shape.radius});
          }
          return own;
        });
    hierarchy_.least_radius = std::min(radii.least, radii.most);
    hierarchy_.most_radius = radii.most;
  }

  Hierarchy hierarchy_;
  /// These two are by slot.
  parallel::Buffer<Shape> shapes_;
  parallel::Buffer<Row> rows_;
  parallel::Buffer<Slot> slots_;
};

}  // namespace carom::bvh
