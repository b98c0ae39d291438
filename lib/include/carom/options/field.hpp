#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "carom/box.hpp"
#include "carom/vec3.hpp"
#include "carom/wall.hpp"

namespace carom {

/// Coarse-grains the balls onto a line, plane or grid of bins, and averages that over time.
struct Field {
  /// Letters, digits and underscores. By default "field0" and so on.
  std::string name{};
  Box box{};
  /// How many equal bins the box has along x, y and z. At most 2^20 in all.
  std::array<std::uint32_t, 3> bins{1, 1, 1};
  /// By default all.
  std::vector<std::uint32_t> types{};
  /// How far each ball and contact is spread along each axis. By default a ball is spread over its own
  /// radius, and a contact not at all.
  std::optional<double> smoothing{};
  /// A sample is taken after each step whose number is a multiple of this, between these times.
  std::uint64_t every = 100;
  double start = 0;
  double stop = kNever;
  /// The name of the only stage that is sampled. The times then count from its beginning.
  std::string stage{};
};

/// The means in one bin. All but the center are 0 in one that no ball has reached.
struct FieldBin {
  Vec3 center{};
  double density = 0;
  double packing_fraction = 0;
  Vec3 velocity{};
  /// The variance of one component of velocity, about the mean flow and its gradient.
  double granular_temperature = 0;
  /// Compression is positive.
  std::array<Vec3, 3> stress{};

  friend constexpr bool operator==(const FieldBin&, const FieldBin&) = default;
};

struct FieldValues {
  std::string name{};
  Box box{};
  std::array<std::uint32_t, 3> bins{};
  /// If there have been none, the values are those of the present step.
  std::uint64_t samples = 0;
  /// Along x first, then y, and then z.
  std::vector<FieldBin> values{};
};

}  // namespace carom
