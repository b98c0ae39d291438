#include "dynamics/observe/warnings.hpp"

#include "dynamics/observe/observation.hpp"
#include "dynamics/observe/time_step.hpp"
#include "geometry/limits.hpp"

namespace carom::dynamics {

std::vector<Warning> warnings(Engine& engine) {
  // In radii. Soft grains that are chosen for speed reach a quarter in their hardest impacts.
  constexpr double kDeepestSoundOverlap = 0.5;
  std::vector<Warning> found = step_warnings(engine);
  if (const double overlap = deepest_overlap_in_steps(engine);
      engine.law().gives_loads() && overlap > kDeepestSoundOverlap) {
    found.push_back({Warning::Kind::deep_overlap, "grains have overlapped by " +
                                                      to_text(std::round(100 * overlap)) +
                                                      "% of their radius, far past where the law holds; make "
                                                      "them stiffer, or start with less overlap"});
  }
  for (std::size_t k = 0; k < engine.pours.size(); ++k) {
    const PourSource& source = engine.sources()[k];
    const std::optional<std::string> shortfall = source.shortfall(engine.pours[k], engine);
    if (!shortfall) continue;
    found.push_back(
        source.is_over(engine)
            ? Warning{Warning::Kind::pour_stopped_short, "a pour has stopped short: " + *shortfall, k}
            : Warning{Warning::Kind::pour_behind, "a pour is behind its rate: " + *shortfall, k});
  }
  return found;
}

}  // namespace carom::dynamics
