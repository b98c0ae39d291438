#include "io/results/empty_measurements.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "dynamics/step/engine.hpp"

namespace carom::io {

std::vector<std::string> notes_on_empty_measurements(const World& world) {
  const dynamics::Snapshot now = dynamics::Engine::of(world).snapshot();
  std::vector<std::string> notes;
  const bool has_outflow =
      std::ranges::any_of(now.state.outlets, [](const Tally& tally) { return tally.balls > 0; });
  for (std::size_t k = 0; k < now.state.flows.size(); ++k) {
    if (has_outflow && world.options().probes[k].plane &&
        now.setup.ranks->merged(now.state.flows[k]).balls == 0)
      notes.push_back(
          fmt::format("{} has counted no flow; an outlet may take the balls before they reach its plane",
                      dynamics::name_of_probe(world.options(), k)));
  }
  for (std::size_t k = 0; k < now.state.fields.size(); ++k) {
    const auto& [samples, sums] = now.state.fields[k];
    if (samples == 0) {
      notes.push_back(fmt::format("field {} has had no sample, so its values are those of the last step", k));
    } else if (std::ranges::all_of(sums, [](double sum) { return sum == 0; })) {
      notes.push_back(fmt::format("field {} has had no ball in its box", k));
    }
  }
  return notes;
}

}  // namespace carom::io
