#pragma once

#include <array>
#include <charconv>
#include <utility>

#include "geometry/columns.hpp"
#include "io/stream/output_file.hpp"
#include "io/table/quantity.hpp"

// What the writers share.
namespace carom::io {

/// Visits the columns that follow the id, in the order of a state file.
template <class Visit>
void for_each_column(const Balls& balls, Visit visit) {
  using enum Quantity;
  constexpr std::array kInOrder{id, x, y, z, radius, vx, vy, vz, wx, wy, wz, mass, type, frozen, clump};
  std::size_t place = 0;
  for_each_named_column(balls, [&](const char*, const auto& column) {
    const Quantity quantity = kInOrder[place++];
    // Without balls, an empty column is a full one.
    if (quantity != id &&
        (is_geometry(quantity) || !column.empty() || (balls.size() == 0 && quantity != clump)))
      visit(quantity, column);
  });
}

/// Throws Error for a column that is neither empty nor full.
void check_column_lengths(const Balls& balls);

/// What a column belongs to in a format that has vectors. The name is empty for a vector's y and z.
struct BallArray {
  std::string name;
  int width;
};
BallArray array_of(Quantity quantity, const Balls& balls, const std::string& velocity);

inline std::uint32_t type_of(const Balls& balls, std::size_t row) {
  return balls.type.empty() ? 1 : balls.type[row];
}
inline Vec3 center_of(const Balls& balls, std::size_t row) {
  return {balls.x[row], balls.y[row], balls.z[row]};
}
inline Id id_of(const Balls& balls, std::size_t row) { return balls.id.empty() ? row : balls.id[row]; }

/// The shortest digits that read back as `value`.
template <class Number>
void write_digits(OutputFile& file, Number value) {
  std::array<char, 32> digits;
  file.write({digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr});
}

/// Each after a space.
template <class... Numbers>
void write_words(OutputFile& file, Numbers... numbers) {
  ((file.write(" "), write_digits(file, numbers)), ...);
}

/// Three numbers with spaces between.
std::string words_of(Vec3 vector);

}  // namespace carom::io
