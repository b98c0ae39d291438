#pragma once

#include "dynamics/neighbors/decomposition.hpp"

// What the laws work on.
namespace carom::laws {

using dynamics::BallStore;
using dynamics::ContactArchive;
using dynamics::ContactSet;
using dynamics::Decomposition;
using dynamics::kBallGrain;
using dynamics::Motion;
using dynamics::Overlap;
using dynamics::Patch;
using dynamics::Slot;
using dynamics::WallContact;

}  // namespace carom::laws
