#pragma once

#include <array>
#include <optional>
#include <string_view>

namespace carom::io {

/// What a column of a file can hold. Those that give a ball's place and size come first.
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
  xmin,
  ymin,
  zmin,
  xmax,
  ymax,
  zmax,
  id,
  type,
  frozen,
};

inline constexpr std::array kCornerQuantities = {Quantity::xmin, Quantity::ymin, Quantity::zmin,
                                                 Quantity::xmax, Quantity::ymax, Quantity::zmax};

inline bool is_corner(Quantity quantity) { return quantity >= Quantity::xmin && quantity <= Quantity::zmax; }
inline bool is_geometry(Quantity quantity) { return quantity <= Quantity::diameter; }
inline bool is_whole(Quantity quantity) { return quantity >= Quantity::id; }

/// Its name in a state file.
std::string_view name_of(Quantity quantity);

/// The quantity that a column's heading names, such as "X", "pos_x" or "Radius (mm)".
std::optional<Quantity> quantity_named(std::string_view heading);

/// The part of a heading in brackets; empty if it has none.
std::string_view unit_of(std::string_view heading);

}  // namespace carom::io
