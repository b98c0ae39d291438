#pragma once

#include <algorithm>
#include <optional>

#include "carom/contact_key.hpp"
#include "geometry/periodic_cell.hpp"

namespace carom::dynamics {

/// What went wrong in a step. Of each kind it keeps the first by id, so a report does not depend on the
/// threads.
struct Trouble {
  /// A ball that was stopped at the edge of the range of coordinates.
  std::optional<Id> runaway{};
  /// A contact whose force was too large to mean anything, and was dropped.
  std::optional<ContactKey> blow_up{};
  /// A ball for which the host's coupling gave a load out of range.
  std::optional<Id> bad_load{};

  /// A ball that no place could keep on its side of this wall and of the others.
  std::optional<ContactKey> crushed{};
  /// An encounter that needs too many parts of a step. It has one id twice for a ball that does so alone.
  std::optional<ContactKey> too_fast{};

  /// A ball whose clump would turn too far in one step, and was stopped from turning.
  std::optional<Id> whirling{};
  /// As `runaway`, for a wall with a mass or a servo.
  std::optional<std::size_t> runaway_wall{};

  bool any() const {
    return whirling || runaway || runaway_wall || blow_up || bad_load || crushed || too_fast;
  }

  void add(const Trouble& other) {
    const auto keep_first = [](auto& own, const auto& more) {
      if (more) own = std::min(own.value_or(*more), *more);
    };
    keep_first(runaway, other.runaway);
    keep_first(blow_up, other.blow_up);
    keep_first(bad_load, other.bad_load);
    keep_first(crushed, other.crushed);
    keep_first(too_fast, other.too_fast);
    keep_first(runaway_wall, other.runaway_wall);
    keep_first(whirling, other.whirling);
  }

  /// Throws the Error that says so, if there is any.
  void report(std::uint64_t step, const PeriodicCell& cell) const;
};

}  // namespace carom::dynamics
