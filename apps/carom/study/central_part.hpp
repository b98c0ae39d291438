#pragma once

#include <vector>

#include "timed_search.hpp"

namespace carom::command {

/// Smaller inputs of the same kind: cubes out of the middle, which keep the density that a sample would lose.
class CentralPart {
 public:
  explicit CentralPart(const SearchInput& whole);

  /// In their order in the whole.
  SearchInput of_size(std::size_t count) const;

 private:
  const SearchInput& whole_;
  /// From the middle outward.
  std::vector<Row> rows_;
};

}  // namespace carom::command
