#include "dynamics/step/new_balls.hpp"

#include <string>

#include "carom/ball_view.hpp"
#include "geometry/column_layout.hpp"
#include "geometry/columns.hpp"

namespace carom::dynamics {
namespace {

const Balls& no_columns() {
  static const Balls none;
  return none;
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

NewBalls::NewBalls(const Balls& columns) : columns_(columns), size_(BallView(columns).size()) {
  for_each_named_column(columns, [&](const char* name, const auto& column) {
    if (!column.empty() && column.size() != size_)
      throw Error("column " + std::string(name) + " has " + std::to_string(column.size()) + " rows for " +
                  std::to_string(size_) + " balls");
  });
}

NewBalls::NewBalls(const Vec3Rows& centers, const Column& radii, const Vec3Rows& velocities)
    : columns_(no_columns()),
      centers_(&centers),
      radii_(&radii),
      velocities_(velocities.size() > 0 ? &velocities : nullptr),
      size_(centers.size()) {
  const auto check_count = [&](std::size_t rows, const char* what) {
    if (rows != size_)
      throw Error("there are " + std::to_string(rows) + " " + what + " for " + std::to_string(size_) +
                  " centers");
  };
  if (detail::ColumnLayout(radii).kind != detail::ColumnLayout::Kind::constant)
    check_count(radii.size(), "radii");
  if (velocities_ != nullptr) check_count(velocities.size(), "velocities");
}

}  // namespace carom::dynamics
