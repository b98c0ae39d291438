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
  /// volume, and the nine products of lever and force.
  static constexpr std::size_t kRoom = kVariables * (kVariables + 1) / 2;
  static constexpr std::size_t kContacts = kRoom + 1;
  static constexpr std::size_t kSize = kContacts + 9;
};

/// Adds those of the present step, and of all processes.
void add_sample(const Field& field, const FieldGrid& grid, const Setup& setup, const ContactSet& contacts,
                std::span<double> sums);

}  // namespace carom::dynamics
