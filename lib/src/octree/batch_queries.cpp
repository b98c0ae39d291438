#include "carom/octree.hpp"
#include "octree/answer_each.hpp"

namespace carom {
namespace {

using octree::answer_each;

template <class Path>
auto first_hit_of_each(const Octree& tree, std::span<const Path> paths, const Octree::BatchFilter& accept) {
  return answer_each(paths.size(), tree.options().threads, [&](std::size_t k) {
    return tree.first_hit(paths[k], [&](Id id) { return !accept || accept(k, id); });
  });
}

}  // namespace

std::vector<std::vector<Id>> Octree::overlapping(std::span<const Sphere> balls) const {
  return answer_each(balls.size(), options().threads, [&](std::size_t k) { return overlapping(balls[k]); });
}

std::vector<std::vector<Id>> Octree::overlapping(std::span<const Box> boxes) const {
  return answer_each(boxes.size(), options().threads, [&](std::size_t k) { return overlapping(boxes[k]); });
}

std::vector<std::optional<BallHit>> Octree::first_hit(std::span<const Ray> rays,
                                                      const BatchFilter& accept) const {
  return first_hit_of_each(*this, rays, accept);
}

std::vector<std::optional<BallHit>> Octree::first_hit(std::span<const Sweep> sweeps,
                                                      const BatchFilter& accept) const {
  return first_hit_of_each(*this, sweeps, accept);
}

std::vector<std::vector<BallHit>> Octree::all_hits(std::span<const Ray> rays) const {
  return answer_each(rays.size(), options().threads, [&](std::size_t k) { return all_hits(rays[k]); });
}

std::vector<std::vector<BallHit>> Octree::all_hits(std::span<const Sweep> sweeps) const {
  return answer_each(sweeps.size(), options().threads, [&](std::size_t k) { return all_hits(sweeps[k]); });
}

std::vector<std::vector<NearBall>> Octree::nearest(std::span<const Vec3> points, std::size_t count,
                                                   DistanceTo to) const {
  return answer_each(points.size(), options().threads,
                     [&](std::size_t k) { return nearest(points[k], count, to); });
}

}  // namespace carom
