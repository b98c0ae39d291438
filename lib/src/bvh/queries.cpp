#include "bvh/bvh_impl.hpp"
#include "query/front_end.hpp"

namespace carom {

std::vector<Id> Bvh::overlapping(const Sphere& ball) const {
  return query::FrontEnd(*impl_).overlapping(ball);
}
std::vector<Id> Bvh::overlapping_box(const Box& box) const {
  return query::FrontEnd(*impl_).overlapping(box);
}
Answers<Id> Bvh::overlapping(std::span<const Sphere> balls) const {
  return query::FrontEnd(*impl_).overlapping(balls);
}
Answers<Id> Bvh::overlapping(std::span<const Box> boxes) const {
  return query::FrontEnd(*impl_).overlapping(boxes);
}

std::optional<BallHit> Bvh::first_hit(const Ray& ray, const Filter& accept) const {
  return query::FrontEnd(*impl_).first_hit(ray, accept);
}
std::optional<BallHit> Bvh::first_hit(const Sweep& sweep, const Filter& accept) const {
  return query::FrontEnd(*impl_).first_hit(sweep, accept);
}
std::vector<std::optional<BallHit>> Bvh::first_hit(std::span<const Ray> rays,
                                                   const BatchFilter& accept) const {
  return query::FrontEnd(*impl_).first_hit(rays, accept);
}
std::vector<std::optional<BallHit>> Bvh::first_hit(std::span<const Sweep> sweeps,
                                                   const BatchFilter& accept) const {
  return query::FrontEnd(*impl_).first_hit(sweeps, accept);
}

bool Bvh::any_hit(const Ray& ray, const Filter& accept) const {
  return query::FrontEnd(*impl_).any_hit(ray, accept);
}
bool Bvh::any_hit(const Sweep& sweep, const Filter& accept) const {
  return query::FrontEnd(*impl_).any_hit(sweep, accept);
}
std::vector<bool> Bvh::any_hit(std::span<const Ray> rays, const BatchFilter& accept) const {
  return query::FrontEnd(*impl_).any_hit(rays, accept);
}
std::vector<bool> Bvh::any_hit(std::span<const Sweep> sweeps, const BatchFilter& accept) const {
  return query::FrontEnd(*impl_).any_hit(sweeps, accept);
}

std::vector<BallHit> Bvh::all_hits(const Ray& ray) const { return query::FrontEnd(*impl_).all_hits(ray); }
std::vector<BallHit> Bvh::all_hits(const Sweep& sweep) const {
  return query::FrontEnd(*impl_).all_hits(sweep);
}
Answers<BallHit> Bvh::all_hits(std::span<const Ray> rays) const {
  return query::FrontEnd(*impl_).all_hits(rays);
}
Answers<BallHit> Bvh::all_hits(std::span<const Sweep> sweeps) const {
  return query::FrontEnd(*impl_).all_hits(sweeps);
}

std::vector<NearBall> Bvh::nearest(Vec3 point, std::size_t count, DistanceTo to, double within) const {
  return query::FrontEnd(*impl_).nearest(point, {count, to, within});
}
Answers<NearBall> Bvh::nearest(std::span<const Vec3> points, std::size_t count, DistanceTo to,
                               double within) const {
  return query::FrontEnd(*impl_).nearest(points, {count, to, within});
}

}  // namespace carom
