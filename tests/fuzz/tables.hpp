#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace carom::fuzz {

/// A dataset or an attribute.
struct Table {
  std::uint64_t width = 1;
  /// This type holds every double and every 64-bit integer.
  std::vector<long double> numbers{};
};

/// What every checkpoint holds in the fuzzers' build, whatever its path.
inline std::map<std::string, Table> tables;

}  // namespace carom::fuzz
