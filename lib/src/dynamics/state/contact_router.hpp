#pragma once

#include <vector>

#include "dynamics/state/ball_store.hpp"
#include "dynamics/state/contact_table.hpp"
#include "parallel/peers.hpp"

namespace carom::dynamics {

/// Brings contacts that any process has read to the processes that have their balls. None knows where all
/// balls are: each keeps track of the ids that a hash gives to it.
class ContactRouter {
 public:
  /// All processes make it, and use it, together.
  ContactRouter(const BallStore& balls, parallel::Peers& peers);

  /// Those of all processes' `contacts` that have a ball of this one, perhaps twice. All have the same
  /// columns.
  ContactTable routed(ContactTable contacts) const;

 private:
  struct Address {
    Id id;
    std::uint64_t process;
  };

  parallel::Peers& peers_;
  /// By id.
  std::vector<Address> addresses_;
};

}  // namespace carom::dynamics
