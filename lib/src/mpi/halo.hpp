#pragma once

#include <vector>

#include "carom/pair.hpp"
#include "geometry/contact_rule.hpp"
#include "mpi/ranks.hpp"
#include "parallel/team.hpp"

namespace carom::mpi {

/// For each other rank: the rows of those of this rank's balls that could touch one of its own, ascending.
///
/// It goes by where the balls are and not by the partition, so parts may be thin or empty. Each rank shows
/// one box around its balls, and one for each of a few giants, which would otherwise stretch that over all
/// others.
std::vector<std::vector<Row>> find_halo(const BallView& balls, const ContactRule& rule, Ranks& ranks,
                                        const parallel::Team& team);

}  // namespace carom::mpi
