#pragma once

#include <span>
#include <string>

#include "carom/error.hpp"
#include "carom/state.hpp"
#include "carom/world_options.hpp"
#include "options/naming_errors.hpp"

// What stages do to options. It needs no world.
namespace carom::dynamics {

/// "stage 2", and its name if it has one.
std::string name_of_stage(const WorldOptions& options, std::size_t number);

/// Moves a stage's changes into the options, and leaves it only its name, its end and its fills. So to do it
/// again changes nothing. Returns its fills. Throws Error if it names a wall or a pour that is not there.
std::vector<Fill> apply_stage(std::size_t number, double now, WorldOptions& options);

/// Once some stages have begun. Throws Error if there are not so many.
WorldOptions options_after(std::span<const StageStart> starts, WorldOptions options);
/// The same for those of a state, and with its cell.
WorldOptions options_in(const State& state, WorldOptions options);
/// Once all have, at no particular time.
WorldOptions last_options(WorldOptions options);

/// The number of the latest wall with this name. Throws Error if there is none.
std::size_t wall_named(const std::string& name, const WorldOptions& options);

}  // namespace carom::dynamics
