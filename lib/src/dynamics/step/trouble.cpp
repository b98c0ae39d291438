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
  if (blow_up)
    throw Error(when + ball(blow_up->a) + " blew up against " +
                (blow_up->with_wall ? "wall " + std::to_string(blow_up->b) : ball(blow_up->b)) +
                ": their force would fling it farther than its size in one step. Use a shorter dt, or start "
                "with less overlap");
}

}  // namespace carom::dynamics
