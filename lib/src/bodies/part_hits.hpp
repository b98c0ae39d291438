#pragma once

#include <optional>
#include <vector>

#include "bodies/body_set.hpp"
#include "parallel/function_ref.hpp"

namespace carom::bodies {

/// These go down the tree of hulls, then through the bounds of parts, to the exact test.
std::optional<PartHit> first_part_hit(const BodySet& set, const Sweep& sweep,
                                      parallel::FunctionRef<bool(Id)> accept);
std::vector<PartHit> all_part_hits(const BodySet& set, const Sweep& sweep);

}  // namespace carom::bodies
