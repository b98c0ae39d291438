#include "walls/wall_finder.hpp"

#include <algorithm>

#include "geometry/shape_math.hpp"

namespace carom::walls {
namespace {

/// A distance rounds in proportion to the coordinates that it comes from.
constexpr double kPlaceRounding = 0x1p-40;
/// And to a wall's size, since a sliver's normal and a large angle are less exact than that.
constexpr double kSizeRounding = 0x1p-24;

Box hull_of(std::span<const Sphere> balls) {
  Box hull{balls[0].center, balls[0].center};
  for (const Sphere& ball : balls) {
    if (is_present(ball)) hull = joined(hull, grown({ball.center, ball.center}, ball.radius));
  }
  return hull;
}

/// True only if every point of `hull` is well over `reach` in front of the wall's plane.
bool is_clear_of_plane(const MovingWall& wall, const Box& hull, double reach) {
  const Plane& plane = *wall.parts().plane();
  reach = 2 * (reach + kPlaceRounding * (sum_of_sizes(hull.min) + sum_of_sizes(hull.max)));
  return !wall.tilts() && std::ranges::all_of(corners_of(hull), [&](Vec3 corner) {
    return dot(wall.point_home(corner) - plane.point, plane.normal) > reach;
  });
}

}  // namespace

void WallFinder::find(std::span<const MovingWall> walls, std::span<const Sphere> balls,
                      std::span<const RowRange> blocks, std::size_t first, double skin,
                      const parallel::Team& team) {
  blocks_.resize(first + blocks.size());
  const std::span<Block> renewed = std::span(blocks_).subspan(first);
  const auto for_each_block = [&](const auto& visit) {
    team.for_each_block(renewed.size(), 1,
                        [&](std::size_t index, std::size_t, std::size_t) { visit(renewed[index]); });
  };
  for (std::size_t index = 0; index < blocks.size(); ++index) {
    renewed[index].rows = blocks[index];
    renewed[index].near.clear();
  }
  if (cell_.is_open() &&
      std::ranges::any_of(walls, [](const MovingWall& wall) { return wall.parts().plane() != nullptr; }))
    for_each_block(
        [&](Block& block) { block.hull = hull_of(balls.subspan(block.rows.begin, block.rows.size())); });
  for (std::uint32_t number = 0; number < walls.size(); ++number) {
    const MovingWall& wall = walls[number];
    if (!wall.is_present()) continue;
    const bool is_mesh = !wall.parts().facet_bounds().empty();
    for_each_block([&](Block& block) {
      probe(wall, balls, block, skin);
      if (is_mesh) return;
      for (const Probe& probe : block.probes) {
        for (std::uint32_t part = 0; part < wall.parts().size(); ++part)
          offer(wall, {probe.ball, number, part, 0}, probe, skin, block);
      }
    });
    if (is_mesh) search_mesh(wall, number, renewed, skin, team);
  }
  if (walls.size() < 2) return;
  for_each_block([](Block& block) {
    std::ranges::sort(block.near, {}, [](const NearPart& near) { return std::pair(near.ball, near.wall); });
  });
}

void WallFinder::probe(const MovingWall& wall, std::span<const Sphere> balls, Block& block,
                       double skin) const {
  const Box& bounds = wall.parts().bounds();
  const Plane* plane = wall.parts().plane();
  const double farthest = sum_of_sizes(bounds.min) + sum_of_sizes(wall.pivot()) +
                          sum_of_sizes(wall.point_home({})) + sum_of_sizes(wall.cell_shift()) +
                          cell_.extent();
  const double rounding = kSizeRounding * sum_of_sizes(bounds.max - bounds.min) + kPlaceRounding * farthest;
  parallel::Buffer<Probe>& probes = block.probes;
  probes.clear();
  if (plane != nullptr && cell_.is_open() && is_clear_of_plane(wall, block.hull, skin + rounding)) return;
  for (std::size_t row = block.rows.begin; row < block.rows.end; ++row) {
    if (!is_present(balls[row])) continue;
    const double radius = balls[row].radius + rounding + kPlaceRounding * sum_of_sizes(balls[row].center);
    for_each_image(wall, cell_, balls[row].center, radius + skin, [&](Vec3 image) {
      const Vec3 home = wall.point_home(image);
      const double gap = plane != nullptr ? dot(home - plane->point, plane->normal)
                                          : largest_component(home - nearest_point(bounds, home));
      if (gap < radius + skin || wall.tilts()) probes.push_back({home, radius, static_cast<Row>(row)});
    });
  }
}

void WallFinder::search_mesh(const MovingWall& wall, std::uint32_t number, std::span<Block> blocks,
                             double skin, const parallel::Team& team) {
  std::size_t count = 0;
  for (Block& block : blocks) {
    block.first_probe = count;
    count += block.probes.size();
  }
  if (count == 0) return;
  boxes_.reset(count);
  team.for_each_block(blocks.size(), 1, [&](std::size_t index, std::size_t, std::size_t) {
    std::ranges::transform(blocks[index].probes, &boxes_[blocks[index].first_probe], [=](const Probe& probe) {
      return grown({probe.center, probe.center}, probe.radius + skin);
    });
  });
  const std::span<const Pair> pairs =
      detector_.pairs_between(std::span<const Box>(boxes_), wall.parts().facet_bounds());
  team.for_each_block(blocks.size(), 1, [&](std::size_t index, std::size_t, std::size_t) {
    Block& block = blocks[index];
    auto pair = std::ranges::lower_bound(pairs, block.first_probe, {}, &Pair::i);
    for (; pair != pairs.end() && pair->i < block.first_probe + block.probes.size(); ++pair) {
      const Probe& probe = block.probes[pair->i - block.first_probe];
      offer(wall, {probe.ball, number, pair->j, 0}, probe, skin, block);
    }
  });
}

void WallFinder::offer(const MovingWall& wall, NearPart part, const Probe& probe, double skin, Block& block) {
  part.gap =
      wall.tilts() ? -HUGE_VAL : wall.parts().closest_point(part.part, probe.center).distance - probe.radius;
  if (part.gap < skin) block.near.push_back(part);
}

}  // namespace carom::walls
