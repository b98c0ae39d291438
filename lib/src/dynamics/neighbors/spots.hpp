#pragma once

#include <span>

#include "dynamics/neighbors/patch.hpp"

// A ball can touch one wall in several spots, and a spot moves over the wall's parts as the ball rolls. Each
// keeps its number, and with it its springs, for as long as its normal turns smoothly.
namespace carom::dynamics {

/// Numbers one ball's contacts with one wall after those of the step before, gives them their earlier
/// normals, and sorts them by number.
void follow_spots(std::span<const WallContact> before, std::span<WallContact> now);

}  // namespace carom::dynamics
