#include <carom/io/scene.hpp>
#include <carom/io/write.hpp>
#include <carom/options/field.hpp>
#include <carom/options/probe.hpp>
#include <carom/world.hpp>

#include "check.hpp"

void use_measurements(const std::string& given, const std::string& scratch) {
  using carom::Observable;
  const carom::Probe gate{
      .name = "gate", .measure = {Observable::flow}, .plane = carom::Plane{{}, {1, 0, 0}}};
  const carom::Field row{.box = {{-2, -1, -1}, {2, 1, 1}}, .bins = {2, 1, 1}, .smoothing = 0.1, .every = 2};
  carom::World world({.dt = 1, .probes = {gate}, .fields = {row}});
  world.add({.center = {-1, 0, 0}, .radius = 0.5, .velocity = {1, 0, 0}, .mass = 8});
  world.step(2);
  const carom::ProbeValue crossed = world.probes().at(1);
  check(crossed.name == "gate_flow_mass" && crossed.value == 8);
  check(world.probe({.measure = {Observable::center_of_mass}}).at(0).value == 1);
  check(!world
             .probe({.measure = {Observable::mixing_index, Observable::heap_angle, Observable::fabric},
                     .bin_size = 1})
             .at(0)
             .value);
  const carom::FieldValues means = world.fields().at(0);
  const carom::FieldBin bin = means.values.at(1);
  check(means.samples == 1 && near(bin.density, 1) && near(bin.velocity.x, 1) &&
        near(bin.granular_temperature, 0));
  carom::io::write_field(scratch + "/row.vtk", means);

  const carom::State state = world.state();
  const carom::FlowSums flow = state.flows.at(0);
  const carom::FieldSums sums = state.fields.at(0);
  check(flow.balls == 1 && sums.samples == 1 && !state.stages.next_fill);

  const carom::io::Overrides overrides{"world.steps=7"};
  check(carom::io::read_scene(given + "/measured.toml", overrides).last_step == 7);
}
