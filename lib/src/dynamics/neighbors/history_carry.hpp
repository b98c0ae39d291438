#pragma once

#include "dynamics/neighbors/patch_set.hpp"
#include "dynamics/state/contact_archive.hpp"

// Carries the contacts from old patches to new ones, by way of the archive.
namespace carom::dynamics {

/// Fills an empty archive with the contacts that the patches own. Changes nothing that matters if memory runs
/// out.
void archive_contacts(std::span<const Patch> patches, bool with_pairs, BallStore& balls,
                      ContactArchive& archive, const parallel::Team& team);

/// Gives a new patch its history: that of the archive, or zero. Its wall contacts have only what the archive
/// holds, until Walls::find_contacts.
void recall_contacts(const ContactArchive& archive, const BallStore& balls, Patch& patch);

}  // namespace carom::dynamics
