#pragma once

#include <memory>

#include "carom/law.hpp"
#include "dynamics/live_contacts.hpp"
#include "dynamics/walls.hpp"

namespace carom::dynamics {

/// What touches what, after a drift.
struct Touching {
  const CandidateList& candidates;
  const LiveContacts& live;
  const Walls& walls;
};

/// A law at work. Its result may depend on ids, and never on slots, threads or candidates that do not touch.
class ContactLaw {
 public:
  ContactLaw() = default;
  ContactLaw(const ContactLaw&) = delete;
  ContactLaw& operator=(const ContactLaw&) = delete;
  virtual ~ContactLaw() = default;

  /// Runs after the closing kick. Between the two kicks, a bouncing ball would lose height.
  virtual void change_velocities(BallStore& balls, const Touching& touching, const parallel::Team& team) = 0;
};

/// There is one of these for each alternative of Law.
std::unique_ptr<ContactLaw> make_law(const Reflect& options);

}  // namespace carom::dynamics
