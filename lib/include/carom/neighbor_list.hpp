#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "carom/ball_view.hpp"
#include "carom/detail/empty_braces.hpp"
#include "carom/export.h"
#include "carom/pair.hpp"
#include "carom/search_options.hpp"
#include "carom/search_stats.hpp"

namespace carom {

/// How two radii give the distance out to which their balls are neighbors.
enum class Radii : unsigned char {
  sum,     ///< The balls touch.
  larger,  ///< One holds the other's center, as with the smoothing lengths of SPH.
};

/// How many of the cell's edges a, b and c to add to a neighbor's center to get the image that is meant.
using Shift = std::array<std::int32_t, 3>;

struct NeighborListOptions {
  /// The extra gap across which balls are listed. A wider one needs fewer rebuilds and lists more.
  double skin = 0;
  /// Whether a pair is in the rows of both its balls, or only in that of the lower.
  bool full = false;
  /// The list holds every pair that a search with these would find.
  SearchOptions search{};
  /// If not 0, this takes the place of the sum of two radii, and no radius is read.
  double cutoff = 0;
  Radii radii = Radii::sum;

  /// What to give for each entry. With any of these, a periodic cell may be as small as it likes: a pair is
  /// listed once for each image in reach, and so is a ball with its own images.
  bool shifts = false;
  bool offsets = false;
  bool distances = false;
};

/// What the latest update cost. `reduce_seconds` went on shifts, offsets and distances.
struct NeighborListStats : SearchStats {
  /// How many balls were sorted into space. Those of a set that has not changed mostly are not.
  std::uint64_t binned_balls = 0;
};

/// Each ball's neighbors, for a host with its own force law and integrator. It also lists balls that do not
/// touch, so test each. Use each list from one thread at a time; const members are safe from many.
class CAROM_API NeighborList {
 public:
  /// Throws Error for an option out of range.
  explicit NeighborList(const NeighborListOptions& options = {});
  explicit NeighborList(detail::EmptyBraces /*defaults*/) : NeighborList() {}
  NeighborList(NeighborList&&) noexcept;
  NeighborList& operator=(NeighborList&&) noexcept;
  ~NeighborList();

  /// Call whenever the balls have changed in any way. Searches again only if a pair could otherwise be
  /// missed, and returns whether it did. Throws Error as a search does, and leaves the list empty.
  bool update(const BallView& balls);
  /// The same for a row for each ball of `first`, that lists balls of `second`. `full` plays no part.
  bool update_between(const BallView& first, const BallView& second);

  /// Replaces the domain, from the next update on. A cell that changes a little, with the balls moving along,
  /// uses up only some of the skin. Throws Error, and changes nothing, for edges that make no cell.
  void set_cell(const Cell& cell);

  /// The number of rows.
  std::size_t size() const;
  /// Ascending. Like every span here, valid until the next update.
  std::span<const Row> neighbors(std::size_t row) const;
  /// Compressed rows: the neighbors of `row` are rows()[starts()[row]] up to starts()[row + 1].
  std::span<const std::uint64_t> starts() const;
  std::span<const Row> rows() const;

  /// One for each of rows(), as of the latest update. Each throws Error unless the options ask for it. The
  /// images of one neighbor ascend by shift, and an offset leads from the row's center to that image.
  std::span<const Shift> shifts() const;
  std::span<const Vec3> offsets() const;
  std::span<const double> distances() const;

  /// For as long as the result lives, the present spans stay valid and unchanged. Updates take new memory
  /// meanwhile.
  std::shared_ptr<const void> hold() const;

  /// From one center to the nearest image of another, as the contact rule has it.
  Vec3 offset(Vec3 from, Vec3 to) const;

  /// The skin in use. It is thinner than the option where it would bring a second image into a list that
  /// cannot tell images apart.
  double skin() const;
  const NeighborListStats& stats() const;

 private:
  class CAROM_PRIVATE Impl;
  std::unique_ptr<Impl> impl_;
};

/// The rows in an order that keeps neighbors close, for a host to sort its own arrays by: new row k is old
/// row order[k]. Of `options`, `domain` and `threads` matter. Throws Error for a number out of range.
CAROM_API std::vector<Row> spatial_order(const BallView& balls, const SearchOptions& options = {});

}  // namespace carom
