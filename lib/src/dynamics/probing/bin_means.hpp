#pragma once

#include <span>

#include "dynamics/probing/field_sample.hpp"

namespace carom::dynamics {

/// From one bin's sums, in the order of BinLayout. The center is left out.
FieldBin mean_of(std::span<const double> sums, double samples, double volume, double dimensions);

}  // namespace carom::dynamics
