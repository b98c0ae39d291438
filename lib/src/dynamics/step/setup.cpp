#include "dynamics/step/setup.hpp"

#include "carom/error.hpp"
#include "geometry/limits.hpp"

namespace carom::dynamics {
namespace {

WorldOptions checked(const WorldOptions& options) {
  check_threads(options.threads);
  if (options.dt == 0 || !is_length(options.dt))
    throw Error("dt is " + to_text(options.dt) + "; it must be positive and at most 1e150");
  check_vector("gravity", options.gravity);
  return options;
}

}  // namespace

Setup::Setup(const WorldOptions& given, const LawMaker& make_law)
    : options(checked(given)),
      team(given.threads),
      cell(given.domain),
      materials(given),
      law(make_law
              ? make_law(options, materials)
              : std::visit([&](const auto& stated) { return laws::make_law(stated, options, materials); },
                           given.law)),
      force_law(dynamic_cast<const laws::ForceLaw*>(law.get())),
      collision_law(dynamic_cast<laws::CollisionLaw*>(law.get())),
      history_width(laws::width_of(law->history_fields())) {}

}  // namespace carom::dynamics
