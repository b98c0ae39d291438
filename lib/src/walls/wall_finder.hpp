#pragma once

#include <span>
#include <vector>

#include "carom/detector.hpp"
#include "geometry/problem.hpp"
#include "parallel/buffer.hpp"
#include "parallel/prefetch.hpp"
#include "parallel/team.hpp"
#include "walls/moving_wall.hpp"

namespace carom::walls {

/// A part of a wall that a ball is near.
struct NearPart {
  Row ball;
  std::uint32_t wall;
  std::uint32_t part;
  /// The two cannot touch until they have moved this far between them.
  double gap;
};

/// The broad phase for walls. A mesh's triangles go through a Detector; other shapes have too few parts.
class WallFinder {
 public:
  WallFinder(const PeriodicCell& cell, int threads) : cell_(cell), detector_({.threads = threads}) {}

  /// Lists every part, of the walls that are present, that a ball is within `skin` of. Lists come in `blocks`
  /// of balls, which are numbered from `first` on. The blocks before that keep their lists.
  void find(std::span<const MovingWall> walls, std::span<const Sphere> balls,
            std::span<const RowRange> blocks, std::size_t first, double skin, const parallel::Team& team);

  /// By ball, and then by wall. A part may be repeated.
  std::span<const NearPart> near(std::size_t block) const { return blocks_[block].near; }

 private:
  /// An image of a ball, in the coordinates of a wall's parts.
  struct Probe {
    Vec3 center;
    /// The radius, and what rounding may take from a distance.
    double radius;
    Row ball;
  };
  struct alignas(parallel::kCacheLine) Block {
    RowRange rows;
    /// Around its balls. Measured only for planes in open space.
    Box hull;
    parallel::Buffer<Probe> probes;
    std::size_t first_probe = 0;
    parallel::Buffer<NearPart> near;
  };

  void probe(const MovingWall& wall, std::span<const Sphere> balls, Block& block, double skin) const;
  void search_mesh(const MovingWall& wall, std::uint32_t number, std::span<Block> blocks, double skin,
                   const parallel::Team& team);
  static void offer(const MovingWall& wall, NearPart part, const Probe& probe, double skin, Block& block);

  const PeriodicCell& cell_;
  Detector detector_;
  std::vector<Block> blocks_;
  parallel::Buffer<Box> boxes_;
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
