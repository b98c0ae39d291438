#include "dynamics/observe/selection.hpp"

#include <algorithm>

#include "dynamics/state/type_filter.hpp"
#include "geometry/shape_math.hpp"
#include "geometry/share_in_box.hpp"

namespace carom::dynamics {
namespace {

/// Cuts a cylinder that lies along a periodic axis, as a box is cut.
Region within_period(Region region, const PeriodicCell& cell) {
  auto* const cylinder = std::get_if<Cylinder>(&region);
  if (cylinder == nullptr) return region;
  const Vec3 way = cylinder->to - cylinder->from;
  if (sum_of_sizes(way) > largest_component(way)) return region;
  const Box axis =
      BoxInCell(joined({cylinder->from, cylinder->from}, {cylinder->to, cylinder->to}), cell).box();
  return Cylinder{axis.min, axis.max, cylinder->radius};
}

}  // namespace

Selection::Selection(const Setup& setup, const std::optional<Region>& region,
                     std::span<const std::uint32_t> types)
    : cell_(setup.cell), flatness_(setup.flatness), types_(types) {
  if (!region) return;
  if (const Box* box = std::get_if<Box>(&*region)) {
    bounds_.emplace(*box, cell_);
  } else {
    bounds_.emplace(shape_.emplace(within_period(*region, cell_), "the region", flatness_).bounds(), cell_,
                    std::array{false, false, false});
  }
}

double Selection::volume() const {
  return shape_ ? shape_->volume() : flatness_.room_of(bounds_->box().max - bounds_->box().min);
}

Selection::Presence Selection::presence_of(const Sphere& ball, std::uint32_t type) const {
  if (!admits(types_, type)) return {};
  if (!bounds_) return {1, 1};
  Presence presence;
  bounds_->for_each_image(ball, [&](Vec3 center) {
    const auto [centers, share] = presence_of_image({center, ball.radius});
    presence.centers += centers;
    presence.share += share;
  });
  return presence;
}

void Selection::for_each_place(Vec3 center, std::uint32_t type,
                               parallel::FunctionRef<void(Vec3)> visit) const {
  if (!admits(types_, type)) return;
  if (!bounds_) return visit(cell_.inside_cell(center));
  bounds_->for_each_image({center, 0}, [&](Vec3 image) {
    if (presence_of_image({image, 0}).centers > 0) visit(image);
  });
}

Selection::Presence Selection::presence_of_image(const Sphere& ball) const {
  if (shape_) {
    // As if the surface were flat across the ball.
    const double depth = shape_->depth(ball.center);
    const double center = depth >= 0 ? 1 : 0;
    return {center, ball.radius > 0 ? share_below(depth / ball.radius) : center};
  }
  // A flat scene's region is as thick as its balls.
  const Box& given = bounds_->box();
  const Box box = flatness_.is_flat() ? grown({flatness_.in_plane(given.min), flatness_.in_plane(given.max)},
                                              2 * ball.radius * flatness_.normal())
                                      : given;
  const auto within = [&](std::size_t axis) {
    return axis == flatness_.axis() ||
           (box.min[axis] <= ball.center[axis] && ball.center[axis] < box.max[axis]);
  };
  const double center = within(0) && within(1) && within(2) ? 1 : 0;
  return {center, ball.radius > 0 ? share_in_box(ball, box) : center};
}

}  // namespace carom::dynamics
