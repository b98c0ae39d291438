#pragma once

#include <span>

#include "laws/contact_law.hpp"
#include "laws/contact_vectors.hpp"
#include "laws/state_names.hpp"

namespace carom::laws {

/// Adds the contacts' forces and torques to the loads of the patch's balls, in the order of the list. What
/// belongs to other patches goes to the load after the last.
void add_loads(std::span<const Pair> pairs, const GranularContacts& contacts, const Patch& patch,
               Load* loads);
void add_loads(std::span<const WallContact> walls, const GranularContacts& contacts, const Patch& patch,
               Load* loads);

}  // namespace carom::laws
