#include "carom/contacts.hpp"

#include <string>

#include "carom/error.hpp"
#include "geometry/contact_point.hpp"
#include "geometry/limits.hpp"
#include "geometry/periodic_cell.hpp"
#include "geometry/problem.hpp"
#include "parallel/float_mode.hpp"
#include "parallel/team.hpp"

namespace carom {
namespace {

/// Some tens of microseconds of work.
constexpr std::size_t kPairGrain = 2048;

Sphere ball_of(const BallView& balls, Row row, std::size_t index, const PeriodicCell& cell) {
  if (row >= balls.size()) {
    throw Error("pair " + std::to_string(index) + " names row " + std::to_string(row) + ", but there are " +
                std::to_string(balls.size()) + " balls");
  }
  const Sphere ball{balls.center(row), balls.radius()[row]};
  check_ball(row, ball.center, ball.radius);
  cell.check_center(row, ball.center);
  return ball;
}

void measure(const Problem<BallView>& sets, const PeriodicCell& cell, Pair pair, std::size_t index,
             Contacts& contacts) {
  const Sphere i = ball_of(sets.first, pair.i, index, cell);
  const Sphere j = ball_of(sets.second, pair.j, index, cell);
  if (sets.within_first && pair.i == pair.j) {
    throw Error("pair " + std::to_string(index) + " names row " + std::to_string(pair.i) + " twice");
  }
  const auto [offset, edges] = cell.shortest(j.center - i.center);
  const Separation apart = separation(offset, !sets.within_first || pair.i < pair.j);
  contacts.normal[index] = apart.normal;
  contacts.depth[index] = (i.radius + j.radius) - apart.distance;
  contacts.point[index] = contact_point(i, {edges == Vec3{} ? j.center : i.center + offset, j.radius}, apart);
  for (std::size_t axis = 0; axis < 3; ++axis)
    contacts.image[index][axis] = -static_cast<std::int64_t>(edges[axis]);
}

Contacts measure_all(const Problem<BallView>& sets, std::span<const Pair> pairs,
                     const SearchOptions& options) {
  const parallel::StandardFloatMode mode;
  check_threads(options.threads);
  const PeriodicCell cell(options.domain);
  Contacts contacts{.normal = std::vector<Vec3>(pairs.size()),
                    .depth = std::vector<double>(pairs.size()),
                    .point = std::vector<Vec3>(pairs.size()),
                    .image = std::vector<Image>(pairs.size())};
  const parallel::Team team(options.threads);
  team.for_each_block(pairs.size(), kPairGrain, [&](std::size_t begin, std::size_t end, std::size_t) {
    for (std::size_t index = begin; index < end; ++index) measure(sets, cell, pairs[index], index, contacts);
  });
  return contacts;
}

}  // namespace

Contacts contacts_of(const BallView& balls, std::span<const Pair> pairs, const SearchOptions& options) {
  return measure_all(Problem<BallView>::within(balls), pairs, options);
}

Contacts contacts_between(const BallView& first, const BallView& second, std::span<const Pair> pairs,
                          const SearchOptions& options) {
  return measure_all(Problem<BallView>::between(first, second), pairs, options);
}

}  // namespace carom
