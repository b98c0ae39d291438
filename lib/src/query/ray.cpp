#include "carom/ray.hpp"

#include "geometry/shape_limits.hpp"
#include "parallel/float_mode.hpp"
#include "query/flight.hpp"

namespace carom {
namespace {

template <class Path, class Solid>
std::optional<Hit> checked_hit(std::string_view name, const Path& path, const Solid& target) {
  const parallel::StandardFloatMode mode;
  check_path(name, path);
  check_shape("target", target);
  return Flight(path).hit(target);
}

}  // namespace

Ray segment(Vec3 from, Vec3 to) {
  const parallel::StandardFloatMode mode;
  return {from, to - from, 1};
}

std::optional<Hit> first_hit(const Ray& ray, const Sphere& target) { return checked_hit("ray", ray, target); }
std::optional<Hit> first_hit(const Ray& ray, const Box& target) { return checked_hit("ray", ray, target); }
std::optional<Hit> first_hit(const Sweep& sweep, const Sphere& target) {
  return checked_hit("sweep", sweep, target);
}
std::optional<Hit> first_hit(const Sweep& sweep, const Box& target) {
  return checked_hit("sweep", sweep, target);
}
std::optional<Hit> detail::first_hit_on_triangle(const Ray& ray, const Triangle& target) {
  return checked_hit("ray", ray, target);
}
std::optional<Hit> detail::first_hit_on_triangle(const Sweep& sweep, const Triangle& target) {
  return checked_hit("sweep", sweep, target);
}

}  // namespace carom
