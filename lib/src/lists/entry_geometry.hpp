#pragma once

#include <array>
#include <span>

#include "lists/rows.hpp"
#include "lists/snapshot.hpp"

namespace carom::lists {

/// The shift, offset and distance of each entry of a list, kept up with the balls between searches.
class EntryGeometry {
 public:
  /// The balls of a set now, and as they were at the search.
  struct Set {
    const BallView& balls;
    const Snapshot& snapshot;
  };

  explicit EntryGeometry(const NeighborListOptions& options)
      : wants_shifts_(options.shifts), wants_offsets_(options.offsets), wants_distances_(options.distances) {}

  /// Whether a host can tell the images of a ball apart.
  bool is_wanted() const { return wants_shifts_ || wants_offsets_ || wants_distances_; }

  /// Where a search is to put its shifts. Null if none are needed.
  parallel::Buffer<Shift>* start_anew(const Lattice& lattice);
  /// Keeps each entry's image the same, where the host has wrapped centers since. `sets` has one set or two.
  void follow_wraps(const Rows& rows, std::span<const Set> sets, const Lattice& then, const Lattice& now,
                    const parallel::Team& team);
  void measure(const Rows& rows, std::span<const Set> sets, const Lattice& lattice,
               const parallel::Team& team);

  Holdable<parallel::Buffer<Shift>> shifts;
  Holdable<parallel::Buffer<Vec3>> offsets;
  Holdable<parallel::Buffer<double>> distances;

 private:
  struct PerSet {
    /// What the shifts allow for so far. Empty for none.
    parallel::Buffer<Shift> unwrapping;
    parallel::Buffer<Shift> change;
    parallel::Buffer<Vec3> centers;
  };

  bool wants_shifts_, wants_offsets_, wants_distances_;
  std::array<PerSet, 2> sets_;
};

}  // namespace carom::lists
