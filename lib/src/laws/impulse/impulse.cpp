// The law of hard balls that exchange momentum.
#include <algorithm>
#include <atomic>

#include "carom/error.hpp"
#include "geometry/flatness.hpp"
#include "laws/impulse/shifts.hpp"
#include "options/declared.hpp"

namespace carom::laws {
namespace {

class ImpulseLaw final : public CollisionLaw {
 public:
  ImpulseLaw(const Impulse& law, const WorldOptions& options, const Materials& materials)
      : surfaces_{{law.restitution, law.friction}, materials},
        has_gravity_(options.gravity != Vec3{}),
        solver_(surfaces_, options.dt, Flatness(options.flat).in_plane(options.gravity)),
        shifts_(surfaces_, Flatness(options.flat).in_plane(options.gravity)) {}

  std::vector<FieldName> history_fields() const override { return {kForce, {"support", 1, true}}; }
  bool remembers() const override { return !surfaces_.are_elastic(); }

  void check_ball(std::size_t row, double radius, double mass) const override {
    // Without friction nothing spins, so a point with a mass will do.
    if (!surfaces_.are_smooth() || !std::isnormal(mass * mass)) check_inertia(row, radius, mass);
  }

  Travel collide(const Collisions& step) override {
    return solver_.solve(step, {.bears_loads = !surfaces_.are_elastic() && is_loaded(step),
                                .meets_midway = meets_midway(step)});
  }

  void shift_centers(const Collisions& previous) override {
    if (!surfaces_.are_elastic() || meets_midway(previous)) shifts_.apply(previous, meets_midway(previous));
  }

  bool may_shift_centers() const override { return true; }

 private:
  /// Only within a step, so that its end is a state in which nothing is owed. Under gravity the shift would
  /// change the energy.
  bool meets_midway(const Collisions& step) const { return step.goes_on && !has_gravity_; }

  /// Where nothing presses the balls together, a push that starts a step could only add energy.
  bool is_loaded(const Collisions& step) const {
    const auto spins = [](const walls::MovingWall& wall) { return wall.spin() != Vec3{}; };
    if (has_gravity_ || step.has_coupling || std::ranges::any_of(step.walls, spins)) return true;
    const dynamics::BallStore& balls = step.balls;
    std::atomic<bool> is_pushed = false;
    step.team.for_each_block(balls.external_force.empty() ? 0 : balls.size(), 4 * dynamics::kBallGrain,
                             [&](std::size_t begin, std::size_t end, std::size_t) {
                               for (std::size_t slot = begin;
                                    slot < end && !is_pushed.load(std::memory_order_relaxed); ++slot) {
                                 if (balls.external_force[slot] != Vec3{} && !balls.is_vacant(slot))
                                   is_pushed = true;
                               }
                             });
    return step.ranks.any(is_pushed);
  }

  Surfaces surfaces_;
  bool has_gravity_;
  ImpulseSolver solver_;
  ImpulseShifts shifts_;
};

}  // namespace

std::unique_ptr<ContactLaw> make_law(const Impulse& law, const WorldOptions& options,
                                     const Materials& materials) {
  options::check_numbers(law, "");
  if (!materials.empty() && (law.restitution != 1 || law.friction != 0)) {
    throw Error(
        "restitution or friction is given for the law, and so are materials; set the materials' constants "
        "instead");
  }
  materials.refuse({"rolling_friction", "twisting_friction", "surface_energy", "cohesion_energy_density",
                    "surface_tension", "bridge_volume", "contact_angle"},
                   "the hooke or hertz law");
  return std::make_unique<ImpulseLaw>(law, options, materials);
}

}  // namespace carom::laws
