#include "walls/bounds_tree.hpp"

#include <algorithm>

namespace carom::walls {
namespace {

/// Covers the rounding of an image, as a share of the numbers that it comes from.
constexpr double kImageRounding = 0x1p-38;

}  // namespace

void BoundsTree::assign(std::vector<Entry> entries, const parallel::Team& team) {
  if (entries == entries_) return;
  entries_.clear();
  numbers_.clear();
  std::vector<Box> boxes;
  for (const Entry& entry : entries)
    entries.size() > kMostInShortList ? add_images(entry, boxes) : numbers_.push_back(entry.number);
  tree_ = {boxes.size(), [&](std::size_t row) { return boxes[row]; }, team};
  entries_ = std::move(entries);
}

void BoundsTree::add_images(const Entry& entry, std::vector<Box>& boxes) {
  // No image that an entry sees is more than a period from its cell, and no ball reaches farther than
  // another.
  constexpr double kMostPeriodsOut = 2;
  Box edges = bvh::kNoBox;
  for (const Vec3 corner : corners_of(entry.bounds))
    edges = joined(edges, {cell_.place_in_cell(corner), cell_.place_in_cell(corner)});
  const Vec3 shift = cell_.in_edges(entry.cell_shift);
  const auto periods = [&](std::size_t axis, double place) {
    return std::floor(std::clamp(place, shift[axis] - kMostPeriodsOut, shift[axis] + 1 + kMostPeriodsOut));
  };
  const Vec3 first{periods(0, edges.min.x), periods(1, edges.min.y), periods(2, edges.min.z)};
  const Vec3 more = Vec3{periods(0, edges.max.x), periods(1, edges.max.y), periods(2, edges.max.z)} - first;
  for (int a = 0; a <= more.x; ++a) {
    for (int b = 0; b <= more.y; ++b) {
      for (int c = 0; c <= more.z; ++c) {
        const Vec3 move =
            (first.x + a) * cell_.edge(0) + (first.y + b) * cell_.edge(1) + (first.z + c) * cell_.edge(2);
        const Box box{entry.bounds.min - move, entry.bounds.max - move};
        boxes.push_back(grown(
            box, kImageRounding * (sum_of_sizes(move) + sum_of_sizes(entry.cell_shift) + cell_.extent())));
        numbers_.push_back(entry.number);
      }
    }
  }
}

const std::vector<std::uint32_t>& BoundsTree::search(Vec3 center, double reach,
                                                     std::vector<std::uint32_t>& found) const {
  found.clear();
  reach += kImageRounding * (sum_of_sizes(center) + cell_.extent());
  const auto look_near = [&](Vec3 point) {
    tree_.for_each_near({point, point}, reach, [&](Row row) { found.push_back(numbers_[row]); });
  };
  if (cell_.is_open()) {
    look_near(center);
  } else {
    for (const Vec3 image : cell_.images_near_cell(center, reach, {})) look_near(image);
  }
  std::ranges::sort(found);
  found.erase(std::ranges::unique(found).begin(), found.end());
  return found;
}

}  // namespace carom::walls
