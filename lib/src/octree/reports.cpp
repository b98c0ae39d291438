// What an Octree tells about all of its balls: their pairs, those at a wall, and its cubes.

#include <cmath>

#include "geometry/plane.hpp"
#include "octree/octree_impl.hpp"
#include "octree/pair_walk.hpp"
#include "parallel/float_mode.hpp"

namespace carom {
namespace {

std::vector<IdPair> sorted_id_pairs(const octree::BallTree& balls, std::span<const Pair> items) {
  std::vector<IdPair> pairs;
  pairs.reserve(items.size());
  for (const auto [a, b] : items) {
    pairs.push_back({std::min(balls.id(a), balls.id(b)), std::max(balls.id(a), balls.id(b))});
  }
  std::ranges::sort(pairs);
  return pairs;
}

/// A point's height, less `doubt` times the size of the terms that were rounded to find it.
double least_height(Vec3 point, const Plane& plane, double doubt) {
  double terms = 0;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    terms += std::abs(plane.normal[axis]) * (std::abs(point[axis]) + std::abs(plane.point[axis]));
  }
  return height(point, plane) - doubt * terms;
}

Vec3 lowest_corner(const Box& box, const Plane& plane) {
  Vec3 corner;
  for (std::size_t axis = 0; axis < 3; ++axis)
    corner[axis] = (plane.normal[axis] < 0 ? box.max : box.min)[axis];
  return corner;
}

/// Shows cubes with finite faces and with ids.
class CubeTour {
 public:
  CubeTour(const octree::BallTree& balls, const std::function<void(const OctreeCube&)>& visit)
      : balls_(balls), visit_(visit) {
    balls.tree().root().search([](const Box&) { return true; },
                               [&](octree::Item item) { extent_ = joined(extent_, balls.tree().box(item)); });
  }

  void show(const octree::Cursor& cursor, int depth) {
    ids_.clear();
    for (const octree::Item item : cursor.items()) ids_.push_back(balls_.id(item));
    std::ranges::sort(ids_);
    int children = 0;
    cursor.for_each_child([&](const octree::Cursor&) { ++children; });
    visit_({finite(cursor.bounds()), depth, children, ids_});
    cursor.for_each_child([&](const octree::Cursor& child) { show(child, depth + 1); });
  }

 private:
  Box finite(Box bounds) const {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (bounds.min[axis] <= -octree::kFar) bounds.min[axis] = extent_.min[axis];
      if (bounds.max[axis] >= octree::kFar) bounds.max[axis] = extent_.max[axis];
    }
    return bounds;
  }

  const octree::BallTree& balls_;
  const std::function<void(const OctreeCube&)>& visit_;
  Box extent_ = octree::kNowhere;
  std::vector<Id> ids_;
};

}  // namespace

std::vector<IdPair> Octree::pairs() const {
  const parallel::StandardFloatMode mode;
  return sorted_id_pairs(impl_->balls, impl_->balls.touching(impl_->rule, options().max_pairs));
}

std::vector<IdPair> Octree::potential_pairs() const {
  const parallel::StandardFloatMode mode;
  const auto every = [](Pair) { return true; };
  return sorted_id_pairs(impl_->balls,
                         octree::list_pairs(impl_->balls.tree(), size(), options().max_pairs, every));
}

std::vector<Id> Octree::near_wall(const Plane& wall) const {
  // A cube gets more doubt than a ball, so that the balls alone decide the result.
  constexpr double kBallDoubt = 0x1p-50;
  constexpr double kCubeDoubt = 0x1p-48;

  const parallel::StandardFloatMode mode;
  const Plane plane = normalized(wall, "wall");
  const double margin = options().margin;
  std::vector<Id> ids;
  impl_->balls.tree().root().search(
      [&](const Box& bounds) {
        return least_height(lowest_corner(bounds, plane), plane, kCubeDoubt) <= margin;
      },
      [&](octree::Item item) {
        const Sphere& sphere = impl_->balls.sphere(item);
        if (least_height(sphere.center, plane, kBallDoubt) <= sphere.radius + margin)
          ids.push_back(impl_->balls.id(item));
      });
  std::ranges::sort(ids);
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
  return ids;
}

void Octree::visit_cubes(const std::function<void(const OctreeCube&)>& visit) const {
  const parallel::StandardFloatMode mode;
  if (size() > 0) CubeTour(impl_->balls, visit).show(impl_->balls.tree().root(), 0);
}

}  // namespace carom
