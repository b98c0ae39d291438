#pragma once

#include "lists/list_rule.hpp"
#include "lists/sites.hpp"

namespace carom::lists {

/// Which sites a row may name.
enum class Wanted : unsigned char {
  all,     ///< Between two sets.
  others,  ///< In a full list: all but the row's own.
  later,   ///< In a half list: those after its own.
};

/// Parting seekers by radius shortens their reach to all sides, and so gains about as much as parting them
/// across this many times the distance.
inline constexpr float kRadiusWeight = 4;

/// What a list is to hold. The home of each ball of `seekers` gets a row, of the sites of `candidates` that
/// it reaches. Within one set, the two are the same object.
struct ListProblem {
  const Sites& seekers;
  const Sites& candidates;
  const Lattice& lattice;
  ListRule rule;
  Wanted wanted;
  /// The distance of two sites is within this of the one that the rule sees.
  double blur;

  bool accepts(Site seeker, Site candidate) const {
    const Sphere& i = seekers.snapshot().balls()[seekers.row_of(seeker)];
    const Sphere& j = candidates.snapshot().balls()[candidates.row_of(candidate)];
    const Vec3 shift = candidates.shift_of(candidate) - seekers.shift_of(seeker);
    return rule.accepts(lattice.moved(j.center - i.center, shift), i.radius, j.radius);
  }

  /// No sites that are farther apart are accepted.
  double outer_reach(double seeker_radius, double candidate_radius) const {
    return rule.outer_reach(seeker_radius, candidate_radius) + blur;
  }
};

}  // namespace carom::lists
