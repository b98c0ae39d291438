#pragma once

#include <string_view>
#include <vector>

#include "carom/generate.hpp"
#include "parallel/share.hpp"

namespace carom {

/// A set of balls that generate() can make.
struct GeneratedSet {
  std::string_view name;
  std::string_view description;  ///< One line.
  bool standard = false;  ///< One of the eight that speed is quoted on. The others are made to be awkward.
};

/// All of them, "uniform" first.
std::vector<GeneratedSet> generated_sets();

/// Only a share of the rows of generate().
Balls generate_share(std::string_view name, std::size_t count, std::uint64_t seed, parallel::Share share);

}  // namespace carom
