#pragma once

#include "carom/detector.hpp"
#include "report.hpp"
#include "subcommands.hpp"
#include "timed_search.hpp"

// The parts of `carom contacts` that carom-mpi shares.
namespace carom::command {

void check_outputs(const ContactsArguments& arguments);

/// `balls` is null for boxes.
/// `offsets` lead to the images that are meant, if those need not be the nearest.
void write_outputs(const ContactsArguments& arguments, const Balls* balls, std::span<const Pair> pairs,
                   const SearchOptions& options, std::span<const Vec3> offsets = {});

void add_search_costs(Report& report, double seconds, const SearchStats& stats);

}  // namespace carom::command
