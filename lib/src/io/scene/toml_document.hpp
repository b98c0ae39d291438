#pragma once

#include <toml++/toml.h>

#include <filesystem>
#include <string>

// A scene as TOML, before its keys mean anything.
namespace carom::io {

/// toml++ calls itself for each part of a dotted key, and has no limit for them.
inline constexpr int kMostKeyParts = 32;
bool has_too_deep_key(std::string_view line);

/// Throws Error, naming the file and the line.
toml::table read_toml(const std::filesystem::path& path);

/// In overrides.cpp. `setting` is "key=value". Throws Error if it is unclear which key that is.
void apply_override(const std::string& setting, toml::table& document);
/// The path of such a node's source is how messages name the override.
inline bool is_override(const toml::node& node) { return node.source().path != nullptr; }

}  // namespace carom::io
