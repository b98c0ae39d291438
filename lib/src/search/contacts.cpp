#include "carom/contacts.hpp"

#include <algorithm>
#include <string>

#include "carom/error.hpp"
#include "geometry/limits.hpp"
#include "geometry/separation.hpp"
#include "parallel/float_mode.hpp"
#include "parallel/team.hpp"

namespace carom {
namespace {

/// Some tens of microseconds of work.
constexpr std::size_t kPairGrain = 2048;

void check_rows(std::size_t index, Pair pair, std::size_t ball_count) {
  const Row highest = std::max(pair.i, pair.j);
  if (highest < ball_count && pair.i != pair.j) return;
  throw Error("pair " + std::to_string(index) + " names row " + std::to_string(highest) +
              (highest < ball_count ? " twice" : ", but there are " + std::to_string(ball_count) + " balls"));
}

/// A swap negates both `excess` and the normal, so every operation gives the same number.
Vec3 contact_point(Vec3 center_i, Vec3 center_j, double excess, const Separation& apart) {
  if (apart.distance < excess) return center_j;
  if (apart.distance < -excess) return center_i;
  return 0.5 * ((center_i + center_j) + excess * apart.normal);
}

void measure(const BallView& balls, Pair pair, std::size_t index, Contacts& contacts) {
  check_rows(index, pair, balls.size());
  const Vec3 center_i = balls.center(pair.i);
  const Vec3 center_j = balls.center(pair.j);
  const double radius_i = balls.radius()[pair.i];
  const double radius_j = balls.radius()[pair.j];
  check_ball(pair.i, center_i, radius_i);
  check_ball(pair.j, center_j, radius_j);

  const Separation apart = separation(center_j - center_i, pair.i < pair.j);
  contacts.normal[index] = apart.normal;
  contacts.depth[index] = (radius_i + radius_j) - apart.distance;
  contacts.point[index] = contact_point(center_i, center_j, radius_i - radius_j, apart);
}

}  // namespace

Contacts contacts_of(const BallView& balls, std::span<const Pair> pairs, const SearchOptions& options) {
  const parallel::StandardFloatMode mode;
  check_threads(options.threads);
  Contacts contacts{.normal = std::vector<Vec3>(pairs.size()),
                    .depth = std::vector<double>(pairs.size()),
                    .point = std::vector<Vec3>(pairs.size())};
  const parallel::Team team(options.threads);
  team.for_each_block(pairs.size(), kPairGrain, [&](std::size_t begin, std::size_t end, std::size_t) {
    for (std::size_t index = begin; index < end; ++index) measure(balls, pairs[index], index, contacts);
  });
  return contacts;
}

}  // namespace carom
