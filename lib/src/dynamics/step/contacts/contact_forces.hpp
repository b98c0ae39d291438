#pragma once

#include <span>
#include <vector>

#include "dynamics/step/setup.hpp"

// What each contact did in the latest step. Under a force law a step keeps only the sum on each ball, since a
// record of every pair would take more memory than all the rest. So the pairs are replayed on request.
namespace carom::dynamics {

struct ContactForces {
  Vec3 force;  ///< On ball a.
  Vec3 torque_a, torque_b;
};

/// In the order of their numbers.
std::vector<ContactPlace> owned_contacts(const Patch& patch);

/// One for each.
std::vector<ContactForces> forces_of(std::span<const ContactPlace> contacts, const Setup& setup,
                                     const BallStore& balls);

laws::SettledContact settled(ContactPlace place, Vec3 force, const Setup& setup, const ContactSet& contacts);

}  // namespace carom::dynamics
