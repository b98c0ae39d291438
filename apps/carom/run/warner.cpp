#include "run/warner.hpp"

#include <fmt/format.h>

#include "carom/error.hpp"
#include "dynamics/step/engine.hpp"

namespace carom::command {

void Warner::look(const World& world) {
  latest_ = dynamics::warnings(dynamics::Engine::of(world).snapshot());
  for (const auto& [kind, text, pour] : latest_) {
    if (!seen_.emplace(kind, pour).second) continue;
    sentences_.push_back(fmt::format("at step {}, {}", world.steps(), text));
    fmt::print(stderr, "carom: warning: {}\n", sentences_.back());
  }
}

void Warner::check_pours(bool run_can_go_on) const {
  using enum dynamics::Warning::Kind;
  for (const dynamics::Warning& warning : latest_) {
    if (warning.kind == pour_stopped_short || (warning.kind == pour_behind && !run_can_go_on))
      throw Error(warning.text + "; give it a larger region, faster grains or a lower rate");
  }
}

}  // namespace carom::command
