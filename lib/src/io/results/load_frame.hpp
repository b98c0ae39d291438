#pragma once

#include <span>

#include "carom/balls.hpp"
#include "dynamics/step/snapshot.hpp"
#include "io/formats/frame_loads.hpp"

// Turns a world's contacts into what a viewer draws.
namespace carom::io {

/// Puts each ball at its image in the cell, with that image's velocity.
void wrap_into_cell(Balls& balls, const PeriodicCell& cell);

/// For all the balls, contacts and bonds of a world, in their usual order. It sends no messages.
FrameLoads loads_of(const dynamics::Snapshot& world, const Balls& balls,
                    std::span<const LiveContact> contacts, std::span<const Bond> bonds);

/// In wall_facets.cpp. A mesh has its own triangles. The other shapes are cut into some of about `size`, and
/// a plane is shown near `view`.
std::vector<WallFacet> loaded_facets(const dynamics::Snapshot& world, std::span<const ContactLine> contacts,
                                     const Box& view, double size);

}  // namespace carom::io
