#include "io/results/load_frame.hpp"

#include <algorithm>

#include "geometry/shape_math.hpp"
#include "io/formats/ball_columns.hpp"

namespace carom::io {
namespace {

std::size_t row_of(Id id, const Balls& balls) {
  return static_cast<std::size_t>(std::ranges::lower_bound(balls.id, id) - balls.id.begin());
}

void add_contact(const LiveContact& contact, const Balls& balls, FrameLoads& loads) {
  const auto& [key, normal, depth, point, force] = contact;
  const std::size_t a = row_of(key.a, balls);
  const std::size_t b = key.with_wall ? a : row_of(key.b, balls);
  double way = 0;
  const auto add_side = [&, along = normal, push = force](std::size_t row, double own_depth) {
    const double lever = balls.radius[row] - own_depth;
    for (std::size_t axis = 0; axis < 3; ++axis)
      loads.balls[row].stress[axis] -= (lever * along[axis]) * push;
    loads.balls[row].coordination += a != b ? 1 : 0;
    way += lever;
  };
  add_side(a, a == b ? depth : 0.5 * depth);
  if (a != b) add_side(b, 0.5 * depth);
  const Vec3 start = center_of(balls, a);
  loads.contacts.push_back({contact,
                            {start, start + way * normal},
                            std::min(balls.radius[a], balls.radius[b]),
                            -dot(force, normal)});
}

/// Around the balls that touch something, so that a stray does not stretch the planes.
Box view_of_balls(const Balls& balls, std::span<const ContactLine> contacts) {
  std::optional<Box> view;
  const auto take = [&](Vec3 center, double radius) {
    const Box own = grown({center, center}, radius);
    view = joined(view.value_or(own), own);
  };
  for (const ContactLine& line : contacts) take(line.ends[0], line.radius);
  for (std::size_t row = 0; row < balls.size() && contacts.empty(); ++row)
    take(center_of(balls, row), balls.radius[row]);
  return view.value_or(Box{});
}

}  // namespace

void wrap_into_cell(Balls& balls, const PeriodicCell& cell) {
  if (cell.is_open()) return;
  for (std::size_t row = 0; row < balls.size(); ++row) {
    const Vec3 inside = cell.inside_cell(center_of(balls, row));
    if (cell.flows()) {
      const Vec3 jump = cell.gradient()(inside - center_of(balls, row));
      balls.vx[row] += jump.x;
      balls.vy[row] += jump.y;
      balls.vz[row] += jump.z;
    }
    std::tie(balls.x[row], balls.y[row], balls.z[row]) = std::tuple(inside.x, inside.y, inside.z);
  }
}

FrameLoads loads_of(const dynamics::Snapshot& world, const Balls& balls,
                    std::span<const LiveContact> contacts, std::span<const Bond> bonds) {
  // A facet then has several contacts, and its pressure is no mere scatter.
  constexpr double kRadiiInFacet = 8;
  const Flatness flatness = world.setup.flatness;
  FrameLoads loads;
  loads.balls.resize(balls.size());
  loads.contacts.reserve(contacts.size());
  for (const LiveContact& contact : contacts) add_contact(contact, balls, loads);
  double mean_radius = 0;
  for (std::size_t row = 0; row < balls.size(); ++row) {
    auto& [stress, pressure, coordination] = loads.balls[row];
    const double room = flatness.room_of(balls.radius[row]);
    for (Vec3& part : stress) part = room > 0 ? part / room : Vec3{};
    pressure = (stress[0].x + stress[1].y + stress[2].z) / flatness.dimensions();
    mean_radius += balls.radius[row] / static_cast<double>(balls.size());
  }
  loads.bonds.reserve(bonds.size());
  for (const Bond& bond : bonds) {
    const std::size_t a = row_of(bond.a, balls);
    const std::size_t b = row_of(bond.b, balls);
    const Vec3 start = center_of(balls, a);
    loads.bonds.push_back({bond,
                           {start, start + world.setup.cell.shortest(center_of(balls, b) - start).offset},
                           std::min(balls.radius[a], balls.radius[b])});
  }
  loads.facets =
      loaded_facets(world, loads.contacts, view_of_balls(balls, loads.contacts), kRadiiInFacet * mean_radius);
  return loads;
}

}  // namespace carom::io
