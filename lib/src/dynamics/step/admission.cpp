#include "dynamics/step/admission.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <string>

#include "carom/error.hpp"
#include "dynamics/step/host_loads.hpp"
#include "geometry/column_layout.hpp"
#include "geometry/columns.hpp"
#include "geometry/limits.hpp"
#include "geometry/mass.hpp"
#include "geometry/problem_limits.hpp"

namespace carom::dynamics {
namespace {

/// Left unused, so that there is always a next id.
constexpr Id kLastId = std::numeric_limits<Id>::max();

std::string ball_name(std::size_t row) { return "ball " + std::to_string(row) + ": "; }

template <class T>
T value_or(const std::vector<T>& column, std::size_t row, std::type_identity_t<T> fallback = {}) {
  return column.empty() ? fallback : column[row];
}

void check_size(const char* name, std::size_t size, const Balls& balls) {
  if (size == 0 || size == balls.size()) return;
  throw Error("column " + std::string(name) + " has " + std::to_string(size) + " rows for " +
              std::to_string(balls.size()) + " balls");
}

void check_rates(const char* name, const std::vector<double>& rates, const Balls& balls) {
  check_size(name, rates.size(), balls);
  for (std::size_t row = 0; row < rates.size(); ++row) {
    if (!is_coordinate(rates[row])) check_coordinate(ball_name(row) + name, rates[row]);
  }
}

void check_masses(const Balls& balls) {
  check_size("mass", balls.mass.size(), balls);
  for (std::size_t row = 0; row < balls.mass.size(); ++row) {
    const double mass = balls.mass[row];
    // A point's default mass is 0, and a saved state must be accepted again.
    if ((mass > 0 && std::isfinite(mass)) || mass == ball_mass(balls.radius[row])) continue;
    throw Error(ball_name(row) + "mass is " + to_text(mass) + "; it must be finite and positive");
  }
}

void check_columns(const Balls& balls, const Domain& domain) {
  check_rows(Problem<BallView>::within(balls), ContactRule({.domain = domain}));
  check_rates("vx", balls.vx, balls);
  check_rates("vy", balls.vy, balls);
  check_rates("vz", balls.vz, balls);
  check_rates("wx", balls.wx, balls);
  check_rates("wy", balls.wy, balls);
  check_rates("wz", balls.wz, balls);
  check_masses(balls);
  check_size("id", balls.id.size(), balls);
  check_size("type", balls.type.size(), balls);
  check_size("frozen", balls.frozen.size(), balls);
}

std::vector<Id> sorted(std::span<const Id> ids) {
  std::vector<Id> result(ids.begin(), ids.end());
  if (!std::ranges::is_sorted(result)) std::ranges::sort(result);
  return result;
}

void check_ids(const std::vector<Id>& ids, const BallStore& store, Id next_id) {
  const auto refuse = [&](Id id, const char* reason) {
    const auto last_row = static_cast<std::size_t>(ids.rend() - std::find(ids.rbegin(), ids.rend(), id)) - 1;
    throw Error(ball_name(last_row) + "id " + std::to_string(id) + reason);
  };
  const std::vector<Id> ascending = sorted(ids);
  if (ascending.back() == kLastId) refuse(kLastId, " is too large; it must be below 2^64 - 1");
  if (const auto twice = std::ranges::adjacent_find(ascending); twice != ascending.end()) {
    refuse(*twice, " is repeated");
  }
  if (ascending.front() >= next_id) return;
  Id lowest_in_use = kLastId;
  for (std::size_t slot = 0; slot < store.size(); ++slot) {
    const Id id = store.id[slot];
    if (id < lowest_in_use && std::ranges::binary_search(ascending, id) && !store.is_vacant(slot))
      lowest_in_use = id;
  }
  if (lowest_in_use != kLastId) refuse(lowest_in_use, " is already in use");
}

Motion motion_of(const Balls& balls, std::size_t row, const laws::Materials& materials) {
  const bool frozen = value_or(balls.frozen, row) != 0;
  const auto rate = [&](const auto& x, const auto& y, const auto& z) {
    return frozen ? Vec3{} : Vec3{value_or(x, row), value_or(y, row), value_or(z, row)};
  };
  return {.velocity = rate(balls.vx, balls.vy, balls.vz),
          .material = materials.number_of(value_or(balls.type, row, 1), "ball", row),
          .frozen = frozen ? 1U : 0U,
          .spin = rate(balls.wx, balls.wy, balls.wz),
          .mass = value_or(balls.mass, row, ball_mass(balls.radius[row]))};
}

}  // namespace

Balls as_balls(const Ball& ball) {
  return {.x = {ball.center.x},
          .y = {ball.center.y},
          .z = {ball.center.z},
          .radius = {ball.radius},
          .vx = {ball.velocity.x},
          .vy = {ball.velocity.y},
          .vz = {ball.velocity.z},
          .wx = {ball.spin.x},
          .wy = {ball.spin.y},
          .wz = {ball.spin.z},
          .mass = ball.mass ? std::vector{*ball.mass} : std::vector<double>{},
          .type = {ball.type},
          .frozen = {static_cast<std::uint8_t>(ball.frozen)}};
}

Balls as_balls(const Vec3Rows& centers, const Column& radii, const Vec3Rows& velocities) {
  const auto check_rows = [&](std::size_t rows, const char* what) {
    if (rows != centers.size())
      throw Error("there are " + std::to_string(rows) + " " + what + " for " +
                  std::to_string(centers.size()) + " centers");
  };
  if (detail::ColumnLayout(radii).kind != detail::ColumnLayout::Kind::constant)
    check_rows(radii.size(), "radii");
  if (velocities.size() > 0) check_rows(velocities.size(), "velocities");
  Balls balls;
  const auto split = [](const Vec3Rows& vectors, std::array<std::vector<double>*, 3> columns) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      columns[axis]->resize(vectors.size());
      for (std::size_t row = 0; row < vectors.size(); ++row) (*columns[axis])[row] = vectors[row][axis];
    }
  };
  split(centers, {&balls.x, &balls.y, &balls.z});
  split(velocities, {&balls.vx, &balls.vy, &balls.vz});
  balls.radius.resize(centers.size());
  for (std::size_t row = 0; row < centers.size(); ++row) balls.radius[row] = radii[row];
  return balls;
}

