#pragma once

#include <optional>
#include <vector>

#include "carom/live_contact.hpp"
#include "carom/measures.hpp"
#include "dynamics/observe/selection.hpp"
#include "dynamics/step/snapshot.hpp"

// As the members of World that have the same names.
namespace carom::dynamics {

std::uint64_t contact_count(const Snapshot& world, const ContactSet& contacts);
std::vector<LiveContact> live_contacts(const Snapshot& world, const ContactSet& contacts);
std::vector<WallLoad> wall_loads(const Snapshot& world, const ContactSet& contacts);
/// Of the snapshot's averages. Without any, those of the latest step.
std::vector<WallLoad> mean_wall_loads(const Snapshot& world, const ContactSet& contacts);

struct Measured {
  Measures measures;
  /// The sum over the contacts of force times length, which needs no volume.
  double virial;
};
Measured measure(const Snapshot& world, const ContactSet& contacts);
Measured measure(const Snapshot& world, const ContactSet& contacts, const Selection& selection);
/// None where the balls fill no clear volume.
std::optional<double> pressure_of(const Measures& measures, Flatness flatness);

/// Of all processes, at the end of any step so far.
double peak_overlap_in_steps(const Snapshot& world);

Clump clump_at(Slot lead, const BallStore& balls);
/// The room of a clump over that of its balls, which overlap.
double net_share_of_room(Slot lead, const BallStore& balls, Flatness flatness);
std::vector<Clump> own_clumps(const BallStore& balls);

std::uint64_t bond_count(const Snapshot& world, const ContactSet& contacts);
/// Of this process.
std::vector<Bond> live_bonds(const Snapshot& world, const ContactSet& contacts);

}  // namespace carom::dynamics
