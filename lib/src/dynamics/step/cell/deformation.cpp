#include "dynamics/step/cell/deformation.hpp"

#include "geometry/flatness.hpp"
#include "options/declared.hpp"

namespace carom::dynamics {
namespace {

/// Zero for an open axis.
Gradient edges_of(const Domain& domain) {
  const auto [x, y, z] = domain.period;
  return {{Vec3{x, 0, 0}, y > 0 ? Vec3{domain.xy, y, 0} : Vec3{},
           z > 0 ? Vec3{domain.xz, domain.yz, z} : Vec3{}}};
}

Gradient as_gradient(const Cell& cell) { return {{cell.a, cell.b, cell.c}}; }
Cell as_cell(const Gradient& edges) { return {edges.columns[0], edges.columns[1], edges.columns[2]}; }

/// The map that takes each edge to its column of `results`.
Gradient for_each_length(const Gradient& results, const Gradient& edges) {
  Gradient map;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const Vec3 edge = edges.columns[axis];
    if (edge[axis] > 0) map.columns[axis] = (results.columns[axis] - map(edge)) / edge[axis];
  }
  return map;
}

/// Takes whole edges from those that lean past half a period, which gives the same images.
void straighten(Gradient& edges, Gradient& velocities) {
  for (const auto& [leaning, along] : {std::pair(2, 1), std::pair(2, 0), std::pair(1, 0)}) {
    const double period = edges.columns[along][along];
    const double count = period > 0 ? std::round(edges.columns[leaning][along] / period) : 0;
    for (Gradient* both : {&edges, &velocities}) both->columns[leaning] -= count * both->columns[along];
  }
}

}  // namespace

bool deforms(const CellMotion& motion) {
  return wanted_flow(motion) != Gradient{} || motion.pressure != Vec3{};
}

void check_cell_motion(const WorldOptions& options) {
  const CellMotion& motion = options.cell;
  options::check_numbers(motion, "the cell's ");
  options::check_numbers(motion.shear_rate, "the cell's shear_rate ");
  if (motion.max_strain_rate && motion.pressure == Vec3{})
    throw Error("the cell's max_strain_rate needs a pressure to hold");
  if (!deforms(motion)) return;
  const Gradient flow = wanted_flow(motion);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::string name(1, "xyz"[axis]);
    const bool is_moved =
        flow.columns[axis] != Vec3{} || flow.columns[1][axis] != 0 || flow.columns[2][axis] != 0;
    const bool is_needed = motion.pressure != Vec3{} && axis != Flatness(options.flat).axis();
    if (options.domain.period[axis] == 0 && (is_moved || is_needed || motion.pressure[axis] > 0))
      throw Error("the cell's " + std::string(is_moved ? "rates need" : "pressure needs") +
                  " a period along " + name);
    if (motion.pressure[axis] > 0 && motion.strain_rate[axis] != 0)
      throw Error("the cell has both a strain rate and a pressure along " + name + "; give one");
  }
  if (options.domain.rotation != Quaternion{}) throw Error("a cell with a rotation cannot deform");
  if (!options.outlets.empty()) throw Error("a cell that deforms cannot have outlets");
  if (std::holds_alternative<Reflect>(options.law))
    throw Error("a cell cannot deform under the reflect law; choose impulse");
  if (motion.pressure != Vec3{} && std::holds_alternative<Impulse>(options.law) && !options.custom_law)
    throw Error("the cell's pressure needs the hooke or hertz law");
}

Gradient wanted_flow(const CellMotion& motion, Vec3 held_rate) {
  const auto [x, y, z] = motion.strain_rate + held_rate;
  return {
      {Vec3{x, 0, 0}, Vec3{motion.shear_rate.xy, y, 0}, Vec3{motion.shear_rate.xz, motion.shear_rate.yz, z}}};
}

CellState first_cell(const WorldOptions& options) {
  return {options.domain, as_cell(wanted_flow(options.cell)(edges_of(options.domain)))};
}

Gradient flow_of(const CellState& cell) {
  return for_each_length(as_gradient(cell.velocity), edges_of(cell.domain));
}

CellDrift drift_cell(const CellMotion& motion, double dt, CellState& cell) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (motion.pressure[axis] == 0) cell.held_rate[axis] = cell.lasting_rate[axis] = 0;
  }
  const Gradient flow = wanted_flow(motion, cell.held_rate);
  Gradient edges = edges_of(cell.domain);
  Gradient velocities = flow(edges + (0.5 * dt) * flow(edges));
  const CellDrift drift{for_each_length(velocities + -1 * as_gradient(cell.velocity), edges),
                        dt * for_each_length(velocities, edges)};
  edges = edges + dt * velocities;
  straighten(edges, velocities);
  const auto& [a, b, c] = edges.columns;
  cell.domain = {{a.x, b.y, c.z}, cell.domain.origin, b.x, c.x, c.y};
  cell.velocity = as_cell(velocities);
  return drift;
}

}  // namespace carom::dynamics
