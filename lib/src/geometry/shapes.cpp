#include "carom/shapes.hpp"

#include "geometry/facet.hpp"
#include "geometry/shape_limits.hpp"
#include "geometry/shape_math.hpp"
#include "parallel/float_mode.hpp"

namespace carom {
namespace {

template <class A, class B>
ContactRule checked_rule(const A& a, const B& b, const SearchOptions& options) {
  check_shape("first shape", a);
  check_shape("second shape", b);
  check_length("margin", options.margin);
  if (std::same_as<B, Triangle>) check_open("triangles", options.domain);
  if (std::same_as<A, Box> || std::same_as<B, Box>) check_open("boxes", options.domain);
  return ContactRule(options);
}

}  // namespace

bool touch(const Sphere& a, const Sphere& b, const SearchOptions& options) {
  const parallel::StandardFloatMode mode;
  return touch(checked_rule(a, b, options), a, b);
}

bool detail::box_touches(const Box& a, const Box& b, const SearchOptions& options) {
  const parallel::StandardFloatMode mode;
  return checked_rule(a, b, options).touch(a, b);
}

bool detail::box_touches(const Box& a, const Sphere& b, const SearchOptions& options) {
  const parallel::StandardFloatMode mode;
  return touch(checked_rule(a, b, options), a, b);
}

bool detail::touches_box(const Sphere& a, const Box& b, const SearchOptions& options) {
  const parallel::StandardFloatMode mode;
  return touch(checked_rule(a, b, options), b, a);
}

bool detail::touches_triangle(const Sphere& a, const Triangle& b, const SearchOptions& options) {
  const parallel::StandardFloatMode mode;
  return touch(checked_rule(a, b, options), a, b);
}

bool detail::touches_triangle(const Box& a, const Triangle& b, const SearchOptions& options) {
  const parallel::StandardFloatMode mode;
  return touch(checked_rule(a, b, options), a, b);
}

std::optional<std::size_t> separating_axis(const Box& a, const Box& b, const SearchOptions& options) {
  const parallel::StandardFloatMode mode;
  const ContactRule rule = checked_rule(a, b, options);
  for (std::size_t axis = 0; axis < 3; ++axis)
    if (!rule.meet_along(a, b, axis)) return axis;
  return std::nullopt;
}

}  // namespace carom
