#pragma once

#include <span>
#include <vector>

#include "geometry/problem.hpp"
#include "parallel/buffer.hpp"
#include "parallel/per_worker.hpp"
#include "parallel/team.hpp"
#include "walls/bounds_tree.hpp"
#include "walls/mesh_index.hpp"
#include "walls/moving_wall.hpp"

namespace carom::walls {

/// A part of a wall that a ball is near.
struct NearPart {
  /// In place of a part, it stands for all of a fine mesh's that the ball is near.
  static constexpr std::uint32_t kBundle = ~0U;

  Row ball;
  std::uint32_t wall;
  std::uint32_t part;
  /// A convex part lies behind its tangent plane, so the gap grows by at least the ball's move along
  /// `normal`. Otherwise that is zero, and `doubt` is 1.
  std::array<float, 3> normal;
  float doubt;
  double gap;

  /// Once the ball has moved by `move`, which is `way` long, and if the wall stood still.
  double least_gap(Vec3 move, double way) const {
    return gap + dot({normal[0], normal[1], normal[2]}, move) - doubt * way;
  }
};

/// A distance rounds in proportion to the coordinates that it comes from.
inline constexpr double kPlaceRounding = 0x1p-40;

/// Calls `visit(part)` for the part of a NearPart. For a bundle, it visits all that are within `reach` of the
/// point `home`, and a few others.
template <class Visit>
void for_each_part(const NearPart& near, const WallParts& parts, Vec3 home, double reach,
                   const Visit& visit) {
  if (near.part != NearPart::kBundle) return visit(near.part);
  const double rounding = parts.rounding() + kPlaceRounding * sum_of_sizes(home);
  parts.index()->tree().for_each_near({home, home}, reach + rounding, visit);
}

/// The broad phase for walls: one tree tells which walls a ball is near, and each mesh has one of its
/// triangles.
class WallFinder {
 public:
  /// More than `most_facets` of one mesh are listed as a bundle.
  explicit WallFinder(const PeriodicCell& cell, std::size_t most_facets = SIZE_MAX)
      : cell_(cell), most_facets_(most_facets), bounded_(cell) {}

  /// Lists every part, of the walls that are present, that a ball is within `skin` of. Lists come in `blocks`
  /// of balls, which are numbered from `first` on. The blocks before that keep their lists.
  void find(std::span<const MovingWall> walls, std::span<const Sphere> balls,
            std::span<const RowRange> blocks, std::size_t first, double skin, const parallel::Team& team);

  /// By ball, and then by wall. A part may be repeated.
  std::span<const NearPart> near(std::size_t block) const { return blocks_[block].item; }

 private:
  /// A wall, as one search sees it.
  struct Target {
    const MovingWall* wall;
    /// Null unless it is a mesh.
    const bvh::Tree<Triangle>* facets;
    /// What rounding may take from a distance to it.
    double rounding;
  };
  using NearParts = parallel::Buffer<NearPart>;
  struct Scratch {
    std::vector<std::uint32_t> walls, facets;
  };

  void choose_targets(std::span<const MovingWall> walls, const parallel::Team& team);
  void search(std::span<const Sphere> balls, RowRange rows, double skin, NearParts& near) const;
  void search_run(std::span<const Sphere> balls, RowRange rows, double skin, NearParts& near,
                  Scratch& scratch) const;
  bool is_clear_of(const Target& target, const Box& hull, double skin) const;
  void list_parts(std::uint32_t number, Row row, const Sphere& ball, double skin, NearParts& near,
                  Scratch& scratch) const;

  const PeriodicCell& cell_;
  std::size_t most_facets_;
  /// By a wall's number.
  std::vector<Target> targets_;
  /// The walls that are present.
  std::vector<std::uint32_t> planes_;
  BoundsTree bounded_;
  std::vector<parallel::OwnLine<NearParts>> blocks_;
};

/// Calls `visit` with each image of a center that a wall sees: those within `reach` of its periodic cell. A
/// plane lies along the cell's edges, so one will do.
template <class Visit>
void for_each_image(const MovingWall& wall, const PeriodicCell& cell, Vec3 center, double reach,
                    const Visit& visit) {
  if (cell.is_open()) return visit(center);
  if (wall.parts().plane() != nullptr) return visit(cell.inside_cell(center));
  for (const Vec3 image : cell.images_near_cell(center, reach, wall.cell_shift())) visit(image);
}

}  // namespace carom::walls
