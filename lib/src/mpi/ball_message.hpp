#pragma once

#include <span>
#include <vector>

#include "dynamics/state/contact_archive.hpp"

// Balls as bytes, with whatever columns they have and the contacts that they own.
namespace carom::mpi {

/// Empty for no slots.
std::vector<std::byte> pack(std::span<const dynamics::Slot> slots, const dynamics::BallStore& balls,
                            const dynamics::ContactArchive& archive, const parallel::Team& team);

/// Appends the balls, and their contacts.
void unpack(std::span<const std::byte> message, dynamics::BallStore& balls, dynamics::ContactArchive& archive,
            const parallel::Team& team);

}  // namespace carom::mpi
