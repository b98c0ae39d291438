#pragma once

#include <string>
#include <vector>

#include "carom/state.hpp"
#include "carom/world_options.hpp"

// The small part of a checkpoint, as JSON: the options, and all of the state that does not grow with the
// balls.
namespace carom::io {

/// A mesh's triangles are too many for JSON, and are left out.
std::string settings_text(const WorldOptions& options, const State& state);

/// Throws Error if `text` is not what settings_text() writes.
void read_settings(const std::string& text, WorldOptions& options, State& state);

/// The names of the options, such as "dt" or "walls", that would make two runs differ.
std::vector<std::string> differences(const WorldOptions& a, const WorldOptions& b);

// The same spelling brings options from Python, with those that change only the speed.
SearchOptions search_options_from(const std::string& text);
WorldOptions world_options_from(const std::string& text);
Fill fill_from(const std::string& text);
Domain domain_from(const std::string& text);
std::string text_of(const Domain& domain);

}  // namespace carom::io
