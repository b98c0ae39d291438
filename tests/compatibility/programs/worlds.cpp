#include <carom/balls.hpp>
#include <carom/carom.hpp>
#include <carom/contact_key.hpp>
#include <carom/flow.hpp>
#include <carom/host/vec3_rows.hpp>
#include <carom/host/world_view.hpp>
#include <carom/impacts.hpp>
#include <carom/law.hpp>
#include <carom/live_contact.hpp>
#include <carom/material.hpp>
#include <carom/measures.hpp>
#include <carom/options/unstated.hpp>
#include <carom/region.hpp>
#include <carom/state.hpp>
#include <carom/wall.hpp>
#include <carom/world.hpp>
#include <carom/world_options.hpp>

#include "check.hpp"

namespace {

void use_free_flight(const carom::Law& law) {
  carom::World world({.dt = 0.125,
                      .gravity = {0, 0, -2},
                      .law = law,
                      .walls = carom::box_walls({{-50, -50, -50}, {50, 50, 50}})});
  const carom::Balls added{.x = {0},
                           .y = {0},
                           .z = {0},
                           .radius = {1},
                           .id = {5},
                           .vx = {1},
                           .vy = {0},
                           .vz = {0},
                           .wx = {0},
                           .wy = {0},
                           .wz = {1},
                           .mass = {2},
                           .type = {1},
                           .frozen = {0}};
  const std::vector<carom::Id> ids = world.add(added);
  const carom::Id post = world.add(carom::Ball{
      .center = {9, 9, 9}, .radius = 1, .velocity = {}, .spin = {}, .mass = 1, .type = 1, .frozen = true});
  world.remove(post);
  world.set_force(5, {0, 1, 0});
  world.set_force(ids, std::vector<carom::Vec3>{{0, 4, 0}});
  world.step();
  check(post == 6 && world.advance(0.9) == 7 && world.steps() == 8 && world.time() == 1 &&
        world.size() == added.size());
  check(carom::BallView(world.balls()).size() == 1 && world.balls().y[0] == 1 && world.balls().z[0] == -1);

  const carom::Measures all = world.measure();
  check(all.balls == 1 && all.kinetic_energy == 9 && near(all.rotational_energy, 0.4) &&
        all.gravitational_energy == -4);
  check(all.elastic_energy == 0 && all.momentum.x == 2 && all.coordination_number == 0 &&
        all.stress[0].x == 0);
  const carom::Measures part = world.measure(carom::Box{{0, 0, -2}, {2, 2, 0}});
  check(part.volume == 8 && near(part.packing_fraction, std::acos(-1.0) / 6));
  const carom::WorldStats& stats = world.stats();
  check(stats.integrate_seconds + stats.search_seconds + stats.contact_seconds + stats.other_seconds +
                stats.skin >=
            0 &&
        stats.rebuilds > stats.candidates);
  world.remove(ids);
  check(world.size() == 0 && world.warnings().empty() && world.options().dt == 0.125);
}

void use_contacts_and_state() {
  const carom::WorldOptions options{.dt = 1e-3,
                                    .law = carom::Hooke{.kn = 100},
                                    .walls = {{carom::Plane{{}, {0, 0, 1}}}},
                                    .record_events = true};
  carom::World world(options);
  world.add({.center = {0, 0, 0.75}, .radius = 1});
  world.step(1);
  const carom::ContactKey key{.a = 0, .with_wall = true, .b = 0, .spot = 0};
  const carom::LiveContact contact = world.contacts().at(0);
  check(contact.key == key && contact.normal.z == -1 && near(contact.force.z, 100 * contact.depth) &&
        contact.point.z < 0);
  const carom::WallLoad load = world.wall_loads().at(0);
  check(load.force.z == -contact.force.z && load.torque.x == 0 && world.contact_count() == 0);
  check(world.take_events() == std::vector{carom::ContactEvent{.step = 1, .key = key, .began = true}});

  const carom::State saved = world.state();
  const carom::ContactState& kept = saved.contacts.at(0);
  const carom::ContactState copy{.key = kept.key,
                                 .force = kept.force,
                                 .torque_a = kept.torque_a,
                                 .torque_b = kept.torque_b,
                                 .sliding_spring = kept.sliding_spring,
                                 .rolling_spring = kept.rolling_spring,
                                 .support = kept.support,
                                 .wall_normal = kept.wall_normal};
  carom::World resumed(options);
  resumed.restore({.balls = saved.balls,
                   .external_forces = saved.external_forces,
                   .contacts = {copy},
                   .begun = saved.begun,
                   .pours = saved.pours,
                   .outlets = saved.outlets,
                   .steps = saved.steps,
                   .next_id = saved.next_id,
                   .remainder = saved.remainder});
  for (carom::World* each : {&world, &resumed}) each->step(9);
  check(resumed.digest() == world.digest());
}

void use_equipment() {
  const carom::Cylinder bin{.from = {0, 0, 0}, .to = {0, 0, 9}, .radius = 5, .closed = true};
  const carom::Cone funnel{
      .from = {0, 0, 0}, .to = {0, 0, 9}, .from_radius = 6, .to_radius = 7, .closed = false};
  const carom::Mesh mesh{
      .triangles = {carom::Triangle{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}}}, .scale = 2, .pose = {{0, 0, -5}}};
  const carom::WallShape block = carom::Box{{7, 7, 7}, {8, 8, 8}};
  carom::Grains grains{
      .sizes = 0.25, .density = 2, .type = 1, .velocity = {0, 0, -1}, .velocity_spread = 0.1, .seed = 3};
  const carom::Region spout = carom::Sphere{{0, 0, 20}, 3};
  carom::WorldOptions options{.dt = 1e-3,
                              .gravity = {},
                              .law = carom::Hertz{},
                              .materials = {carom::Material{.type = 1,
                                                            .youngs_modulus = 1e4,
                                                            .poissons_ratio = 0.25,
                                                            .restitution = 0.5,
                                                            .friction = 0.5,
                                                            .rolling_friction = 0.1}},
                              .walls = {carom::Wall{.shape = bin,
                                                    .type = 1,
                                                    .velocity = {0.1, 0, 0},
                                                    .spin = {0, 0, 1},
                                                    .pivot = {},
                                                    .start = 0,
                                                    .stop = 1,
                                                    .remove_at = carom::kNever},
                                        {funnel},
                                        {mesh},
                                        {block}},
                              .pours = {carom::Pour{.region = spout,
                                                    .grains = grains,
                                                    .rate = 500,
                                                    .mass_rate = {},
                                                    .count = 5,
                                                    .mass = 99,
                                                    .start = 0,
                                                    .stop = 1,
                                                    .interval = 0.01}},
                              .outlets = {carom::Outlet{.region = spout}},
                              .domain = {},
                              .record_events = false,
                              .skin = 0.1,
                              .method = carom::Method::hash,
                              .threads = 1};
  const carom::Fill first{.region = bin, .grains = grains, .count = 10, .mass = {}, .packing_fraction = {}};
  options.dt = carom::suggest_dt({}, options, std::vector{first});
  carom::World world(options);
  for (const carom::Sizes& sizes :
       {grains.sizes, carom::Sizes(carom::UniformSizes{.min_radius = 0.2, .max_radius = 0.3}),
        carom::Sizes(
            carom::LogNormalSizes{.median_radius = 0.25, .sigma = 0.1, .min_radius = 0.2, .max_radius = 0.3}),
        carom::Sizes(carom::SieveSizes{.diameters = {0.4, 0.6}, .passing = {0, 100}})}) {
    grains.sizes = sizes;
    check(world.fill({.region = bin, .grains = grains, .count = 10}).size() == 10);
  }
  world.advance(0.1);
  const carom::Tally poured = world.pour_tallies().at(0);
  const carom::PourState pour = world.state().pours.at(0);
  check(poured.balls == 5 && poured.mass > 0 && world.outlet_tallies().at(0).balls == 5 &&
        world.size() == 40);
  check(pour.poured == poured && pour.drawn.balls == 5 && pour.waiting.empty());
}

