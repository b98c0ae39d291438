#include "walls/wall_finder.hpp"

#include <algorithm>

#include "geometry/shape_math.hpp"

namespace carom::walls {
namespace {

/// Neighbors in memory are mostly neighbors in space, so one test tells that so many are far from a wall.
constexpr std::size_t kBallsInRun = 16;

Box hull_of(std::span<const Sphere> balls, RowRange rows) {
  Box hull{balls[rows.begin].center, balls[rows.begin].center};
  for (const Sphere& ball : balls.subspan(rows.begin, rows.size())) {
    if (is_present(ball)) hull = joined(hull, grown({ball.center, ball.center}, ball.radius));
  }
  return hull;
}

NearPart near_part(std::array<std::uint32_t, 3> names, const MovingWall& wall, ClosestPoint closest,
                   double radius) {
  const auto [ball, number, part] = names;
  const double gap = closest.distance - radius;
  // Close to the part, the normal may be rough.
  if (std::holds_alternative<Frustum>(wall.parts().shape()) || closest.distance < 0.25 * radius)
    return {ball, number, part, {}, 1, gap};
  const auto [x, y, z] = wall.direction_out(closest.normal);
  return {ball,     number, part, {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)},
          0x1p-12F, gap};
}

/// A facet is no closer than its plane, and each plane's normal is within the doubt of the bundle's.
NearPart bundle_of(std::span<const std::uint32_t> parts, std::array<std::uint32_t, 2> names,
                   const MovingWall& wall, const Sphere& home) {
  const auto& facets = std::get<std::vector<Facet>>(wall.parts().shape());
  const auto height_over = [&](const Facet& facet) {
    return dot(home.center - facet.corners[0], facet.normal);
  };
  const Facet& typical = facets[parts[parts.size() / 2]];
  const Vec3 normal = std::copysign(1.0, height_over(typical)) * typical.normal;
  double least_height = HUGE_VAL;
  double least_cosine = 1;
  for (const std::uint32_t part : parts) {
    const double height = height_over(facets[part]);
    least_height = std::min(least_height, std::abs(height));
    least_cosine = std::min(least_cosine, std::copysign(1.0, height) * dot(normal, facets[part].normal));
  }
  NearPart bundle =
      near_part({names[0], names[1], NearPart::kBundle}, wall, {normal, least_height}, home.radius);
  bundle.doubt += static_cast<float>(std::sqrt(2 - 2 * least_cosine));
  return bundle;
}

}  // namespace

void WallFinder::find(std::span<const MovingWall> walls, std::span<const Sphere> balls,
                      std::span<const RowRange> blocks, std::size_t first, double skin,
                      const parallel::Team& team) {
  blocks_.resize(first + blocks.size());
  choose_targets(walls, team);
  team.for_each_block(blocks.size(), 1, [&](std::size_t index, std::size_t, std::size_t) {
    search(balls, blocks[index], skin, blocks_[first + index].item);
  });
}

void WallFinder::choose_targets(std::span<const MovingWall> walls, const parallel::Team& team) {
  targets_.clear();
  planes_.clear();
  std::vector<BoundsTree::Entry> entries;
  for (const MovingWall& wall : walls) {
    const auto number = static_cast<std::uint32_t>(targets_.size());
    const Box& bounds = wall.parts().bounds();
    const double farthest = sum_of_sizes(bounds.min) + sum_of_sizes(wall.pivot()) +
                            sum_of_sizes(wall.point_home({})) + sum_of_sizes(wall.cell_shift()) +
                            cell_.extent();
    const double rounding = wall.parts().rounding() + kPlaceRounding * farthest;
    targets_.push_back(
        {&wall, wall.parts().is_mesh() ? &wall.parts().index(team).tree() : nullptr, rounding});
    if (!wall.is_present()) continue;
    if (wall.parts().plane() != nullptr) {
      planes_.push_back(number);
      continue;
    }
    Box now = bvh::kNoBox;
    for (const Vec3 corner : corners_of(bounds))
      now = joined(now, {wall.point_out(corner), wall.point_out(corner)});
    entries.push_back({grown(now, 2 * rounding), wall.cell_shift(), number});
  }
  bounded_.assign(std::move(entries), team);
}

