#pragma once

#include <memory>
#include <span>

#include "carom/ray.hpp"
#include "carom/results/answers.hpp"
#include "peers/nanoflann_pairs.hpp"

namespace carom::benchmarks {

/// nanoflann's tree of doubles, with leaves of 16, over balls that outlive it.
class NanoflannTree {
 public:
  explicit NanoflannTree(std::span<const BallRecord> balls);
  ~NanoflannTree();

  /// Writes the `count` nearest centers of each point, and the squares of their distances.
  void nearest(std::span<const Vec3> points, std::size_t count, Row* rows, double* squares) const;

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

/// Embree's scene of sphere points or triangles, at its default quality and on one thread.
class EmbreeScene {
 public:
  explicit EmbreeScene(std::span<const BallRecord> balls);
  explicit EmbreeScene(std::span<const Triangle> triangles);
  ~EmbreeScene();
  EmbreeScene(const EmbreeScene&) = delete;
  EmbreeScene& operator=(const EmbreeScene&) = delete;

  /// By rtcIntersect1. A miss has an infinite time.
  void first_hits(std::span<const Ray> rays, Row* rows, float* times) const;

 private:
  void* scene_;
};

}  // namespace carom::benchmarks
