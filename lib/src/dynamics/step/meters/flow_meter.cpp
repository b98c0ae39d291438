#include "dynamics/step/meters/flow_meter.hpp"

#include <algorithm>
#include <utility>

#include "dynamics/state/type_filter.hpp"
#include "geometry/plane.hpp"
#include "parallel/arrays.hpp"
#include "parallel/merge_blocks.hpp"
#include "parallel/stage.hpp"

namespace carom::dynamics {
namespace {

/// Of a length. A region may be as thin as the plane.
constexpr double kPlaneRounding = 1e-9;

/// Now, or once the cell has sheared.
bool leads_through(std::size_t edge, Vec3 normal, const Setup& setup) {
  const Vec3 upright = setup.cell.upright(normal);
  const auto [xy, xz, yz] = setup.options.cell.shear_rate;
  const Vec3 shear = std::array{Vec3{}, Vec3{xy, 0, 0}, Vec3{xz, yz, 0}}[edge];
  return setup.cell.repeats(edge) &&
         std::ranges::any_of(std::array{setup.cell.upright_edge(edge), shear}, [&](Vec3 way) {
           return std::abs(dot(way, upright)) > kPlaneRounding * length(way);
         });
}

}  // namespace

std::string name_of_probe(const WorldOptions& options, std::size_t number) {
  const std::string& name = options.probes[number].name;
  return "probe " + std::to_string(number) + (name.empty() ? "" : " (" + name + ")");
}

FlowMeter::FlowMeter(std::size_t probe, const Setup& setup) : probe_(probe) {
  const Probe& given = setup.options.probes[probe];
  const std::string name = name_of_probe(setup.options, probe);
  if (given.plane->normal == Vec3{}) throw Error(name + ": normal is zero; it must point along the flow");
  plane_ = normalized(*given.plane, name);
  types_ = given.types;
  for (std::size_t edge = 0; edge < 3; ++edge) {
    if (leads_through(edge, plane_.normal, setup) && std::exchange(edge_, edge))
      throw Error(name + ": its plane must lie along all periodic edges but one, also as the cell shears");
  }
  if (!given.region) return;
  Region region = *given.region;
  // A flat scene's box has no third axis.
  if (Box* const box = std::get_if<Box>(&region))
    *box = grown({setup.flatness.in_plane(box->min), setup.flatness.in_plane(box->max)},
                 length(box->max - box->min) * setup.flatness.normal());
  const Box bounds = region_.emplace(region, name, setup.flatness).bounds();
  const auto [low, high] = std::ranges::minmax(
      corners_of(bounds) | std::views::transform([&](Vec3 corner) { return height(corner, plane_); }));
  if (std::max(low, -high) > kPlaneRounding * length(bounds.max - bounds.min))
    throw Error(name + ": its region does not reach its plane");
}

double FlowMeter::spacing_in(const PeriodicCell& cell) const {
  return edge_ ? std::abs(dot(cell.edge(*edge_), plane_.normal)) : 0;
}

std::uint32_t FlowMeter::side_of(Vec3 point, double spacing) const {
  const double above = height(point, plane_);
  if (spacing == 0) return above >= 0 ? 1 : 0;
  const double images = std::clamp(above / spacing, -0x1p62, 0x1p62);
  const auto whole = static_cast<std::int64_t>(images);
  return static_cast<std::uint32_t>(whole - (images < static_cast<double>(whole) ? 1 : 0));
}

void FlowMeter::watch(const Setup& setup, const BallStore& balls) {
  if (knows_sides_) return;
  const double spacing = spacing_in(setup.cell);
  sides_.reset(balls.size());
  parallel::for_each_row(balls.size(), setup.team, [&](std::size_t slot) {
    sides_[slot] = side_of(balls.grain_center(slot), spacing);
  });
  knows_sides_ = true;
}

/// Follows the velocity back to the plane.
bool FlowMeter::has_crossed_region(Vec3 center, Vec3 velocity, double dt, const PeriodicCell& cell) const {
  if (!region_) return true;
  const double spacing = spacing_in(cell);
  const double above = height(center, plane_);
  const double past = spacing > 0 ? above - spacing * std::round(above / spacing) : above;
  const double rise = dot(velocity, plane_.normal);
  const double time = past * rise > 0 ? std::min(past / rise, dt) : 0;
  const Vec3 point = (center - time * velocity) - (past - time * rise) * plane_.normal;
  const Box bounds = region_->bounds();
  const double rounding =
      kPlaneRounding * std::min(length(bounds.max - bounds.min), sum_of_sizes(center) + spacing);
  const auto is_inside = [&](Vec3 image) { return region_->depth(image) >= -rounding; };
  if (cell.is_open()) return is_inside(point);
  return std::ranges::any_of(cell.images_near_cell(point, rounding, cell.shift_toward(corners_of(bounds))),
                             is_inside);
}

FlowTally FlowMeter::count(const Setup& setup, const BallStore& balls, double dt) {
  const parallel::Stage stage("flow");
  const double spacing = spacing_in(setup.cell);
  return parallel::merge_blocks(
      balls.size(), 4 * kBallGrain, setup.team, [&](std::size_t begin, std::size_t end) {
        FlowTally tally;
        for (std::size_t slot = begin; slot < end; ++slot) {
          const std::uint32_t side = side_of(balls.grain_center(slot), spacing);
          if (side == sides_[slot]) [[likely]]
            continue;
          const auto crossings = static_cast<std::int32_t>(side - std::exchange(sides_[slot], side));
          if (!balls.is_free_grain(slot) || !admits(types_, balls.type[slot]) ||
              !has_crossed_region(balls.grain_center(slot), balls.grain_velocity(slot), dt, setup.cell))
            continue;
          tally.balls += crossings;
          tally.mass.add(crossings * balls.motion[slot].mass);
        }
        return tally;
      });
}

}  // namespace carom::dynamics
