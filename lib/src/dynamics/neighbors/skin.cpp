#include "dynamics/neighbors/skin.hpp"

#include <algorithm>
#include <vector>

#include "geometry/limits.hpp"
#include "numeric/mix.hpp"

namespace carom::dynamics {
namespace {

// Costs, in units of filtering one candidate. They are fitted to the benchmark's regimes, and only roughly,
// since the sum is flat around the best skin.
constexpr double kRebuildCostPerBall = 35;
constexpr double kRebuildCostPerCandidate = 22;
constexpr double kContactCost = 5;

// The skins on offer, in diameters: from 1/128 to about 4.
constexpr double kThinnest = 1.0 / 128;
constexpr double kRatio = 1.25;
constexpr int kChoices = 29;
constexpr double kUsualSkin = 0.25;

/// A new skin must promise at most this fraction of the cost, or it would change with every list.
constexpr double kWorthChanging = 0.98;

/// Those that are no contacts grow with the volume of the skin. In a bed most of them nearly touch, so beyond
/// those they grow no faster than balls can be packed.
double candidates_with(double skin, double diameter, const ListRecord& latest) {
  constexpr double kMostForEachVolume = 4;
  const auto volume_of = [&](double gap) {
    const double growth = 1 + std::max(gap / diameter, kThinnest);
    return growth * growth * growth - 1;
  };
  const auto [balls, candidates, contacts] = latest.counts;
  const double for_each_volume = std::min(static_cast<double>(candidates - contacts) / volume_of(latest.skin),
                                          kMostForEachVolume * static_cast<double>(balls));
  return static_cast<double>(candidates) + for_each_volume * (volume_of(skin) - volume_of(latest.skin));
}

double rebuild_cost(double candidates, const ListRecord& latest) {
  return kRebuildCostPerBall * static_cast<double>(latest.counts.balls) +
         kRebuildCostPerCandidate * candidates;
}

/// A step evaluates all candidates, or filters them first. A list lasts until two balls may have closed the
/// skin.
double cost_per_step(double skin, double diameter, const ListRecord& latest) {
  const double candidates = candidates_with(skin, diameter, latest);
  const double step = std::min(kContactCost * candidates,
                               candidates + (kContactCost + 1) * static_cast<double>(latest.counts.contacts));
  return step + rebuild_cost(candidates, latest) / std::max(1.0, skin / latest.travel_per_step + 0.5);
}

}  // namespace

double small_diameter(const BallStore& balls) {
  constexpr std::size_t kSampleSize = 256;
  std::vector<double> radii;
  for (std::size_t k = 0; k < std::min(kSampleSize, balls.size()); ++k) {
    const double radius = balls.sphere[balls.size() <= kSampleSize ? k : mix(k) % balls.size()].radius;
    if (radius > 0) radii.push_back(radius);
  }
  if (radii.empty()) return 0;
  const auto lowest_tenth = radii.begin() + std::ssize(radii) / 10;
  std::ranges::nth_element(radii, lowest_tenth);
  return 2 * *lowest_tenth;
}

// As if they were a loose bed. Balls at rest will hardly stay so.
double first_skin(double diameter, double travel_per_step) {
  constexpr ListCounts kLooseBed{.balls = 1, .candidates = 5, .contacts = 2};
  constexpr double kLeastTravel = 1e-5;
  return next_skin(diameter,
                   {kLooseBed, kUsualSkin * diameter, std::max(travel_per_step, kLeastTravel * diameter)});
}

double next_skin(double diameter, const ListRecord& latest) {
  if (diameter == 0) return 0;
  if (latest.travel_per_step == 0) return std::max(latest.skin, kThinnest * diameter);
  double best = latest.skin;
  double least_cost = kWorthChanging * cost_per_step(latest.skin, diameter, latest);
  double skin = kThinnest * diameter;
  for (int choice = 0; choice < kChoices; ++choice, skin *= kRatio) {
    const double cost = cost_per_step(skin, diameter, latest);
    if (cost < least_cost) {
      least_cost = cost;
      best = skin;
    }
  }
  // The count of candidates says little about gaps much wider than the skin that gave it.
  return std::min({best, std::max(2 * latest.skin, kUsualSkin * diameter), kLargestLength});
}

bool is_worth_a_rebuild(double diameter, const ListRecord& latest, std::uint64_t age) {
  const double skin = next_skin(diameter, latest);
  if (diameter == 0 || latest.travel_per_step == 0 || skin >= latest.skin) return false;
  const double saving = cost_per_step(latest.skin, diameter, latest) - cost_per_step(skin, diameter, latest);
  return saving * static_cast<double>(age) >
         rebuild_cost(static_cast<double>(latest.counts.candidates), latest);
}

}  // namespace carom::dynamics
