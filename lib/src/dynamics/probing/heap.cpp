// Finds the surface of a heap: the top ball of each upright column.
#include <numbers>

#include "dynamics/probing/sparse_bins.hpp"
#include "dynamics/probing/surface_slope.hpp"
#include "numeric/portable_math.hpp"
#include "walls/frustum.hpp"

namespace carom::dynamics {
namespace {

struct ColumnTop {
  std::array<double, 2> key;
  double height;
  Id id;
  Vec3 center;

  bool is_below(const ColumnTop& other) const {
    return std::tie(height, id, center.x, center.y) <
           std::tie(other.height, other.id, other.center.x, other.center.y);
  }
  void add(const ColumnTop& other) {
    if (is_below(other)) *this = other;
  }
};

/// Its z is against gravity. In a flat scene, its y is out of the plane.
Frame level_frame(const Setup& setup, Vec3 origin) {
  const Vec3 up = separation(-setup.flatness.in_plane(setup.options.gravity), true).normal;
  const Vec3 y = setup.flatness.is_flat() ? setup.flatness.normal() : walls::perpendicular_to(up);
  return {origin, {cross(y, up), y, up}};
}

/// Of the grains that touch something, since those that fall are no part of a heap.
std::vector<ColumnTop> column_tops(const SelectedBalls& selected, const Frame& level, double width) {
  const BallStore& balls = selected.contacts.balls;
  return sparse_bins<ColumnTop>(selected, [&](const Patch& patch, std::vector<ColumnTop>& tops) {
    std::vector<bool> is_seen(patch.size());
    const auto offer = [&](Slot slot) {
      if (!patch.holds(slot) || balls.motion[slot].frozen != 0 || is_seen[slot - patch.begin]) return;
      is_seen[slot - patch.begin] = true;
      selected.selection.for_each_place(balls.sphere[slot].center, balls.type[slot], [&](Vec3 place) {
        const auto [x, y, z] = level.point_in(place);
        tops.push_back({{std::floor(x / width), std::floor(y / width)},
                        z + balls.sphere[slot].radius,
                        balls.id[slot],
                        place});
      });
    };
    patch.for_each_contact([&](std::size_t contact) {
      offer(patch.slots(contact).i);
      offer(patch.slots(contact).j);
    });
  });
}

}  // namespace

std::optional<double> heap_angle(const SelectedBalls& selected, std::optional<double> bin_size) {
  // Narrower columns would often have no ball of the top layer.
  constexpr double kDiametersInColumn = 1.5;
  const Setup& setup = selected.setup;
  const double width = bin_size ? *bin_size : kDiametersInColumn * bulk_of(selected).diameter;
  if (width == 0 || setup.flatness.in_plane(setup.options.gravity) == Vec3{}) return std::nullopt;
  const Frame level = level_frame(setup, selected.selection.corner());
  const std::vector<ColumnTop> tops = column_tops(selected, level, width);
  if (tops.empty()) return std::nullopt;

  // From the summit, so that a heap across a periodic seam is whole.
  const ColumnTop& summit = *std::ranges::max_element(tops, &ColumnTop::is_below);
  std::vector<Vec3> surface;
  surface.reserve(tops.size());
  for (const ColumnTop& top : tops) {
    const Vec3 offset = top.center - summit.center;
    const Vec3 place =
        level.direction_in(selected.selection.has_region() ? offset : setup.cell.shortest(offset).offset);
    surface.push_back(Vec3{place.x, place.y, top.height - summit.height} / width);
  }
  const std::optional<double> slope = slope_of_flanks(surface);
  return slope ? std::optional(portable::atan2(*slope, 1) * (180 / std::numbers::pi)) : std::nullopt;
}

}  // namespace carom::dynamics
