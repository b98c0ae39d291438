#include "dynamics/step/trouble.hpp"

#include <string>

#include "carom/error.hpp"

namespace carom::dynamics {

void Trouble::report(std::uint64_t step, const PeriodicCell& cell) const {
  const std::string when = "step " + std::to_string(step) + ": ";
  const auto ball = [](Id id) { return "the ball with id " + std::to_string(id); };
  if (bad_load)
    throw Error(when + "the coupling's load on " + ball(*bad_load) +
                " was dropped; it must be finite, at most 1e150, and zero on a ball without mass or inertia");
  if (runaway)
    throw Error(when + ball(*runaway) + " would fly past 1e150" + (cell.is_open() ? "" : " or 2^32 periods") +
                ", and was stopped");
  if (runaway_wall)
    throw Error(when + "wall " + std::to_string(*runaway_wall) + " would fly past 1e150, and was stopped");
  if (whirling)
    throw Error(when + "the clump of " + ball(*whirling) +
                " would turn more than 20 times in one step, and was stopped");
  const auto partner = [&](const ContactKey& key) {
    return key.with_wall ? "wall " + std::to_string(key.b) : ball(key.b);
  };
  if (crushed)
    throw Error(when + ball(crushed->a) + " is crushed against " + partner(*crushed) +
                ": the walls have left no room for its center");
  if (blow_up)
    throw Error(
        when + ball(blow_up->a) + " blew up against " + partner(*blow_up) +
        ": their force is too large for a number, or is NaN. Make them softer, or start with less overlap");
  if (too_fast) {
    const bool is_alone = !too_fast->with_wall && too_fast->a == too_fast->b;
    throw Error(when + ball(too_fast->a) + (is_alone ? " moves" : " meets " + partner(*too_fast)) +
                " too fast or too stiffly for a step of at most 2^20 parts, each at least 2^-40 of it. Use a "
                "shorter dt, or check the units and any walls that close in");
  }
}

}  // namespace carom::dynamics
