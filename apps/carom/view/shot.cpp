#include "view/shot.hpp"

#include <algorithm>
#include <numbers>

#include "carom/detector.hpp"
#include "geometry/shape_math.hpp"
#include "walls/wall_triangles.hpp"

namespace carom::command {
namespace {

void wrap_into_cell(Balls& balls, const Domain& domain) {
  const PeriodicCell cell(domain);
  for (std::size_t row = 0; row < balls.size(); ++row) {
    const Vec3 center = cell.inside_cell({balls.x[row], balls.y[row], balls.z[row]});
    std::tie(balls.x[row], balls.y[row], balls.z[row]) = std::tuple(center.x, center.y, center.z);
  }
}

std::pair<double, double> usual_extent(std::vector<double> centers, const std::vector<double>& radii) {
  constexpr std::size_t kOneStrayIn = 200;
  constexpr double kMostStretch = 8;
  const std::vector<double> unsorted = centers;
  const auto quantile = [&](std::size_t place) {
    std::ranges::nth_element(centers, centers.begin() + static_cast<std::ptrdiff_t>(place));
    return centers[place];
  };
  const double low = quantile(centers.size() / kOneStrayIn);
  const double high = quantile(centers.size() - 1 - centers.size() / kOneStrayIn);
  std::pair extent{low, high};
  for (std::size_t row = 0; row < radii.size(); ++row) {
    if (std::abs(unsorted[row] - low) > kMostStretch * (high - low + radii[row])) continue;
    extent = {std::min(extent.first, unsorted[row] - radii[row]),
              std::max(extent.second, unsorted[row] + radii[row])};
  }
  return extent;
}

}  // namespace

Shot::Shot(io::BallFile frame, const SearchOptions& search, std::vector<walls::PlacedWall> placed)
    : balls(std::move(frame.balls)),
      pairs(find_pairs(balls, search)),
      step(frame.step),
      time(frame.time.value_or(0)),
      walls(std::move(placed)) {
  if (!balls.clump.empty())
    std::erase_if(pairs, [&](Pair pair) {
      return balls.clump[pair.i] != 0 && balls.clump[pair.i] == balls.clump[pair.j];
    });
  wrap_into_cell(balls, search.domain);
  auto& [speeds, radii, contacts] = values;
  for (auto* column : {&balls.vx, &balls.vy, &balls.vz, &contacts}) column->resize(balls.size());
  for (std::size_t row = 0; row < balls.size(); ++row)
    speeds.push_back(length({balls.vx[row], balls.vy[row], balls.vz[row]}));
  radii = balls.radius;
  for (const Pair pair : pairs) {
    ++contacts[pair.i];
    ++contacts[pair.j];
  }
  if (balls.size() == 0) return;
  bounds.emplace();
  for (std::size_t axis = 0; axis < 3; ++axis)
    std::tie(bounds->min[axis], bounds->max[axis]) = usual_extent(axis == 0   ? balls.x
                                                                  : axis == 1 ? balls.y
                                                                              : balls.z,
                                                                  balls.radius);
}

Coloring Shot::best_coloring() const {
  for (const Coloring coloring : {Coloring::speed, Coloring::radius}) {
    const std::vector<double>& column = values[static_cast<std::size_t>(coloring)];
    if (std::ranges::adjacent_find(column, std::not_equal_to()) != column.end()) return coloring;
  }
  return Coloring::contacts;
}

std::vector<walls::PlacedWall> placed_walls(std::span<const walls::MovingWall> walls) {
  std::vector<walls::PlacedWall> placed;
  for (const walls::MovingWall& wall : walls) {
    if (wall.is_present()) placed.push_back(wall.placed());
  }
  return placed;
}

Camera::Camera(const Backdrop& backdrop, const std::optional<Box>& of_balls,
               std::span<const walls::PlacedWall> walls)
    : up(2), turn(0.55), tilt(0.35) {
  std::optional<Box> all = of_balls;
  for (const walls::PlacedWall& wall : walls) {
    if (wall.parts->plane() != nullptr) continue;
    for (const Triangle& triangle : triangles_of(wall, {})) {
      for (const Vec3 corner : triangle) all = joined(all.value_or(Box{corner, corner}), {corner, corner});
    }
  }
  bounds = all.value_or(Box{});
  if (bounds.min == bounds.max) bounds = grown(bounds, std::max(1.0, 0.001 * largest_component(bounds.max)));
  for (const std::size_t axis : {0U, 1U}) {
    if (std::abs(backdrop.gravity[axis]) > std::abs(backdrop.gravity[up])) up = axis;
  }
  up = backdrop.look.up.value_or(up);
  // A flat scene is seen from above.
  const Vec3 size = bounds.max - bounds.min;
  if (backdrop.gravity == Vec3{} && size[up] < 0.1 * std::min(size[(up + 1) % 3], size[(up + 2) % 3])) {
    turn = 0;
    tilt = std::numbers::pi / 2;
  }
}

std::array<Vec3, 3> Camera::axes() const {
  Vec3 right, toward_eye;
  right[(up + 1) % 3] = std::cos(turn);
  right[(up + 2) % 3] = std::sin(turn);
  toward_eye[(up + 1) % 3] = std::sin(turn) * std::cos(tilt);
  toward_eye[(up + 2) % 3] = -std::cos(turn) * std::cos(tilt);
  toward_eye[up] = std::sin(tilt);
  return {right, cross(toward_eye, right), toward_eye};
}

}  // namespace carom::command
