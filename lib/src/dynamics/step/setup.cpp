#include "dynamics/step/setup.hpp"

#include <algorithm>

#include "carom/error.hpp"
#include "dynamics/step/cell/deformation.hpp"
#include "dynamics/step/division/step_rule.hpp"
#include "geometry/limits.hpp"
#include "options/declared.hpp"

namespace carom::dynamics {
namespace {

WorldOptions checked(const WorldOptions& options) {
  check_threads(options.threads);
  options::check_divisor("dt", options.dt);
  check_vector("gravity", options.gravity);
  check_cell_motion(options);
  const PeriodicCell cell(options.domain);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (dot(cell.edge(axis), Flatness(options.flat).normal()) != 0)
      throw Error("a flat scene can repeat only along its plane; give a period of 0 across it");
  }
  return options;
}

std::unique_ptr<laws::ContactLaw> law_of(const WorldOptions& options, const laws::Materials& materials) {
  if (!options.bonds.empty() && !std::holds_alternative<Hooke>(options.law) &&
      !std::holds_alternative<Hertz>(options.law))
    throw Error("bonds need the hooke or hertz law, by which their balls meet once they break");
  if (options.custom_law) return laws::make_custom_law(options, materials);
  return std::visit([&](const auto& stated) { return laws::make_law(stated, options, materials); },
                    options.law);
}

}  // namespace

Setup::Setup(const WorldOptions& given)
    : options(checked(given)),
      team(given.threads),
      cell(given.domain),
      flatness(given.flat),
      materials(given),
      law(law_of(options, materials)),
      force_law(dynamic_cast<const laws::ForceLaw*>(law.get())),
      collision_law(dynamic_cast<laws::CollisionLaw*>(law.get())),
      history_width(laws::width_of(law->history_fields())),
      beams(given.bonds),
      ambient(given, force_law != nullptr),
      has_free_walls(std::ranges::any_of(given.walls, walls::responds)),
      reach(reach_for(0)) {
  if (has_free_walls && force_law == nullptr)
    throw Error("wall " +
                std::to_string(std::ranges::find_if(given.walls, walls::responds) - given.walls.begin()) +
                " has a mass or a servo, which needs the hooke or hertz law");
}

double Setup::reach_for(double radius) const {
  // A bond that left the list within one step would break unseen.
  const double travel = options.record_events && !beams.empty() ? 1.2 * kWholeStep.most_travel * radius : 0;
  return law->reach(radius) + travel;
}

}  // namespace carom::dynamics
