#pragma once

#include <vector>

#include "dynamics/step/flow/inflow.hpp"

namespace carom::dynamics {

/// Places the grains of a fill slab by slab. Slabs that cannot touch each other form a *wave*, and are shared
/// out among the processes. The slabs and waves follow from the fill alone, and so do the places.
class SlabPlan {
 public:
  SlabPlan(const Inlet& inlet, std::uint64_t count, std::uint64_t usual_in_slab, const Snapshot& world);

  /// Returns those that this process has placed, by number. They may be fewer than all. All processes call it
  /// together, and once.
  std::vector<insertion::Grain> place();

 private:
  struct Slab {
    insertion::RegionShape shape;
    Box reach;
    /// The numbers of its grains, which are as many as suit its volume.
    std::uint64_t first_grain, end_grain;
    /// The slabs whose balls could touch its own, itself included.
    std::vector<std::size_t> neighbors{};
    std::uint64_t process = 0;
    bool is_full = false;
    /// Only in its process.
    std::vector<insertion::Grain> waiting{}, placed{};
  };
  struct Obstacle {
    std::size_t slab;
    Sphere ball;
  };

  void form_waves();
  /// For each slab.
  std::vector<std::vector<Sphere>> obstacles_to(std::span<const std::size_t> wave) const;
  void place_wave(std::span<const std::size_t> wave, std::uint64_t pass);
  bool pass_on_leftovers();
  bool is_own(const Slab& slab) const { return slab.process == world_.setup.ranks->share().number; }

  const Inlet& inlet_;
  const Snapshot& world_;
  std::vector<Slab> slabs_;
  std::vector<std::vector<std::size_t>> waves_;
};

}  // namespace carom::dynamics
