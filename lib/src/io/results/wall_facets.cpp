#include <algorithm>

#include "carom/bvh.hpp"
#include "geometry/shape_math.hpp"
#include "io/results/load_frame.hpp"

namespace carom::io {
namespace {

double area_of(const Triangle& triangle) {
  return 0.5 * length(cross(triangle[1] - triangle[0], triangle[2] - triangle[0]));
}

void add_tiles(const std::array<Vec3, 4>& quad, double size, std::vector<Triangle>& tiles) {
  constexpr double kMostAlongASide = 64;
  const auto& [a, b, c, d] = quad;
  const auto count_for = [&](Vec3 side, Vec3 opposite) {
    const double longer = std::max(length(side), length(opposite));
    return size > 0 ? static_cast<int>(std::clamp(std::round(longer / size), 1.0, kMostAlongASide)) : 1;
  };
  const int across = count_for(b - a, c - d);
  const int along = count_for(d - a, c - b);
  const auto corner = [&](int i, int j) {
    const double share = static_cast<double>(i) / across;
    const Vec3 near = quad[0] + share * (quad[1] - quad[0]);
    return near + (static_cast<double>(j) / along) * ((quad[3] + share * (quad[2] - quad[3])) - near);
  };
  for (int k = 0; k < across * along; ++k) {
    const auto [j, i] = std::div(k, across);
    for (const Triangle& tile : {Triangle{corner(i, j), corner(i + 1, j), corner(i + 1, j + 1)},
                                 Triangle{corner(i, j), corner(i + 1, j + 1), corner(i, j + 1)}}) {
      if (area_of(tile) > 0) tiles.push_back(tile);
    }
  }
}

/// Any but a quadrilateral is cut into sectors first.
void add_tiles(const walls::Polygon& face, double size, std::vector<Triangle>& tiles) {
  if (face.size() == 4) return add_tiles(std::array{face[0], face[1], face[2], face[3]}, size, tiles);
  Vec3 middle;
  for (const Vec3 corner : face) middle += corner / static_cast<double>(face.size());
  for (std::size_t k = 0; k < face.size(); ++k)
    add_tiles(std::array{middle, middle, face[(k + 1) % face.size()], face[k]}, size, tiles);
}

/// A plane ends at those that it is not parallel to.
std::vector<Triangle> tiles_of(const walls::MovingWall& wall, std::span<const walls::MovingWall> all,
                               const Box& view, double size) {
  if (wall.parts().is_mesh()) return triangles_of(wall.placed(), view);
  std::vector<walls::Polygon> faces = faces_of(wall.placed(), view);
  const std::optional<Plane> own = plane_of(wall.placed());
  for (const walls::MovingWall& other : own ? all : all.first(0)) {
    const std::optional<Plane> limit = plane_of(other.placed());
    if (limit && other.is_present() && length(cross(limit->normal, own->normal)) > 1e-9)
      faces[0] = walls::clipped(faces[0], *limit);
  }
  std::vector<Triangle> tiles;
  for (const walls::Polygon& face : faces) add_tiles(face, size, tiles);
  return tiles;
}

/// In a periodic domain, a contact is with the nearest image of the wall.
std::size_t nearest_tile(const ContactLine& line, const Bvh& tiles, Vec3 cell_shift,
                         const PeriodicCell& cell) {
  NearBall best = tiles.nearest(line.ends[1], 1).front();
  if (cell.is_open()) return best.id;
  for (const Vec3 image :
       cell.images_near_cell(line.ends[1], 2 * length(line.ends[1] - line.ends[0]), cell_shift))
    best = std::ranges::min(best, tiles.nearest(image, 1).front(), {}, &NearBall::distance);
  return best.id;
}

}  // namespace

std::vector<WallFacet> loaded_facets(const dynamics::Snapshot& world, std::span<const ContactLine> contacts,
                                     const Box& view, double size) {
  const std::span<const walls::MovingWall> all = world.walls.all();
  std::vector<std::vector<const ContactLine*>> on_wall(all.size());
  for (const ContactLine& line : contacts) {
    if (line.contact.key.with_wall) on_wall[line.contact.key.b].push_back(&line);
  }
  std::vector<WallFacet> facets;
  for (std::uint32_t wall = 0; wall < all.size(); ++wall) {
    if (!all[wall].is_present()) continue;
    const std::vector<Triangle> tiles = tiles_of(all[wall], all, view, size);
    const std::size_t first = facets.size();
    for (const Triangle& tile : tiles) facets.push_back({tile, wall});
    if (tiles.empty() || on_wall[wall].empty()) continue;
    const Bvh tree(tiles, {.threads = world.setup.options.threads});
    for (const ContactLine* line : on_wall[wall]) {
      WallFacet& facet = facets[first + nearest_tile(*line, tree, all[wall].cell_shift(), world.setup.cell)];
      facet.force -= line->contact.force;
      if (const double area = area_of(facet.corners); area > 0) facet.pressure += line->normal_force / area;
    }
  }
  return facets;
}

}  // namespace carom::io
