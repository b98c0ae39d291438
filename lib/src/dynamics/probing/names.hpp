#pragma once

#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "carom/error.hpp"

// The names of probes and fields, which become those of columns and files.
namespace carom::dynamics {

inline std::string name_or_number(const std::string& name, const char* kind, std::size_t number) {
  return name.empty() ? kind + std::to_string(number) : name;
}

template <class Named>
void check_names(const std::vector<Named>& all, const char* kind) {
  constexpr std::size_t kLongestName = 64;
  constexpr const char* kLetters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_";
  std::set<std::string> seen;
  for (const Named& one : all) {
    const std::string name = name_or_number(one.name, kind, seen.size());
    if (name.find_first_not_of(kLetters) != std::string::npos || name.size() > kLongestName)
      throw Error(kind + (" " + std::to_string(seen.size())) +
                  ": its name may have only letters from a to z, digits and underscores, and at most 64");
    if (!seen.insert(name).second) throw Error(std::string("two ") + kind + "s are named \"" + name + "\"");
  }
}

}  // namespace carom::dynamics
