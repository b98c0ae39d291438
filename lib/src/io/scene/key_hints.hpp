#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace carom::io {

using Names = std::vector<std::string_view>;

inline Names operator+(Names names, const Names& more) {
  names.insert(names.end(), more.begin(), more.end());
  return names;
}

/// The tables of a scene file as people write them, such as "[world]", and their keys.
using KeyDirectory = std::vector<std::pair<std::string, Names>>;

/// For a word that is none of `known`: where it belongs, or which it is a slip for, if either is so. Then
/// lists them all.
std::string hint_for(std::string_view typed, const Names& known, const KeyDirectory& directory = {});

}  // namespace carom::io