void use_averages_and_own_defaults() {
  const carom::Grains post{.sizes = 0.5, .seed = carom::kOwnSeed, .frozen = true};
  carom::World world({.law = carom::Hooke{.kn = 100, .corrected_friction = true},
                      .walls = {{carom::Plane{{}, {0, 0, 1}}}},
                      .record_events = true});
  world.add({.center = {0, 0, 0.75}, .radius = 1});
  world.fill({.region = carom::Box{{5, 5, 5}, {6, 6, 6}}, .grains = post, .count = 1});
  world.restart_averages();
  world.step(2);
  const carom::State state = world.state();
  const carom::LoadSums sums = state.load_sums.value();
  check(sums.steps == 2 && !sums.terms.empty() && state.events.size() == 1 && state.balls.frozen[1] == 1);
  check(world.mean_wall_loads()[0].force.z < world.wall_loads()[0].force.z);
  check(world.peak_overlap() == state.peak_overlap && world.measure().deepest_overlap > 0.24);
  const carom::Clock clock = state.clock;
  check(clock.dt == 1e-3 && clock.since_step == 0 && clock.since_time == 0);
  check(carom::Material{}.friction == carom::kUnstated);
}

void use_a_host() {
  carom::World world({.dt = 0.5, .law = carom::Hooke{.kn = 1}});
  const std::vector<carom::Vec3> centers{{0, 0, 0}, {9, 0, 0}};
  const std::vector<carom::Id> ids = world.add(centers, 1.0);
  world.set_center(ids, carom::Vec3Rows(centers.data(), 2));
  world.set_velocity(ids[0], {2, 0, 0});
  world.set_spin(ids[1], {0, 0, 3});
  world.set_torque(ids[0], {});
  const carom::Coupling weight = [](const carom::WorldView& block, std::span<carom::Load> loads) {
    for (std::size_t row = 0; row < block.size(); ++row)
      loads[row] = {.force = {0, -block.mass(row), 0}, .torque = {}};
  };
  world.set_coupling(weight);
  check(world.state().has_coupling && !world.state().stage_load_sums);
  world.step(2);
  const carom::WorldView view = world.view();
  const std::size_t row = view.id(0) == ids[0] ? 0 : 1;
  check(view.time() == 1 && view.center(row).x == 2 && near(view.velocity(row).y, -1) &&
        view.spin(1 - row).z == 3);
  check(view.radius(row) == 1 && view.type(row) == 1 && !view.is_frozen(row));
  const carom::State state = world.state();
  const carom::HalfStep first = state.half_steps.at(0);
  check(first.terms > 0 && first.load.force.y < 0 && near(first.velocity.y, -0.75) &&
        state.external_torques.size() == 2);
  check(state.halvings == 0 && world.stats().divided_steps == 0 && world.stats().step_parts == 0);
  const carom::Balls pair{.x = {0, 3}, .y = {0, 0}, .z = {0, 0}, .radius = {0.5, 0.5}};
  const carom::Impact impact = carom::find_impacts(pair, std::vector<carom::Vec3>{{4, 0, 0}, {}}, 1).at(0);
  check(impact.i == 0 && impact.j == 1 && impact.time == 0.5);
}

}  // namespace

void use_worlds() {
  use_a_host();
  use_averages_and_own_defaults();
  use_free_flight(carom::Reflect{});
  use_free_flight(carom::Impulse{.restitution = 0.5, .friction = 0.5});
  use_free_flight(carom::Hooke{
      .kn = 0.1, .kt = 0.1, .gamma_n = 0.01, .gamma_t = 0.01, .friction = 0.5, .rolling_friction = 0.1});
  use_free_flight(carom::Hertz{
      .kn = 0.1, .kt = 0.1, .gamma_n = 0.01, .gamma_t = 0.01, .friction = 0.5, .rolling_friction = 0.1});
  use_contacts_and_state();
  use_equipment();
}
