#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace carom::command {

bool is_scene(const std::string& file);

/// Throws Error if one of `outputs` would overwrite an input or another output. Empty names are passed over.
void check_distinct(std::vector<std::filesystem::path> inputs,
                    const std::vector<std::filesystem::path>& outputs);

}  // namespace carom::command
