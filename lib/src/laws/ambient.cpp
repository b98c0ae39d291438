#include "laws/ambient.hpp"

#include <numbers>

#include "geometry/flatness.hpp"
#include "geometry/mass.hpp"
#include "options/declared.hpp"

namespace carom::laws {
namespace {

using std::numbers::pi;

/// Of one kind of motion, along or about the axes.
struct Freedom {
  double inertia;
  Vec3 rate;
  /// All but what is being worked out.
  Vec3 load;
};

/// Against the motion, but no more than stops it.
Vec3 local_damping(const Freedom& freedom, double share, double half_step) {
  const Vec3 rate = freedom.rate + (half_step / freedom.inertia) * freedom.load;
  const double speed = length(rate);
  return speed > 0 ? -std::min(share * length(freedom.load) / speed, freedom.inertia / half_step) * rate
                   : Vec3{};
}

/// `drag` and `viscous` are loads for each unit of the rate, from `flow` and from rest.
Vec3 implicit_drag(const Freedom& freedom, double drag, Vec3 flow, double viscous, double half_step) {
  const double mobility = half_step / freedom.inertia;
  const Vec3 free_rate = freedom.rate + mobility * freedom.load;
  return (drag * (flow - free_rate) - viscous * free_rate) / (1 + mobility * (drag + viscous));
}

}  // namespace

Ambient::Ambient(const WorldOptions& options, bool has_force_law)
    : fluid_(options.fluid),
      damping_(options.damping),
      gravity_(Flatness(options.flat).in_plane(options.gravity)),
      is_empty_(fluid_.density + fluid_.viscosity + damping_.viscous + damping_.local == 0) {
  options::check_numbers(fluid_, "the fluid's ");
  options::check_numbers(damping_, "the damping's ");
  if (fluid_.velocity != Vec3{} && fluid_.density + fluid_.viscosity == 0)
    throw Error("the fluid has a velocity, and needs a viscosity or a density to drag balls along");
  if (damping_.local > 0 && !has_force_law)
    throw Error("local damping needs the hooke or hertz law; hard balls take viscous damping");
}

double Ambient::displaced_mass(double radius) const { return ball_mass(radius, fluid_.density); }

double Ambient::relaxation_time(const GrainExtremes& grains) const {
  return 1 / (6 * pi * fluid_.viscosity * grains.most_radius_per_mass + damping_.viscous);
}

Load Ambient::load_on(double radius, const dynamics::Motion& motion, const Load& others, double dt) const {
  if (motion.frozen != 0 || !(motion.mass > 0)) return {};
  const double half_step = 0.5 * dt;
  const auto losses = [&](Freedom freedom, double drag, Vec3 flow) {
    const Vec3 local = damping_.local > 0 ? local_damping(freedom, damping_.local, half_step) : Vec3{};
    freedom.load += local;
    return local + implicit_drag(freedom, drag, flow, damping_.viscous * freedom.inertia, half_step);
  };
  // Kaskas's drag coefficient, 24 / Re + 4 / sqrt(Re) + 0.4. The speed is of half a step ago.
  const double diameter = 2 * radius;
  const double inertial = fluid_.density * diameter * length(motion.velocity - fluid_.velocity);
  const double drag =
      pi * diameter * (3 * fluid_.viscosity + 0.5 * std::sqrt(inertial * fluid_.viscosity) + 0.05 * inertial);
  const Vec3 buoyancy = -displaced_mass(radius) * gravity_;
  Load load{buoyancy +
            losses({motion.mass, motion.velocity, others.force + motion.mass * gravity_ + buoyancy}, drag,
                   fluid_.velocity)};
  if (const double inertia = moment_of_inertia(motion.mass, radius); std::isnormal(inertia))
    load.torque = losses({inertia, motion.spin, others.torque},
                         pi * fluid_.viscosity * diameter * diameter * diameter, {});
  return load;
}

Vec3 Ambient::torque_on(double radius, Vec3 moments, Vec3 spin, Vec3 others, double dt) const {
  const double half_step = 0.5 * dt;
  Vec3 torque =
      local_damping({std::min({moments.x, moments.y, moments.z}), spin, others}, damping_.local, half_step);
  const Vec3 load = others + torque;
  const double drag = 8 * pi * fluid_.viscosity * radius * radius * radius;
  for (std::size_t axis = 0; axis < 3; ++axis)
    torque[axis] += implicit_drag({moments[axis], spin, load}, drag, {}, damping_.viscous * moments[axis],
                                  half_step)[axis];
  return torque;
}

}  // namespace carom::laws
