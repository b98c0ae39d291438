#pragma once

#include <optional>
#include <vector>

namespace carom::options {

/// For each thing of a new list: its place in the old one, if it was there.
using Matches = std::vector<std::optional<std::size_t>>;

/// Of `count` new things and `saved` old ones. Each test pairs those that the
/// ones before it have left. The search begins where the last one ended, since lists seldom change their
/// order.
template <class... Tests>
Matches matches(std::size_t count, std::size_t saved, const Tests&... tests) {
  Matches found(count);
  std::vector<bool> is_taken(saved);
  const auto pair_by = [&](const auto& is_same) {
    for (std::size_t k = 0, next = 0; k < count; ++k) {
      for (std::size_t tried = 0; tried < saved && !found[k]; ++tried, next = (next + 1) % saved) {
        if (is_taken[next] || !is_same(k, next)) continue;
        found[k] = next;
        is_taken[next] = true;
      }
    }
  };
  (pair_by(tests), ...);
  return found;
}

}  // namespace carom::options
