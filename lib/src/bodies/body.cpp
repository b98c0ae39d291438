#include "bodies/body.hpp"

#include <string>

#include "bodies/oriented_boxes.hpp"
#include "carom/error.hpp"
#include "geometry/shape_limits.hpp"
#include "query/flight.hpp"

namespace carom::bodies {
namespace {

Sphere ball_out(const Frame& frame, const Sphere& ball) {
  return {frame.point_out(ball.center), ball.radius};
}
Sphere ball_in(const Frame& frame, const Sphere& ball) { return {frame.point_in(ball.center), ball.radius}; }

/// A whole margin, since a corner of a box grown by half of it moves by 0.87 of it. The exact tests are off
/// by some ulps of the lengths that they add, far less than the slack.
double padding(const Frame& frame, double reach, double margin) {
  constexpr double kSlack = 0x1p-44;
  return margin + kSlack * (largest_component(frame.origin) + reach) + ContactRule::kUnderflow;
}

Box padded_bounds(const Frame& frame, const Sphere& ball, double margin) {
  const Vec3 center = frame.point_out(ball.center);
  return grown({center, center},
               ball.radius + padding(frame, largest_component(ball.center) + ball.radius, margin));
}

Box padded_bounds(const Frame& frame, const Box& box, double margin) {
  const double reach = std::max(largest_component(box.min), largest_component(box.max));
  return grown(bounds_outside(frame, box), padding(frame, reach, margin));
}

/// The exact test for each two kinds of part.
struct PartsTouch {
  const SearchOptions& options;
  const Frame& a_frame;
  const Frame& b_frame;

  bool operator()(const Sphere& a, const Sphere& b) const {
    return touch(ContactRule(options), ball_out(a_frame, a), ball_out(b_frame, b));
  }
  bool operator()(const Box& a, const Sphere& b) const {
    return touch(ContactRule(options), a, ball_in(a_frame, ball_out(b_frame, b)));
  }
  bool operator()(const Sphere& a, const Box& b) const { return PartsTouch{options, b_frame, a_frame}(b, a); }
  bool operator()(const Box& a, const Box& b) const {
    return oriented_touch(options, a, a_frame.frame_in(b_frame), b);
  }
};

std::optional<Hit> hit_in_frame(const Sweep& sweep, const Frame& frame, const Sphere& ball) {
  return Flight(sweep).hit(ball_out(frame, ball));
}

std::optional<Hit> hit_in_frame(const Sweep& sweep, const Frame& frame, const Box& box) {
  const Sweep inside{ball_in(frame, sweep.ball), frame.direction_in(sweep.velocity), sweep.duration,
                     sweep.skip_leaving};
  const auto hit = Flight(inside).hit(box);
  if (!hit) return std::nullopt;
  return Hit{hit->time, frame.point_out(hit->point), frame.direction_out(hit->normal)};
}

}  // namespace

Placement Placement::of(std::span<const Part> parts, const Pose& pose, double margin) {
  const Frame frame = Frame::of(pose);
  std::vector<Box> bounds;
  bounds.reserve(parts.size());
  for (const Part& part : parts)
    bounds.push_back(
        std::visit([&](const auto& shape) { return padded_bounds(frame, shape, margin); }, part));
  Box hull = bounds.front();
  for (const Box& box : bounds) hull = joined(hull, box);
  check_shape("hull", hull);
  return {pose, frame, std::move(bounds), hull};
}

void check_parts(std::span<const Part> parts) {
  if (parts.empty()) throw Error("there are no parts");
  for (std::size_t k = 0; k < parts.size(); ++k)
    std::visit([&](const auto& shape) { check_shape("part " + std::to_string(k), shape); }, parts[k]);
}

bool parts_touch(const SearchOptions& options, const Body& a, std::size_t a_part, const Body& b,
                 std::size_t b_part) {
  return std::visit(PartsTouch{options, a.placement.frame, b.placement.frame}, a.parts[a_part],
                    b.parts[b_part]);
}

std::optional<PartHit> hit_part(const Sweep& sweep, const Body& body, std::size_t part) {
  const auto hit = std::visit(
      [&](const auto& shape) { return hit_in_frame(sweep, body.placement.frame, shape); }, body.parts[part]);
  if (!hit) return std::nullopt;
  return PartHit{body.id, part, hit->time, hit->point, hit->normal};
}

}  // namespace carom::bodies
