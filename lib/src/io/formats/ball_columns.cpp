#include "io/formats/ball_columns.hpp"

#include <fmt/format.h>

#include "carom/error.hpp"

namespace carom::io {

void check_column_lengths(const Balls& balls) {
  const auto check = [&](Quantity quantity, const auto& column) {
    if (column.size() == balls.size()) return;
    throw Error(
        fmt::format("column {} has {} rows for {} balls", name_of(quantity), column.size(), balls.size()));
  };
  if (!balls.id.empty()) check(Quantity::id, balls.id);
  for_each_column(balls, check);
}

BallArray array_of(Quantity quantity, const Balls& balls, const std::string& velocity) {
  using enum Quantity;
  const auto are_full = [&](const auto&... columns) { return ((columns.size() == balls.size()) && ...); };
  if (quantity <= z) return {quantity == x ? "pos" : "", 3};
  if (quantity >= vx && quantity <= vz && are_full(balls.vx, balls.vy, balls.vz))
    return {quantity == vx ? velocity : "", 3};
  if (quantity >= wx && quantity <= wz && are_full(balls.wx, balls.wy, balls.wz))
    return {quantity == wx ? "omega" : "", 3};
  return {name_of(quantity), 1};
}

std::string words_of(Vec3 vector) { return fmt::format("{} {} {}", vector.x, vector.y, vector.z); }

}  // namespace carom::io
