#pragma once

#include <optional>
#include <span>

#include "dynamics/observe/box_in_cell.hpp"
#include "dynamics/step/setup.hpp"
#include "insertion/region_shape.hpp"

namespace carom::dynamics {

/// The balls that are measured: those of some types in a region. Without either, there is no such limit.
class Selection {
 public:
  /// `types` must outlive it. Throws Error for a region that is not valid.
  explicit Selection(const Setup& setup, const std::optional<Region>& region = {},
                     std::span<const std::uint32_t> types = {});

  /// As BoxInCell::check_span.
  void check_span() const {
    if (bounds_) bounds_->check_span();
  }

  bool has_region() const { return bounds_.has_value(); }
  bool is_everything() const { return !bounds_ && types_.empty(); }
  /// Of the region, which it must have.
  double volume() const;
  /// Where bins are counted from: the region's least corner, or the cell's origin.
  Vec3 corner() const { return bounds_ ? bounds_->box().min : cell_.origin(); }

  struct Presence {
    /// Images whose centers are in the region. A box goes from its least corner up to but not including its
    /// greatest.
    double centers = 0;
    /// The share of its volume.
    double share = 0;
  };
  Presence presence_of(const Sphere& ball, std::uint32_t type) const;
  /// Gives each image of a center that is in the region, or without a region the one in the cell.
  void for_each_place(Vec3 center, std::uint32_t type, parallel::FunctionRef<void(Vec3)> visit) const;

 private:
  Presence presence_of_image(const Sphere& ball) const;

  const PeriodicCell& cell_;
  Flatness flatness_;
  std::span<const std::uint32_t> types_;
  std::optional<BoxInCell> bounds_;
  /// None for a box.
  std::optional<insertion::RegionShape> shape_;
};

}  // namespace carom::dynamics
