#include "bvh/images.hpp"

#include "carom/error.hpp"

namespace carom::bvh {
namespace {

/// Many times what Lattice::moved loses, as a share of the numbers that it adds.
constexpr double kRounding = 0x1p-47;

bool holds(const Box& range, Vec3 steps) {
  return range.min.x <= range.max.x && nearest_point(range, steps) == steps;
}

[[noreturn]] void refuse_images() {
  throw Error("it reaches more than " + std::to_string(Images::kMostImages) +
              " periodic images; give a path a shorter duration");
}

}  // namespace

Images::Images(const Lattice& lattice, const Homes& homes, Vec3 anchor, Search search)
    : lattice_(lattice),
      homes_(homes),
      search_(search),
      shift_(lattice.nearest_shift(anchor - middle(homes.centers))),
      anchor_(lattice.moved(anchor, -shift_)),
      blur_(kRounding * (sum_of_sizes(anchor) + lattice.size_of(shift_) + homes.most_shift)) {}

Box Images::reached_by(const Box& steps, Vec3 more_steps) const {
  const Vec3 own = lattice_.in_steps(anchor_);
  const Vec3 more =
      (1 + 0x1p-20) * (more_steps + lattice_.most_steps({}, blur_)) + Vec3{0x1p-20, 0x1p-20, 0x1p-20};
  Box range;
  for (std::size_t edge = 0; edge < 3; ++edge) {
    if (!lattice_.repeats(edge)) continue;
    range.min[edge] = std::ceil(own[edge] + steps.min[edge] - more[edge] - homes_.steps.max[edge]);
    range.max[edge] = std::floor(own[edge] + steps.max[edge] + more[edge] - homes_.steps.min[edge]);
    if (range.min[edge] > range.max[edge]) return kNoBox;
  }
  return range;
}

void Images::search_all(const Box& range, const Box& done) {
  if (range == kNoBox) return;
  const Vec3 counts = range.max - range.min + Vec3{1, 1, 1};
  if (!(searched_ + counts.x * counts.y * counts.z <= kMostImages)) refuse_images();
  for (int c = 0; c < counts.z; ++c) {
    for (int b = 0; b < counts.y; ++b) {
      for (int a = 0; a < counts.x; ++a) {
        const Vec3 steps = range.min + Vec3{1.0 * a, 1.0 * b, 1.0 * c};
        if (holds(done, steps)) continue;
        const Vec3 shift = lattice_.shift_of(steps);
        ++searched_;
        worst_score_ = search_(
            {lattice_.moved(anchor_, -shift), blur_ + kRounding * lattice_.size_of(shift), shift_ + shift});
      }
    }
  }
}

void Images::around(const Box& core, double reach) {
  const Vec3 steps = lattice_.in_steps(middle(core));
  search_all(
      reached_by({steps, steps}, lattice_.most_steps(0.5 * (core.max - core.min), reach + homes_.most_reach)),
      kNoBox);
}

void Images::nearest(double reach, bool are_balls) {
  // The nearest image of a point is within so many of the shortest edges (Nguyen and Stehlé 2009).
  constexpr double kMostSteps = 1.5;
  const Box home{};
  search_all(home, kNoBox);
  const double farthest = std::clamp(std::min(reach, worst_score_) + homes_.most_reach, 0.0, 0x1p502);
  Vec3 steps = lattice_.most_steps({}, farthest);
  const Vec3 of_shape = lattice_.most_steps({}, are_balls ? 0 : homes_.most_reach);
  for (std::size_t edge = 0; edge < 3; ++edge)
    steps[edge] = std::min(steps[edge], kMostSteps + of_shape[edge]);
  search_all(reached_by({}, steps), home);
}

/// In the flight's own steps.
double Images::end_of(const Flight& flight, bool first_only) const {
  const Vec3 step = flight.step();
  const Vec3 steps = lattice_.in_steps(step);
  const Vec3 open = lattice_.moved(step, -lattice_.shift_of(steps));
  if (length(open) > 0x1p-30) {
    // It leaves the shapes behind along an open direction, which is the same for all images.
    double ahead = -HUGE_VAL;
    for (const Vec3 corner : corners_of(homes_.centers)) ahead = std::max(ahead, dot(corner - anchor_, open));
    const double room = homes_.most_reach + flight.ball().radius + blur_ +
                        0x1p-16 * length(homes_.centers.max - homes_.centers.min);
    return (1 + 0x1p-10) * std::max(ahead / length(open) + room, 0.0) / length(open);
  }
  if (step == Vec3{}) return 0;
  // A path that drifts by more than rounding does not repeat itself.
  if (const Vec3 spare = 0x1p-48 * sizes_of(step) - sizes_of(open); std::min({spare.x, spare.y, spare.z}) < 0)
    return HUGE_VAL;
  double least = HUGE_VAL;
  for (const double size : {std::abs(steps.x), std::abs(steps.y), std::abs(steps.z)})
    least = size > 0 ? std::min(least, size) : least;
  const auto is_whole = [&](double along) { return std::fmod(along, least) == 0; };
  return first_only && is_whole(steps.x) && is_whole(steps.y) && is_whole(steps.z) ? 2 / least : HUGE_VAL;
}

/// Goes in stretches of at most a period. Their ranges move one way, so no image comes twice.
void Images::along(const Flight& flight, bool first_only) {
  const Vec3 steps = lattice_.in_steps(flight.step());
  const Vec3 more = lattice_.most_steps({}, flight.ball().radius + homes_.most_reach);
  const double end = std::min(end_of(flight, first_only), flight.duration() * flight.pace());
  const double stretch = 1 / largest_component(steps);
  Box done = kNoBox;
  double from = 0;
  for (std::size_t count = 0; count < kMostImages; ++count) {
    const double to = std::min({from + stretch, end, 0x1p1000});
    const Box range = reached_by(joined({from * steps, from * steps}, {to * steps, to * steps}), more);
    search_all(range, done);
    if (to >= std::min(end, 0x1p1000) || to > worst_score_ * flight.pace()) return;
    done = range;
    from = to;
  }
  refuse_images();
}

}  // namespace carom::bvh
