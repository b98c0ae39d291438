#include "io/formats/cell.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "carom/error.hpp"
#include "geometry/frame.hpp"
#include "geometry/periodic_cell.hpp"
#include "walls/frustum.hpp"

namespace carom::io {
namespace {

bool is_upright(const std::array<Vec3, 3>& edges) {
  const Vec3 a = edges[0];
  const Vec3 b = edges[1];
  const auto leads = [&](std::size_t axis) { return edges[axis][axis] > 0 || edges[axis] == Vec3{}; };
  return a.y == 0 && a.z == 0 && b.z == 0 && leads(0) && leads(1) && leads(2);
}

/// A cell may leave out the edges of its open axes. Any that are square to the others will do in their place.
std::array<Vec3, 3> completed(std::array<Vec3, 3> edges) {
  for (std::size_t k = 0; k < 3; ++k) {
    if (edges[k] != Vec3{}) continue;
    const Vec3 next = edges[(k + 1) % 3];
    const Vec3 last = edges[(k + 2) % 3];
    const Vec3 only = next + last;
    edges[k] =
        next != Vec3{} && last != Vec3{} ? cross(next, last) : walls::perpendicular_to(only / length(only));
  }
  return edges;
}

/// Leaves the edges as a Domain has them, and returns the rotation that puts them back. None if they are
/// flat.
std::optional<Quaternion> turn_upright(StatedCell& cell) {
  const auto [first, second, third] = completed(cell.edges);
  const Vec3 normal = cross(first, second);
  if (!std::isnormal(length(normal)) || dot(normal, third) == 0) return std::nullopt;
  const Vec3 along = first / length(first);
  const Vec3 up = normal / length(normal);
  const Frame frame{{}, {along, cross(up, along), up}};
  auto& [a, b, c] = cell.edges;
  // A left-handed cell is the same as a right-handed one that starts at its top.
  if (dot(third, up) < 0) cell.origin += std::exchange(c, -c);
  a = {length(a), 0, 0};
  (b = frame.direction_in(b)).z = 0;
  c = frame.direction_in(c);
  return frame.rotation();
}

/// LAMMPS gives a flat system a thin periodic slab, which is too thin for a period and changes no contact.
bool is_thin_slab(const StatedCell& cell, const Balls& balls) {
  const Vec3 c = cell.edges[2];
  return balls.size() > 0 && c.x == 0 && c.y == 0 && std::abs(c.z) <= 4 * std::ranges::max(balls.radius) &&
         std::ranges::min(balls.z) == std::ranges::max(balls.z);
}

}  // namespace

void set_cell(StatedCell cell, const InputFile& file, BallFile& frame) {
  if (is_thin_slab(cell, frame.balls)) cell.periodic[2] = false;
  const std::optional<Quaternion> rotation = is_upright(cell.edges) ? Quaternion{} : turn_upright(cell);
  if (!rotation && cell.periodic == std::array<bool, 3>{}) return;
  if (!rotation) file.fail_here("the cell's edges lie in one plane");
  const auto& [a, b, c] = cell.edges;
  frame.cell = {{a.x, b.y, c.z}, cell.origin, b.x, c.x, c.y, *rotation};
  Domain domain = *frame.cell;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (cell.periodic[axis]) continue;
    domain.period[axis] = 0;
    if (domain.rotation == Quaternion{}) domain.origin[axis] = 0;
  }
  if (domain.period != Vec3{}) frame.domain = domain;
}

void note_open_space(const InputFile& file, const Reading& reading, BallFile& frame) {
  if (reading.gives_domain) return;
  const std::string remedy = reading.caller == Reading::Caller::python
                                 ? "pass its cell as periodic"
                                 : "give " + reading.option("periodic", "xyz") + ", or the axes that do";
  frame.notes.push_back(fmt::format(
      "{} does not say whether its box repeats, so it was read as open space; if it is periodic, {}",
      file.name(), remedy));
}

EnclosingCell::EnclosingCell(const BallView& balls, const Domain& domain) {
  const PeriodicCell cell(domain);
  is_turned = cell.is_turned();
  tilts = {cell.upright_edge(1).x, cell.upright_edge(2).x, cell.upright_edge(2).y};
  const Vec3 corner = cell.upright(domain.origin);
  bounds = balls.size() == 0 ? Box{{}, {1, 1, 1}}
                             : Box{{HUGE_VAL, HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}};
  for (std::size_t row = 0; row < balls.size(); ++row) {
    // An open axis is measured from the tilted face.
    const Vec3 place = cell.in_edges(balls.center(row) - domain.origin);
    const Vec3 center =
        cell.upright(balls.center(row)) - Vec3{place.y * tilts.x + place.z * tilts.y, place.z * tilts.z, 0};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      // LAMMPS loses a point that lies on an upper bound.
      const double reach = balls.radius()[row] > 0 ? balls.radius()[row] : 0.5;
      bounds.min[axis] = std::min(bounds.min[axis], center[axis] - reach);
      bounds.max[axis] = std::max(bounds.max[axis], center[axis] + reach);
    }
  }
  origin = domain.origin;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    periodic[axis] = cell.repeats(axis);
    double& low = bounds.min[axis];
    double& high = bounds.max[axis];
    if (periodic[axis]) std::tie(low, high) = std::pair(corner[axis], corner[axis] + cell.period(axis));
    const Vec3 along = cell.frame().axes[axis];
    edges[axis] = periodic[axis] ? cell.edge(axis) : (high - low) * along;
    origin += (low - corner[axis]) * along;
  }
}

Domain periodic_on(std::string_view axes, const std::optional<Domain>& cell) {
  if (axes.empty() || axes.find_first_not_of("xyzXYZ") != std::string_view::npos) {
    throw Error(fmt::format("\"{}\" is neither three periods nor axes such as xy", axes));
  }
  if (!cell) throw Error("the file of balls states no box; give the three periods instead of axes");
  Domain domain = *cell;
  domain.period = {};
  for (const char letter : axes) {
    const std::size_t axis = std::string_view("xyzXYZ").find(letter) % 3;
    domain.period[axis] = cell->period[axis];
    if (domain.period[axis] <= 0) throw Error(fmt::format("the file's box has no length along {}", letter));
  }
  return domain;
}

Box tilt_overhang(double xy, double xz, double yz) {
  return {{std::min({0.0, xy, xz, xy + xz}), std::min(0.0, yz), 0},
          {std::max({0.0, xy, xz, xy + xz}), std::max(0.0, yz), 0}};
}

}  // namespace carom::io
