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
    constexpr std::size_t kAhead = 16;
    const parallel::Stage stage("refit");
    take(size(), shape_of, team, [&](std::size_t row) {
      if (row + kAhead < size()) __builtin_prefetch(&shapes_[slots_[row + kAhead]], 1);
      return &shapes_[slots_[row]];
    });
    return fit_boxes<Shape>(shapes_, false, team, hierarchy_);
  }

  std::size_t size() const { return shapes_.size(); }
  const Shape& shape(Slot slot) const { return shapes_[slot]; }
  Row row(Slot slot) const { return rows_[slot]; }
  Slot slot(std::size_t row) const { return slots_[row]; }
  const Hierarchy& hierarchy() const { return hierarchy_; }

  Walk walk(double worst_score, std::size_t bunch, Receiver receive, double blur = 0) const {
    const Sphere* balls = nullptr;
    if constexpr (std::same_as<Shape, Sphere>) balls = shapes_.data();
    return {hierarchy_, balls, blur, worst_score, bunch, receive};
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

 private:
  struct LeastRadius {
    double radius = HUGE_VAL;

    void add(const LeastRadius& other) { radius = std::min(radius, other.radius); }
  };

  template <class ShapeOf, class Place>
  void take(std::size_t count, const ShapeOf& shape_of, const parallel::Team& team, const Place& place) {
    const LeastRadius least =
        parallel::merge_blocks(count, parallel::kRowsToCopy, team, [&](std::size_t begin, std::size_t end) {
          LeastRadius own;
          for (std::size_t row = begin; row < end; ++row) {
            const Shape shape = shape_of(row);
            *place(row) = shape;
            if constexpr (std::same_as<Shape, Sphere>) own.add({shape.radius});
          }
          return own;
        });
    hierarchy_.least_radius = least.radius < HUGE_VAL ? least.radius : 0;
  }

  Hierarchy hierarchy_;
  /// These two are by slot.
  parallel::Buffer<Shape> shapes_;
  parallel::Buffer<Row> rows_;
  parallel::Buffer<Slot> slots_;
};

}  // namespace carom::bvh
