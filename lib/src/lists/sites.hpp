#pragma once

#include <span>

#include "carom/pair.hpp"
#include "lists/snapshot.hpp"

namespace carom::lists {

/// A place among Sites.
using Site = std::uint32_t;

/// A ball that is far out in a periodic cell is wrapped with more rounding than the others. Its sites are
/// then larger than any ball, by enough to cover that.
struct Padding {
  bool is_needed = false;
  /// The most that goes without.
  double usual_blur = 0;
  double reach = 0;
  double largest_radius = 0;
};

/// A set of balls, made to look like one in open space. Each ball has a *home* in the periodic cell, and a
/// further site for each image near the cell. Sites ascend by row and then by shift, as a row of the list
/// does.
class Sites {
 public:
  /// `spill` is how many steps beyond the cell images are wanted. Does nothing, and returns false, if the
  /// balls have not changed and the present sites will do. Throws Error if there would be too many.
  bool place(const Snapshot& snapshot, bool has_changed, const Lattice& lattice, Vec3 spill,
             const Padding& padding, const parallel::Team& team);

  const Snapshot& snapshot() const { return *snapshot_; }
  std::size_t row_count() const { return snapshot_->balls().size(); }
  std::span<const Sphere> all() const { return are_rows() ? snapshot_->balls() : spheres_; }

  /// Bounds for the sites.
  double least_radius() const { return snapshot_->sizes().least_radius; }
  double largest_radius() const { return largest_radius_; }
  /// Only the exact rule can accept the pairs of such a site.
  bool is_padded(double radius) const { return padding_.is_needed && radius > padding_.largest_radius; }

  /// Whether each site is the row of its number.
  bool are_rows() const { return lattice_.is_open(); }
  Row row_of(Site site) const { return are_rows() ? site : rows_[site]; }
  Site home_of(std::size_t row) const { return are_rows() ? static_cast<Site>(row) : homes_[row]; }
  /// From the ball's own center.
  Vec3 shift_of(Site site) const {
    return are_rows()
               ? Vec3{}
               : lattice_.nearest_shift(spheres_[site].center - snapshot_->balls()[rows_[site]].center);
  }

 private:
  double padded_radius(const Sphere& ball) const;
  void spread(const parallel::Team& team);

  const Snapshot* snapshot_ = nullptr;
  Lattice lattice_;
  Vec3 spill_;
  Padding padding_;
  double largest_radius_ = 0;
  parallel::Buffer<Sphere> spheres_;
  parallel::Buffer<Row> rows_;
  parallel::Buffer<Site> homes_;
};

}  // namespace carom::lists
