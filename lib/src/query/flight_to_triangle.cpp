#include "geometry/facet.hpp"
#include "query/flight.hpp"

namespace carom {
namespace {

/// Unlike operator[], it has no branch.
double at(const Vec3& v, std::size_t axis) {
  static constexpr std::array kMembers{&Vec3::x, &Vec3::y, &Vec3::z};
  return v.*kMembers[axis];
}

/// Twice the area that two points of the xy plane span with the origin. Rounding may make it 0, but cannot
/// turn its sign.
double rough_area(Vec3 a, Vec3 b) { return a.x * b.y - a.y * b.x; }

/// The same to within two ulps.
double area(Vec3 a, Vec3 b) { return difference_of_products(a.x, b.y, a.y, b.x); }

/// Without a branch on each number, since none could be foreseen.
bool differ_in_sign(Vec3 v) {
  const int negative = int{v.x < 0} | int{v.y < 0} | int{v.z < 0};
  const int positive = int{v.x > 0} | int{v.y > 0} | int{v.z > 0};
  return (negative & positive) != 0;
}

/// A triangle as seen from `start`, with the path as its z axis. A corner's place depends on no other corner,
/// so triangles that share it see it alike (Woop, Benthin and Wald 2013).
[[gnu::always_inline]] inline Triangle seen_along(const Vec3& start, const Vec3& step, std::size_t z,
                                                  const Triangle& corners) {
  const std::size_t x = z == 2 ? 0 : z + 1;
  const std::size_t y = z == 0 ? 2 : z - 1;
  const auto turned = [=](const Vec3& v) { return Vec3{at(v, x), at(v, y), at(v, z)}; };
  const Vec3 origin = turned(start);
  const Vec3 path = turned(step);
  const auto seen = [&](const Vec3& given) {
    const Vec3 corner = turned(given) - origin;
    return Vec3{corner.x * path.z - path.x * corner.z, corner.y * path.z - path.y * corner.z, corner.z};
  };
  return {seen(corners[0]), seen(corners[1]), seen(corners[2])};
}

/// Scales x and y exactly to about 1, and counts z in steps of this length.
void rescale(Triangle& seen, double step) {
  double widest = std::numeric_limits<double>::min();
  for (const Vec3 corner : seen) widest = std::max({widest, std::abs(corner.x), std::abs(corner.y)});
  const double scale = 1 / power_of_two_in(widest);
  for (Vec3& corner : seen) corner = {scale * corner.x, scale * corner.y, corner.z / step};
}

/// The least and greatest z at which a triangle meets the z axis. The first is the greater if it does not.
std::pair<double, double> depths_on_axis(const Triangle& seen) {
  std::pair depths(HUGE_VAL, -HUGE_VAL);
  const auto add = [&](double z) { depths = {std::min(depths.first, z), std::max(depths.second, z)}; };
  const auto& [a, b, c] = seen;
  const Vec3 weights{area(b, c), area(c, a), area(a, b)};
  if (differ_in_sign(weights)) return depths;
  if (weights != Vec3{}) {
    const Vec3 shares = weights / (weights.x + weights.y + weights.z);
    add(a.z + (shares.y * (b.z - a.z) + shares.z * (c.z - a.z)));
    return depths;
  }
  // It is seen edge on.
  for (const auto& [from, to] : {std::pair(a, b), std::pair(b, c), std::pair(c, a)}) {
    const double before = std::abs(from.x) + std::abs(from.y);
    const double after = std::abs(to.x) + std::abs(to.y);
    if (from.x * to.x + from.y * to.y > 0) continue;
    add(before > 0 ? from.z + before / (before + after) * (to.z - from.z) : from.z);
  }
  return depths;
}

/// Of unit length and against `toward`. A triangle with no area faces that squarely.
Vec3 normal_against(Vec3 toward, const Triangle& corners) {
  const Vec3 first = corners[1] - corners[0];
  const Vec3 second = corners[2] - corners[0];
  const double size = std::max(largest_component(first), largest_component(second));
  const Vec3 across =
      size > 0 ? cross(first / power_of_two_in(size), second / power_of_two_in(size)) : Vec3{};
  const Vec3 normal = separation(across != Vec3{} ? across : toward, true).normal;
  // Adding zero turns -0 into 0.
  return (dot(normal, toward) > 0 ? -normal : normal) + Vec3{};
}

}  // namespace

std::optional<Hit> Flight::first_touch(const Triangle& target) const {
  if (ball_.radius > 0 || step_ == Vec3{}) {
    const Triangle corners = moved(target, [&](Vec3 corner) { return corner - ball_.center; });
    const auto [normal, distance] = closest_point(target, ball_.center);
    if (distance <= ball_.radius) return Hit{0, ball_.center - distance * normal, normal};
    const auto entry = step_ == Vec3{} ? std::nullopt : enter_rounded_triangle(corners);
    if (!in_time(entry)) return std::nullopt;
    return Hit{entry->steps / pace_, ball_.center + (entry->steps * step_ - ball_.radius * entry->normal),
               entry->normal};
  }
  const auto steps = steps_to(target, ball_.center);
  if (!steps || !in_time(Entry{*steps})) return std::nullopt;
  const Vec3 normal = normal_against(step_, target);
  // A ray that starts on a triangle has no side of it, so it is leaving whichever way it goes.
  const Vec3 corner = target[0] - ball_.center;
  if (skips_leaving_ &&
      std::abs(dot(corner, normal)) <= kSlack * (largest_component(ball_.center) + largest_component(corner)))
    return std::nullopt;
  return Hit{*steps / pace_, ball_.center + *steps * step_, normal};
}

/// Where a path from `start` meets a triangle.
std::optional<double> Flight::steps_to(const Triangle& corners, const Vec3& start) const {
  Triangle seen = seen_along(start, step_, main_axis_, corners);
  const auto& [a, b, c] = seen;
  if (differ_in_sign({rough_area(b, c), rough_area(c, a), rough_area(a, b)})) return std::nullopt;
  rescale(seen, at(step_, main_axis_));
  const auto [first, last] = depths_on_axis(seen);
  const double rounding = 0x1p-50 * largest_component({a.z, b.z, c.z});
  if (last < -rounding) return std::nullopt;
  return std::max(0.0, first);
}

/// The centers from which the ball touches a triangle fill a prism, three cylinders and three balls.
std::optional<Flight::Entry> Flight::enter_rounded_triangle(const Triangle& corners) const {
  std::optional<Entry> first;
  const Vec3 normal = normal_against(step_, corners);
  if (const auto steps =
          steps_to(moved(corners, [&](Vec3 corner) { return corner + ball_.radius * normal; })))
    first = Entry{*steps, normal};
  // The cylinders of a ball as thin as the rounding do not close the cracks between prisms.
  if (const auto steps = steps_to(corners)) keep_earlier(first, Entry{*steps, normal});
  for (std::size_t k = 0; k < 3; ++k) {
    keep_earlier(first, enter_side(corners[k], corners[(k + 1) % 3]));
    keep_earlier(first, enter_ball(corners[k], ball_.radius, step_));
  }
  return first;
}

/// The side of the cylinder about an edge.
std::optional<Flight::Entry> Flight::enter_side(Vec3 from, Vec3 to) const {
  const Separation edge = separation(to - from, true);
  const auto across = [&](Vec3 v) { return v - dot(v, edge.normal) * edge.normal; };
  const auto entry = enter_cylinder(across(from), across(step_));
  if (!entry) return std::nullopt;
  const double along = dot(entry->steps * step_ - from, edge.normal);
  return 0 <= along && along <= edge.distance ? entry : std::nullopt;
}

}  // namespace carom
