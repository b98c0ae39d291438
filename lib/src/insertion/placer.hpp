#pragma once

#include <span>
#include <vector>

#include "carom/detector.hpp"
#include "geometry/contact_rule.hpp"
#include "insertion/grain_supply.hpp"
#include "insertion/region_shape.hpp"
#include "walls/wall_finder.hpp"

namespace carom::insertion {

/// Finds random places in a region where new balls touch nothing. They depend on the seed and on what stands
/// there, and not on its order or on the threads.
///
/// Sizes are drawn first and kept, and larger balls go first, so crowding does not favor the small.
class Placer {
 public:
  struct Site {
    const RegionShape& region;
    const GrainSupply& supply;
    std::span<const walls::MovingWall> walls;

    const Domain& domain;
    std::uint64_t seed;
  };

  /// `standing` has at least the balls that reach into the region.
  Placer(const Site& site, std::vector<Sphere> standing, int threads, const parallel::Team& team);

  /// Returns those of `waiting` that found room, and leaves the others. Both then ascend by number.
  std::vector<Grain> place(std::vector<Grain>& waiting);

 private:
  void place_alike(std::vector<Grain>& waiting);
  std::size_t round_size(std::span<const Grain> waiting) const;
  void propose(std::span<const Grain> grains, std::size_t tries);
  void avoid_balls();
  bool slide_clear(std::size_t proposal, double farthest, std::span<const Pair> near);
  std::span<Sphere> balls_of(std::size_t proposal) { return {&proposed_balls_[proposal * size_], size_}; }
  bool is_in_region(std::size_t proposal);
  void avoid_walls();
  std::vector<std::uint8_t> settle(std::span<const Grain> grains, std::size_t tries);

  Site site_;
  ContactRule rule_;
  const PeriodicCell& cell_;
  const parallel::Team& team_;
  Detector detector_;
  walls::WallFinder wall_finder_;
  /// The balls that new ones could touch.
  std::vector<Sphere> standing_;
  double largest_radius_ = 0;
  std::vector<Grain> placed_;
  std::uint64_t round_ = 0;
  /// How many balls a grain has.
  std::size_t size_;
  /// The same number of places for each grain of a round, and the balls of each.
  std::vector<Grain> proposals_;
  std::vector<Sphere> proposed_balls_;
  std::vector<std::uint8_t> blocked_;
};

}  // namespace carom::insertion
