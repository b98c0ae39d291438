#include "dynamics/neighbors/skin.hpp"

#include <algorithm>
#include <vector>

#include "geometry/limits.hpp"
#include "numeric/mix.hpp"

namespace carom::dynamics {
namespace {

// What a rebuild costs, in units of one step's work on one candidate. Fitted to a gas and a granular flow,
// and only roughly, since the cost is flat around the best skin.
constexpr double kRebuildCostPerBall = 30;
constexpr double kRebuildCostPerCandidate = 15;

// The skins on offer, in diameters: from 1/32 to about 4.
constexpr double kThinnest = 1.0 / 32;
constexpr double kRatio = 1.25;
constexpr int kChoices = 23;

/// A new skin needs a new detector with cold buffers, so it must promise at most this fraction of the cost.
constexpr double kWorthChanging = 0.95;

/// Candidates grow with the cube of the reach, and a list lasts until two balls may have closed the skin.
double cost_per_step(double skin, double diameter, const ListRecord& latest) {
  const double growth = (diameter + skin) / (diameter + latest.skin);
  const double candidates = static_cast<double>(latest.candidates) * (growth * growth * growth);
  const double rebuild =
      kRebuildCostPerBall * static_cast<double>(latest.balls) + kRebuildCostPerCandidate * candidates;
  return candidates + rebuild / std::max(1.0, skin / latest.travel_per_step + 0.5);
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

double first_skin(double diameter) { return diameter / 4; }

double next_skin(double diameter, const ListRecord& latest) {
  if (diameter == 0 || latest.travel_per_step == 0) return first_skin(diameter);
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
  return std::min({best, std::max(2 * latest.skin, first_skin(diameter)), kLargestLength});
}

}  // namespace carom::dynamics