void check_admissible(const Balls& balls, const Setup& setup) {
  check_columns(balls, setup.options.domain);
  for (std::size_t row = 0; row < balls.size(); ++row)
    setup.law->check_ball(row, balls.radius[row], motion_of(balls, row, setup.materials).mass);
}

BallStore admitted(const Balls& balls, const Setup& setup, Id next_id, const BallStore& present) {
  check_admissible(balls, setup);
  BallStore store;
  if (balls.size() == 0) return store;
  if (balls.size() > kMostRows - present.size()) throw Error("a world holds at most 2^32 - 1 balls");
  const std::vector<Id> ids = balls.id.empty() ? ids_from(next_id, balls.size()) : balls.id;
  check_ids(ids, present, next_id);

  store.sphere.reset(balls.size());
  store.motion.reset(balls.size());
  store.type.reset(balls.size());
  store.id.reset(balls.size());
  store.fresh.assign(balls.size(), BallStore::kFresh);
  store.may_have_frozen = std::ranges::any_of(balls.frozen, [](std::uint8_t frozen) { return frozen != 0; });
  setup.team.for_each_block(
      balls.size(), 4 * kBallGrain, [&](std::size_t begin, std::size_t end, std::size_t) {
        for (std::size_t row = begin; row < end; ++row) {
          store.sphere[row] = {{balls.x[row], balls.y[row], balls.z[row]}, balls.radius[row]};
          store.motion[row] = motion_of(balls, row, setup.materials);
          store.type[row] = value_or(balls.type, row, 1);
          store.id[row] = ids[row];
        }
      });
  return store;
}

void check_external(const BallStore& balls, Slot slot, Vec3 Load::* part, Vec3 value) {
  Load load;
  load.*part = value;
  if (can_take(load, balls.sphere[slot], balls.motion[slot])) return;
  const bool is_torque = part == &Load::torque;
  const std::string name = std::string(is_torque ? "the torque" : "the force") + " on the ball with id " +
                           std::to_string(balls.id[slot]);
  check_vector(name, value);
  throw Error(name + " must be zero, since it has no " + (is_torque ? "inertia" : "mass"));
}

}  // namespace carom::dynamics
