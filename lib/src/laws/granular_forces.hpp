#pragma once

#include <array>
#include <span>

#include "laws/contact_law.hpp"
#include "laws/contact_vectors.hpp"
#include "laws/granular_model.hpp"
#include "laws/state_names.hpp"
#include "parallel/lowest.hpp"

namespace carom::laws {

struct GranularStep {
  const GranularModel& model;
  const Materials& materials;
  const BallStore& balls;
  const PeriodicCell& cell;
  double dt;
  /// Whether the springs stretch and slip, or are left alone.
  bool stepped;
  /// Null, or saved results that will replace the ones worked out now. Those contacts report no blow-up.
  const ContactArchive* recalled;
  parallel::Lowest<ContactKey>& blow_up;
  parallel::Highest& deepest_overlap;
};

/// Works out the forces and torques of a list of contacts from their springs, and updates those. The list is
/// readable for a vector past its end, and is there a repeat of a real contact.
void find_forces(const GranularStep& step, std::span<const Pair> pairs, GranularContacts& contacts);
void find_forces(const GranularStep& step, std::span<const WallContact> walls, GranularContacts& contacts);

}  // namespace carom::laws
