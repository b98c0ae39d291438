#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace carom::io {

/// What a column of a file can hold. Those that give a ball's place and size come first, and whole numbers
/// last.
enum class Quantity : unsigned char {
  x,
  y,
  z,
  radius,
  diameter,
  vx,
  vy,
  vz,
  wx,
  wy,
  wz,
  mass,
  density,
  momentum_x,
  momentum_y,
  momentum_z,
  xmin,
  ymin,
  zmin,
  xmax,
  ymax,
  zmax,
  id,
  type,
  clump,
  frozen,
  movable,  ///< The opposite of frozen.
  species,  ///< A name, which may be that of a type.
};

inline constexpr std::array kCornerQuantities = {Quantity::xmin, Quantity::ymin, Quantity::zmin,
                                                 Quantity::xmax, Quantity::ymax, Quantity::zmax};

inline bool is_corner(Quantity quantity) { return quantity >= Quantity::xmin && quantity <= Quantity::zmax; }
inline bool is_geometry(Quantity quantity) { return quantity <= Quantity::diameter; }
inline bool is_size(Quantity quantity) {
  return quantity == Quantity::radius || quantity == Quantity::diameter;
}
inline bool is_whole(Quantity quantity) { return quantity >= Quantity::id; }

/// Its name in a state file.
std::string name_of(Quantity quantity);

/// A heading in lower case, without its unit and the marks that join words.
std::string bare_name(std::string_view heading);

/// The part of a heading in brackets; empty if it has none.
std::string_view unit_of(std::string_view heading);

/// The quantity that a column's heading names, such as "X", "pos_x" or "Radius (mm)".
std::optional<Quantity> quantity_named(std::string_view heading);

/// What a field of an is_whole() quantity stands for. A flag may be a word such as T or false. A species that
/// is no type's number gets one above all types, by its letters.
std::optional<std::uint64_t> parse_label(Quantity quantity, std::string_view field, char decimal_mark);

}  // namespace carom::io
