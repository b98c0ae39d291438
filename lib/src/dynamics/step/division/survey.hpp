#pragma once

#include <memory>

#include "dynamics/neighbors/verlet_list.hpp"
#include "dynamics/step/division/encounters.hpp"
#include "parallel/per_worker.hpp"
#include "search/swept_search.hpp"

namespace carom::dynamics {

/// A world, between two steps or two parts of one.
struct Outlook {
  const Setup& setup;
  const BallStore& balls;
  const Walls& walls;
  const Outlets& outlets;
  const VerletList& list;
  double time;
  /// Under a force law, a bound on the present ones, as a share of the smaller radius.
  double deepest_overlap;
};

/// A part is so short that the cell strains by at most this in it.
inline constexpr double kMostStrain = 1.0 / 64;

/// What the cell's flow can add to the speed of two balls that are at most `across` apart where they meet,
/// and that have so much `travel` of their own in a part.
inline double speed_by_flow(const PeriodicCell& cell, double across, double travel) {
  return cell.flows() ? 1.1 * cell.gradient().size() * (across + travel) : 0;
}

/// How fast balls move in the flow, and how fast that changes apart from gravity.
struct BallPace {
  Travel velocities{};
  double push = 0;
  /// The same for the external forces alone.
  double external_push = 0;
  /// As Outlook::deepest_overlap.
  double overlap = 0;
  /// The squared speed of the fastest ball, and its id.
  double top_square = 0;
  Id fastest = ~Id{0};
  bool has_frozen = false;
  /// Whether any ball is more than a point.
  bool has_size = false;
  /// As ClumpPace::haste. A float, to fit the one reduction of a step.
  float haste = 1;

  void add(const BallPace& other) {
    velocities.add(other.velocities);
    push = std::max(push, other.push);
    external_push = std::max(external_push, other.external_push);
    overlap = std::max(overlap, other.overlap);
    add_speed(other.top_square, other.fastest);
    has_frozen = has_frozen || other.has_frozen;
    haste = std::max(haste, other.haste);
    has_size = has_size || other.has_size;
  }
  void add_speed(double square, Id id) {
    if (std::tie(top_square, id) < std::tie(square, fastest))
      std::tie(top_square, fastest) = std::tie(square, id);
  }
};

/// Finds the encounters of a step: from the Verlet list as far as that reaches, and otherwise by a search.
class Survey {
 public:
  /// Of this process's balls, which have had their closing kick.
  BallPace measure(const Outlook& world);
  /// Tells the other processes what measure() has found of their ghosts.
  void share(Decomposition& ranks);

  /// How much of the list's room the longest part may use up. All processes ask together.
  struct Reach {
    double between_balls = 0;
    double to_walls = 0;
    /// The share of the first that the cell's flow has.
    double by_flow = 0;

    void add(const Reach& other) {
      between_balls = std::max(between_balls, other.between_balls);
      to_walls = std::max(to_walls, other.to_walls);
    }
  };
  Reach reach(const Outlook& world, const Encounters& encounters, const BallPace& pace,
              double most_radius) const;

  /// Of all processes. Patches with no ball of at most `suspect_mass` may be passed over.
  Need need(const Outlook& world, const Encounters& encounters, const BallPace& pace, Reach reach,
            double suspect_mass);

 private:
  BallPace measure_patch(const Outlook& world, std::size_t index);
  Encounters::Mover mover(const BallStore& balls, std::size_t slot) const {
    return {balls.sphere[slot],   balls.motion[slot],
            balls.id[slot],       std::bit_cast<double>(pushes_[slot]),
            balls.clump_of(slot), slot < hastes_.size() ? hastes_[slot] : 1};
  }
  /// Passes over the parts that are surely farther than `reach`, by their gaps at the balls' anchors.
  Need of_walls(const Outlook& world, const Encounters& encounters, std::span<const walls::NearPart> parts,
                double reach) const;
  Need of_listed_pairs(const Outlook& world, const Encounters& encounters, const Patch& patch, double reach,
                       std::size_t worker);
  Need of_swept_pairs(const Outlook& world, const Encounters& encounters, const BallPace& pace,
                      double by_flow);
  void find_walls_in_reach(const Outlook& world, const Encounters& encounters);

  /// By slot, as bits, since those can be sent to other processes.
  parallel::Buffer<std::uint64_t> pushes_;
  /// Empty without clumps. A ghost needs none, since its own process judges its pairs too.
  parallel::Buffer<double> hastes_;
  /// By patch.
  std::vector<double> least_masses_;
  parallel::PerWorker<parallel::Buffer<std::uint64_t>> in_reach_;
  // These are made only if a ball outruns the list.
  std::unique_ptr<SweptSearch> search_;
  Domain searched_domain_;
  std::unique_ptr<walls::WallFinder> wall_finder_;
};

}  // namespace carom::dynamics