void WallFinder::search(std::span<const Sphere> balls, RowRange rows, double skin, NearParts& near) const {
  near.clear();
  if (rows.size() == 0) return;
  Scratch scratch;
  for (std::size_t begin = rows.begin; begin < rows.end && !bounded_.empty(); begin += kBallsInRun)
    search_run(
        balls,
        {static_cast<Row>(begin), static_cast<Row>(std::min<std::size_t>(begin + kBallsInRun, rows.end))},
        skin, near, scratch);
  const Box hull = cell_.is_open() && !planes_.empty() ? hull_of(balls, rows) : Box{};
  for (const std::uint32_t number : planes_) {
    if (is_clear_of(targets_[number], hull, skin)) continue;
    for (std::size_t row = rows.begin; row < rows.end; ++row)
      list_parts(number, static_cast<Row>(row), balls[row], skin, near, scratch);
  }
  const auto rank = [](const NearPart& part) { return std::pair(part.ball, part.wall); };
  if (!std::ranges::is_sorted(near, {}, rank)) std::ranges::sort(near, {}, rank);
}

void WallFinder::search_run(std::span<const Sphere> balls, RowRange rows, double skin, NearParts& near,
                            Scratch& scratch) const {
  constexpr std::size_t kMostWallsForAll = 8;
  const Box hull = hull_of(balls, rows);
  const double reach = 0.5 * length(hull.max - hull.min) + skin;
  std::array<std::uint32_t, kMostWallsForAll> shared{};
  std::size_t count = 0;
  // A run that is scattered, or lies among many walls, is taken ball by ball.
  bool is_shared = bounded_.is_short() || reach < 0.5 * cell_.least_width();
  if (is_shared) {
    const std::span<const std::uint32_t> numbers = bounded_.near(middle(hull), reach, scratch.walls);
    is_shared = numbers.size() <= kMostWallsForAll;
    for (const std::uint32_t number : is_shared ? numbers : numbers.first(0)) {
      if (!is_clear_of(targets_[number], hull, skin)) shared[count++] = number;
    }
    if (is_shared && count == 0) return;
  }
  for (std::size_t row = rows.begin; row < rows.end; ++row) {
    const Sphere& ball = balls[row];
    if (!is_present(ball)) continue;
    for (const std::uint32_t number : is_shared
                                          ? std::span(shared).first(count)
                                          : bounded_.near(ball.center, ball.radius + skin, scratch.walls))
      list_parts(number, static_cast<Row>(row), ball, skin, near, scratch);
  }
}

/// True only if all of `hull` is well over `skin` from the wall. In a periodic cell it never is.
bool WallFinder::is_clear_of(const Target& target, const Box& hull, double skin) const {
  const MovingWall& wall = *target.wall;
  if (!cell_.is_open() || wall.tilts()) return false;
  const double reach =
      skin + 2 * (target.rounding + kPlaceRounding * (sum_of_sizes(hull.min) + sum_of_sizes(hull.max)));
  if (const Plane* plane = wall.parts().plane()) {
    return std::ranges::all_of(corners_of(hull), [&](Vec3 corner) {
      return dot(wall.point_home(corner) - plane->point, plane->normal) > 2 * reach;
    });
  }
  const Vec3 home = wall.point_home(middle(hull));
  const double radius = 0.5 * length(hull.max - hull.min) + reach;
  if (target.facets != nullptr) return !target.facets->may_be_near(home, radius);
  for (std::uint32_t part = 0; part < wall.parts().size(); ++part) {
    if (!(wall.parts().closest_point(part, home).distance > radius)) return false;
  }
  return true;
}

void WallFinder::list_parts(std::uint32_t number, Row row, const Sphere& ball, double skin, NearParts& near,
                            Scratch& scratch) const {
  if (!is_present(ball)) return;
  const Target& target = targets_[number];
  const MovingWall& wall = *target.wall;
  const Plane* plane = wall.parts().plane();
  const double radius = ball.radius + target.rounding + kPlaceRounding * sum_of_sizes(ball.center);
  for_each_image(wall, cell_, ball.center, radius + skin, [&](Vec3 image) {
    if (wall.tilts()) return near.push_back({row, number, 0, {}, 1, -HUGE_VAL});
    const Vec3 home = wall.point_home(image);
    const double gap = plane != nullptr
                           ? dot(home - plane->point, plane->normal)
                           : largest_component(home - nearest_point(wall.parts().bounds(), home));
    if (!(gap < radius + skin)) return;
    const auto offer = [&](std::uint32_t part) {
      const ClosestPoint closest = wall.parts().closest_point(part, home);
      if (closest.distance - radius < skin)
        near.push_back(near_part({row, number, part}, wall, closest, radius));
    };
    if (target.facets == nullptr) {
      for (std::uint32_t part = 0; part < wall.parts().size(); ++part) offer(part);
      return;
    }
    std::vector<std::uint32_t>& facets = scratch.facets;
    facets.clear();
    target.facets->for_each_near({home, home}, radius + skin, [&](Row facet) { facets.push_back(facet); });
    if (facets.size() > most_facets_)
      return near.push_back(bundle_of(facets, {row, number}, wall, {home, radius}));
    std::ranges::for_each(facets, offer);
  });
}

}  // namespace carom::walls
