#pragma once

#include <span>

#include "bvh/hierarchy.hpp"
#include "carom/pair.hpp"
#include "geometry/morton.hpp"
#include "parallel/merge_blocks.hpp"

namespace carom::bvh {

/// Some of the shapes of a tree that is being built.
template <class Shape>
struct Part {
  static constexpr std::size_t kSampleSize = 16;

  std::span<const Shape> shapes;
  std::span<const Row> rows;
  double least_radius;

  const Shape& operator[](std::size_t k) const { return shapes[rows[k]]; }
  Box box_in(const NodeFrame& frame, std::size_t k) const {
    constexpr std::size_t kAhead = 24;
    if (k + kAhead < rows.size()) parallel::prefetch(&(*this)[k + kAhead], 1);
    return frame.box_of((*this)[k], least_radius);
  }

  /// Calls `visit(k)` for a few, evenly spread.
  template <class Visit>
  std::size_t sample(const Visit& visit) const {
    const std::size_t count = std::min(rows.size(), kSampleSize);
    for (std::size_t k = 0; k < count; ++k) visit((2 * k + 1) * rows.size() / (2 * count));
    return count;
  }
};

/// A Morton curve through a part's centers, of 1,024 cells a side. Large shapes and strays come after all
/// others, so that they do not swell the boxes of small ones.
class Curve {
 public:
  /// Moves and scales `frame` to suit the part.
  template <class Shape>
  Curve(const Part<Shape>& part, const parallel::Team& team, NodeFrame& frame) {
    const Survey survey = centered_survey(part, team, frame);
    const Vec3 spreads = survey.centers.max - survey.centers.min;
    const double spread = largest_component(spreads);
    frame.scale = 1 / power_of_two_in(std::max(spread + survey.most_size, kLeastLength));

    // Beside a giant, floats could not tell the others apart. Without cells they will get a frame of their
    // own.
    constexpr double kGiant = 32;
    if (survey.most_size > kGiant * std::max(spread, survey.least_size)) {
      large_above_ = survey.most_size / kGiant;
      return;
    }
    // Cells would shed three decades of strays with each level, where floats can tell five apart.
    if (const Sphere bulk = bulk_of(part); bulk.radius > 0 && 0x1p-27 * spread > bulk.radius)
      core_ = {bulk.center, 0x1p-18 * spread};
    large_above_ = std::max(spread / 8, 8 * survey.least_size);
    const Vec3 shape = cell_shape(part, frame, std::max(spread, kLeastLength));
    const double cells =
        kCells / std::max({spreads.x / shape.x, spreads.y / shape.y, spreads.z / shape.z, kLeastLength});
    cells_per_length_ = {cells / shape.x, cells / shape.y, cells / shape.z};
    corner_ = -0.5 * spreads;
  }

  /// Of a shape, and its box in that frame.
  template <class Shape>
  std::uint32_t key(const Shape& shape, const Box& box) const {
    const Vec3 place = middle(box) - corner_;
    const auto cell = [&](std::size_t axis) {
      return static_cast<std::uint32_t>(std::clamp(place[axis] * cells_per_length_[axis], 0.0, kCells));
    };
    if (largest_component(center_of(shape) - core_.center) < core_.radius) return 0;
    return (core_.radius > 0 || size_of(box) > large_above_ ? 1U << 30 : 0) |
           interleaved(cell(0), cell(1), cell(2));
  }

 private:
  static constexpr double kCells = 1023.999;
  /// Its reciprocal times any coordinate is finite.
  static constexpr double kLeastLength = 0x1p-500;

  struct Survey {
    Box centers = kNoBox;
    double least_size = HUGE_VAL;
    double most_size = 0;

    void add(const Survey& other) {
      centers = joined(centers, other.centers);
      least_size = std::min(least_size, other.least_size);
      most_size = std::max(most_size, other.most_size);
    }
  };

  static double size_of(const Box& box) { return largest_component(box.max - box.min); }

  template <class Shape>
  static Survey centered_survey(const Part<Shape>& part, const parallel::Team& team, NodeFrame& frame) {
    constexpr std::size_t kShapesInBlock = 8192;
    frame.place.origin = center_of(part[0]);
    const Survey survey = parallel::merge_blocks(
        part.rows.size(), kShapesInBlock, team, [&](std::size_t begin, std::size_t end) {
          Survey own;
          for (std::size_t k = begin; k < end; ++k) {
            const Box box = part.box_in(frame, k);
            own.add({{middle(box), middle(box)}, size_of(box), size_of(box)});
          }
          return own;
        });
    frame.place.origin = frame.place.point_out(middle(survey.centers));
    return survey;
  }

  /// Around half of a sample's centers.
  template <class Shape>
  static Sphere bulk_of(const Part<Shape>& part) {
    std::array<double, Part<Shape>::kSampleSize> numbers{};
    const auto median_of = [&](const auto& number_of) {
      auto last = numbers.begin();
      const auto median =
          numbers.begin() + part.sample([&](std::size_t k) { *last++ = number_of(center_of(part[k])); }) / 2;
      std::nth_element(numbers.begin(), median, last);
      return *median;
    };
    Vec3 middle;
    for (std::size_t axis = 0; axis < 3; ++axis)
      middle[axis] = median_of([=](Vec3 center) { return center[axis]; });
    return {middle, median_of([=](Vec3 center) { return largest_component(center - middle); })};
  }

  /// Cells are as long and thin as the shapes are, so that shapes which lie side by side stay together. The
  /// greatest side is 1.
  template <class Shape>
  static Vec3 cell_shape(const Part<Shape>& part, const NodeFrame& frame, double spread) {
    const double spacing = spread / std::cbrt(static_cast<double>(part.rows.size()));
    Vec3 sides;
    part.sample([&](std::size_t k) {
      const Box box = part.box_in(frame, k);
      sides += (box.max - box.min) + Vec3{spacing, spacing, spacing};
    });
    constexpr double kThinnest = 0x1p-20;
    return sides / largest_component(sides) + Vec3{kThinnest, kThinnest, kThinnest};
  }

  Vec3 corner_;
  Vec3 cells_per_length_;
  double large_above_ = 0;
  /// If there are far strays: around all others, in the world's coordinates.
  Sphere core_{};
};

}  // namespace carom::bvh
