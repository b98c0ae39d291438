#include <string>
#include <type_traits>

#include "carom/error.hpp"
#include "carom/octree.hpp"
#include "geometry/limits.hpp"
#include "parallel/team.hpp"

namespace carom {
namespace {

/// A query takes microseconds, so a few of them outweigh the cost of a task.
constexpr std::size_t kQueriesPerBlock = 16;

/// `answer(k)` for each k below `count`.
template <class Answer>
auto answer_each(std::size_t count, int threads, const Answer& answer) {
  check_threads(threads);
  std::vector<std::invoke_result_t<Answer, std::size_t>> answers(count);
  parallel::Team(threads).for_each_block(
      count, kQueriesPerBlock, [&](std::size_t begin, std::size_t end, std::size_t) {
        for (std::size_t k = begin; k < end; ++k) {
          try {
            answers[k] = answer(k);
          } catch (const Error& error) {
            throw Error("query " + std::to_string(k) + ": " + error.what());
          }
        }
      });
  return answers;
}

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
