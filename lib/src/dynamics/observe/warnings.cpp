#include "dynamics/observe/warnings.hpp"

#include "dynamics/observe/observation.hpp"
#include "dynamics/step/flow/inflow.hpp"
#include "geometry/limits.hpp"

namespace carom::dynamics {

std::vector<Warning> warnings(const Snapshot& world) {
  // In radii. Soft grains that are chosen for speed reach a quarter in their hardest impacts.
  constexpr double kDeepestSoundOverlap = 0.5;
  std::vector<Warning> found;
  if (const double overlap = peak_overlap_in_steps(world);
      world.setup.force_law != nullptr && overlap > kDeepestSoundOverlap) {
    found.push_back(
        {Warning::Kind::deep_overlap, "grains have overlapped by " + to_text(std::round(100 * overlap)) +
                                          "% of their radius, far past where the law holds; make "
                                          "them stiffer or less cohesive, or start with less overlap"});
  }
  for (std::size_t k = 0; k < world.state.pours.size(); ++k) {
    const PourSource& source = world.sources[k];
    const std::optional<std::string> shortfall = source.shortfall(world.state.pours[k], world.state);
    if (!shortfall) continue;
    found.push_back(
        source.is_over(world.state)
            ? Warning{Warning::Kind::pour_stopped_short, "a pour has stopped short: " + *shortfall, k}
            : Warning{Warning::Kind::pour_behind, "a pour is behind its rate: " + *shortfall, k});
  }
  return found;
}

}  // namespace carom::dynamics
