#pragma once

#include <deque>
#include <span>
#include <vector>

#include "hash/grid.hpp"
#include "hash/scan.hpp"

namespace carom::hash {

/// One tile at work: its copies in classes of similar size, each class with a grid of its own.
template <Shape S>
class Tile {
 public:
  /// One class against itself or another, for some of its slots.
  struct Scan {
    const Grid<S>* seekers;
    SlotRange slots;
    const Grid<S>* grid;
  };

  /// Where to put the residents, and after them the oversize members, before calling arrange().
  parallel::Buffer<Copy<S>>& copies() { return copies_; }

  void arrange(std::size_t residents, bool two_sets);

  /// If cells too coarse for their members make this tile slow, about how many members crowd together.
  /// Otherwise 0.
  std::size_t clump_size() const;

  /// Roughly how many pair tests the scans will make.
  double tests() const;

  /// All the work, in pieces of at most `slots` seekers.
  std::span<const Scan> plan_scans(std::size_t slots);

  static void run(const Scan& scan, Settler<S>& settler);

 private:
  void classify(std::span<const Copy<S>> residents, const std::array<float, kSizes<S>>& limits);
  Grid<S>& add_class();

  parallel::Buffer<Copy<S>> copies_;
  parallel::Buffer<Copy<S>> by_class_;
  parallel::Buffer<std::uint16_t> class_of_;
  GridBuilder<S> builder_;
  /// Smallest first. The oversize members come after the gridded classes.
  std::deque<Grid<S>> classes_;
  std::size_t class_count_ = 0;
  std::size_t gridded_count_ = 0;
  std::vector<Scan> scans_;
};

}  // namespace carom::hash
