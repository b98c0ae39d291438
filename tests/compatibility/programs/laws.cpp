#include <carom/host/custom_law.hpp>
#include <carom/options/bonds.hpp>
#include <carom/options/fluid.hpp>
#include <carom/world.hpp>

#include "check.hpp"

namespace {

const carom::Balls kParting{
    .x = {0, 1}, .y = {0, 0}, .z = {0, 0}, .radius = {0.5, 0.5}, .vx = {-1, 1}, .mass = {1, 1}};

void use_cohesion_and_drag() {
  using carom::Cohesion;
  const carom::Material sand{.youngs_modulus = 100,
                             .twisting_friction = 0.1,
                             .surface_energy = 0,
                             .cohesion_energy_density = 0,
                             .surface_tension = 0,
                             .bridge_volume = 0,
                             .contact_angle = 0};
  for (const Cohesion cohesion : {Cohesion::none, Cohesion::jkr, Cohesion::sjkr, Cohesion::liquid_bridge}) {
    carom::World world({.law = carom::Hertz{.cohesion = cohesion},
                        .materials = {sand},
                        .material_pairs = {carom::MaterialPair{.types = {1, 1}, .friction = 0.5}},
                        .fluid = carom::Fluid{.density = 1, .viscosity = 0.1, .velocity = {}},
                        .damping = carom::Damping{.viscous = 1, .local = 0.1}});
    world.add(kParting);
    world.step(10);
    check(world.balls().vx[1] < 1 && world.contact_count() == 0);
  }
}

void use_bonds() {
  const carom::Bonds cement{.gap = 0,
                            .youngs_modulus = 100,
                            .tensile_strength = 1,
                            .shear_strength = 1,
                            .poissons_ratio = 0.3,
                            .radius_ratio = 1,
                            .damping = 0,
                            .types = {},
                            .pairs = {},
                            .start = carom::kNever};
  carom::World world({.law = carom::Hooke{.kn = 100}, .bonds = {cement}, .record_events = true});
  world.add(kParting);
  check(world.bond() == 1 && world.bond_count() == 1);
  world.step();
  const carom::Bond bond = world.bonds().at(0);
  check(bond.kind == 0 && bond.rest_length == 1 && near(bond.length, 1.002) && bond.force.x > 0 &&
        bond.moment == carom::Vec3{} && near(bond.tensile_stress, 0.2) && bond.shear_stress == 0);
  const carom::State state = world.state();
  const carom::ContactHistory& history = state.histories.at(0);
  check(!history.name.empty() && history.numbers.size() == 1 && state.started_bonds.empty() &&
        state.breaks.empty());
  world.step(9);
  const carom::BondBreak broken = world.take_breaks().at(0);
  check(broken.step == 6 && broken.a == 0 && broken.b == 1 && !broken.in_shear);
}

/// A constant pull, for as long as it is in reach.
class Leash final : public carom::CustomLaw {
  std::string name() const override { return "leash"; }
  std::vector<carom::HistoryField> history_fields() const override { return {{.name = "age", .width = 1}}; }
  double reach(double radius) const override { return radius; }
  double stiffness(double /*reduced_radius*/) const override { return 1; }
  double energy(double overlap, double /*reduced_radius*/,
                std::span<const double> /*history*/) const override {
    return -overlap;
  }

  void evaluate(carom::ContactBatch& batch) const override {
    const carom::ContactBatch::Numbers& overlap = batch.overlap;
    const carom::ContactBatch::Vectors& normal = batch.normal;
    check(batch.size <= carom::ContactBatch::kCapacity && batch.live != 0 && batch.material_pair[0] == 0 &&
          overlap[0] <= 0);
    check(batch.radius_a[0] == batch.radius_b[0] && batch.reduced_radius[0] == 0.25 &&
          batch.reduced_mass[0] == 0.5);
    check(batch.velocity[0].x < 0 && batch.spin_a[0] == batch.spin_b[0] &&
          batch.torque_a[0] == batch.torque_b[0]);
    batch.history[0] += batch.advances ? batch.dt : 0;
    batch.force.x[0] = -normal.x[0];
  }
};

void use_a_custom_law() {
  carom::World world({.custom_law = std::make_shared<Leash>()});
  world.add(kParting);
  world.step(100);
  check(near(world.balls().vx[1], 0.9) && near(world.measure().elastic_energy, 0.19));
}

}  // namespace

void use_laws() {
  use_cohesion_and_drag();
  use_bonds();
  use_a_custom_law();
}
