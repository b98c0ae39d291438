#pragma once

#include <array>
#include <string_view>
#include <utility>

#include "carom/search_options.hpp"

namespace carom {

/// As flags, JSON and Python spell them. The slowest comes first.
inline constexpr std::array<std::pair<std::string_view, Method>, 3> kMethodNames = {
    {{"brute", Method::brute}, {"octree", Method::octree}, {"hash", Method::hash}}};

}  // namespace carom
