#pragma once

#include <span>

#include "dynamics/neighbors/contact_set.hpp"
#include "dynamics/probing/field_grid.hpp"

namespace carom::dynamics {

/// What is summed in each bin, over its volume. The order is part of the format of a checkpoint.
struct BinLayout {
  /// 1, a grain's place from the center of the bin, and its velocity.
  static constexpr std::size_t kVariables = 7, kFirstVelocity = 4;
  /// First come the mass times each product of two of those, row by row from the diagonal on. Then the balls'
  /// volume, the nine products of lever and force, and the count of free grains. Last come the products of
  /// the first four again, with the square of each grain's share in the bin.
  static constexpr std::size_t kRoom = kVariables * (kVariables + 1) / 2;
  static constexpr std::size_t kContacts = kRoom + 1;
  static constexpr std::size_t kGrains = kContacts + 9;
  static constexpr std::size_t kSquaredShares = kGrains + 1;
  static constexpr std::size_t kSize = kSquaredShares + kFirstVelocity * (kFirstVelocity + 1) / 2;
};

/// Adds those of the present step, and of all processes.
void add_sample(const Field& field, const FieldGrid& grid, const Setup& setup, const ContactSet& contacts,
                std::span<double> sums);

}  // namespace carom::dynamics
