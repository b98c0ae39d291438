#pragma once

#include <span>
#include <vector>

#include "bodies/body_set.hpp"
#include "parallel/team.hpp"

namespace carom::bodies {

/// The parts that touch in the given pairs of rows, ascending. Throws Error if there are more than
/// `max_pairs`.
std::vector<PartPair> touching_parts(const BodySet& set, std::span<const Pair> hull_pairs,
                                     const SearchOptions& options, const parallel::Team& team);

}  // namespace carom::bodies
