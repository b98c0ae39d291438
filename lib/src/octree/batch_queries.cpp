#include "carom/octree.hpp"
#include "octree/answer_each.hpp"

namespace carom {
namespace {

using octree::answer_each;

template <class Path>
auto first_hit_of_each(const Octree& tree, std::span<const Path> paths, int threads,
                       const Octree::BatchFilter& accept) {
  return answer_each(paths.size(), threads, [&](std::size_t k) {
    return tree.first_hit(paths[k], [&](Id id) { return !accept || accept(k, id); });
  });
}

}  // namespace

std::vector<std::vector<Id>> Octree::overlapping(std::span<const Sphere> balls, int threads) const {
  return answer_each(balls.size(), threads, [&](std::size_t k) { return overlapping(balls[k]); });
}

std::vector<std::vector<Id>> Octree::overlapping(std::span<const Box> boxes, int threads) const {
  return answer_each(boxes.size(), threads, [&](std::size_t k) { return overlapping(boxes[k]); });
}

std::vector<std::optional<BallHit>> Octree::first_hit(std::span<const Ray> rays, const BatchFilter& accept,
                                                      int threads) const {
  return first_hit_of_each(*this, rays, threads, accept);
}

std::vector<std::optional<BallHit>> Octree::first_hit(std::span<const Sweep> sweeps,
                                                      const BatchFilter& accept, int threads) const {
  return first_hit_of_each(*this, sweeps, threads, accept);
}

std::vector<std::vector<BallHit>> Octree::all_hits(std::span<const Ray> rays, int threads) const {
  return answer_each(rays.size(), threads, [&](std::size_t k) { return all_hits(rays[k]); });
}

std::vector<std::vector<BallHit>> Octree::all_hits(std::span<const Sweep> sweeps, int threads) const {
  return answer_each(sweeps.size(), threads, [&](std::size_t k) { return all_hits(sweeps[k]); });
}

std::vector<std::vector<NearBall>> Octree::nearest(std::span<const Vec3> points, std::size_t count,
                                                   DistanceTo measure, int threads) const {
  return answer_each(points.size(), threads,
                     [&](std::size_t k) { return nearest(points[k], count, measure); });
}

}  // namespace carom
