#include "dynamics/step/admission.hpp"

#include <algorithm>
#include <limits>
#include <string>

#include "carom/error.hpp"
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
  for (const Id id : store.id) {
    if (id < lowest_in_use && std::ranges::binary_search(ascending, id)) lowest_in_use = id;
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

void check_admissible(const Balls& balls, const Engine& engine) {
  check_columns(balls, engine.options.domain);
  for (std::size_t row = 0; row < balls.size(); ++row) {
    engine.law().check_ball(row, balls.radius[row], motion_of(balls, row, engine.materials).mass);
  }
}

std::vector<Id> admit(const Balls& balls, const Engine& engine, BallStore& store, Id& next_id) {
  check_admissible(balls, engine);
  if (balls.size() == 0) return {};
  if (balls.size() > kMostRows - store.size()) throw Error("a world holds at most 2^32 - 1 balls");

  std::vector<Id> ids = balls.id.empty() ? ids_from(next_id, balls.size()) : balls.id;
  check_ids(ids, store, next_id);

  const std::size_t first = store.size();
  store.resize(first + balls.size());
  for (std::size_t row = 0; row < balls.size(); ++row) {
    store.sphere[first + row] = {{balls.x[row], balls.y[row], balls.z[row]}, balls.radius[row]};
    store.motion[first + row] = motion_of(balls, row, engine.materials);
    store.type[first + row] = value_or(balls.type, row, 1);
  }
  std::ranges::copy(ids, &store.id[first]);
  next_id = std::max(next_id, std::ranges::max(ids) + 1);
  return ids;
}

void check_external_force(const BallStore& balls, Slot slot, Vec3 force) {
  if (is_point(force) && (force == Vec3{} || balls.motion[slot].mass > 0)) return;
  const std::string name = "the force on the ball with id " + std::to_string(balls.id[slot]);
  check_vector(name, force);
  throw Error(name + " must be zero, since it has no mass");
}

std::vector<Slot> slots_without(std::span<const Id> ids, const BallStore& store) {
  const std::vector<Id> leaving = sorted(ids);
  std::vector<Id> found;
  std::vector<Slot> staying;
  staying.reserve(store.size());
  for (Slot slot = 0; slot < store.size(); ++slot) {
    if (store.is_vacant(slot)) continue;
    const Id id = store.id[slot];
    std::ranges::binary_search(leaving, id) ? found.push_back(id) : staying.push_back(slot);
  }
  std::ranges::sort(found);
  for (const Id id : ids) {
    if (!std::ranges::binary_search(found, id)) throw Error("no ball has id " + std::to_string(id));
  }
  return staying;
}

}  // namespace carom::dynamics
