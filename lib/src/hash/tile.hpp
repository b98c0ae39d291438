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
  /// Two classes that are too crowded for their grids.
  struct Crowds {
    std::span<const Copy<S>> seekers, sought;
  };

  /// Where to put the residents, and after them the oversize members, before calling arrange().
  parallel::Buffer<Copy<S>>& copies() { return copies_; }

  /// With `has_kinds`, some may be of a second set, or points under a strict rule.
  void arrange(std::size_t residents, bool has_kinds);

  /// If cells too coarse for their members make this tile slow, about how many members crowd together.
  /// Otherwise 0.
  std::size_t clump_size() const;

  /// Roughly how many pair tests the scans will make.
  double tests() const;

  /// All the work, in pieces of at most `slots` seekers.
  std::span<const Scan> plan_scans(std::size_t slots);

  /// The rest of the work.
  std::span<const Crowds> crowds() const { return crowds_; }

  static void run(const Scan& scan, Settler<S>& settler);

 private:
  struct SizeClass {
    std::span<const Copy<S>> copies;
    const Grid<S>* grid;
  };

  void classify(std::span<const Copy<S>> residents, const std::array<float, kSizes<S>>& limits);
  void add_class(std::span<const Copy<S>> copies, const Bounds<S>& bounds);
  void add_oversize(std::span<Copy<S>> oversize);
  void pair_up(const SizeClass& seekers, const SizeClass& sought);
  const Grid<S>& grid_to_search(const SizeClass& sought, const Grid<S>& seekers);
  Grid<S>& spare_grid();

  parallel::Buffer<Copy<S>> copies_;
  parallel::Buffer<Copy<S>> by_class_;
  parallel::Buffer<std::uint16_t> class_of_;
  GridBuilder<S> builder_;
  std::deque<Grid<S>> grids_;
  std::size_t grids_used_ = 0;
  std::vector<SizeClass> classes_;
  std::vector<Scan> pairings_;
  std::vector<Scan> scans_;
  std::vector<Crowds> crowds_;
};

}  // namespace carom::hash
