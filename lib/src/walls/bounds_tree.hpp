#pragma once

#include <span>
#include <vector>

#include "bvh/tree.hpp"
#include "geometry/periodic_cell.hpp"

namespace carom::walls {

/// Tells which of many walls or outlets may be near a ball.
class BoundsTree {
 public:
  struct Entry {
    Box bounds;
    /// It sees the images of balls near the periodic cell, once that has been moved by this much.
    Vec3 cell_shift;
    std::uint32_t number;

    bool operator==(const Entry&) const = default;
  };

  explicit BoundsTree(const PeriodicCell& cell) : cell_(cell) {}

  /// Their numbers ascend. It costs little if they are as before.
  void assign(std::vector<Entry> entries, const parallel::Team& team);

  /// The numbers of all whose bounds may be within `reach` of an image of `center`, ascending. Valid while
  /// `scratch` is.
  std::span<const std::uint32_t> near(Vec3 center, double reach, std::vector<std::uint32_t>& scratch) const {
    return is_short() ? numbers_ : search(center, reach, scratch);
  }

  bool empty() const { return entries_.empty(); }
  /// Whether near() gives all, since looking at so few is quicker than a search.
  bool is_short() const { return entries_.size() <= kMostInShortList; }

 private:
  static constexpr std::size_t kMostInShortList = 4;

  const std::vector<std::uint32_t>& search(Vec3 center, double reach,
                                           std::vector<std::uint32_t>& found) const;
  void add_images(const Entry& entry, std::vector<Box>& boxes);

  const PeriodicCell& cell_;
  std::vector<Entry> entries_;
  /// For each entry of a short list, and otherwise for each row of the tree.
  std::vector<std::uint32_t> numbers_;
  /// Of the entries' images that meet the cell.
  bvh::Tree<Box> tree_;
};

}  // namespace carom::walls
