#include "io/scene/key_hints.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "io/stream/text.hpp"

namespace carom::io {
namespace {

/// The fewest letters to insert, delete or replace to turn `typed` into `name`.
std::size_t edit_distance(std::string_view typed, std::string_view name) {
  std::vector<std::size_t> costs(name.size() + 1);
  std::iota(costs.begin(), costs.end(), 0);
  for (const char letter : typed) {
    std::size_t diagonal = costs[0]++;
    for (std::size_t k = 1; k < costs.size(); ++k) {
      const std::size_t replaced = diagonal + (letter == name[k - 1] ? 0 : 1);
      diagonal = std::exchange(costs[k], std::min({replaced, costs[k] + 1, costs[k - 1] + 1}));
    }
  }
  return costs.back();
}

}  // namespace

std::string hint_for(std::string_view typed, const Names& known, const KeyDirectory& directory) {
  constexpr std::size_t kLongerThanAnyKey = 64;
  const std::string word = lowered(typed.substr(0, kLongerThanAnyKey));
  std::string list = fmt::format("known here: {}", fmt::join(known, ", "));
  // "walls" is one letter from both "wall" and "balls", and people seldom get the first letter wrong.
  const std::string_view nearest = std::ranges::min(known, {}, [&](std::string_view name) {
    return std::pair(edit_distance(word, name), !word.starts_with(name.front()));
  });
  Names homes;
  for (const auto& [table, keys] : directory) {
    if (word != nearest && std::ranges::count(keys, word) > 0) homes.push_back(table);
  }
  if (!homes.empty()) return fmt::format("it belongs in {} ({})", fmt::join(homes, ", or "), list);
  if (3 * edit_distance(word, nearest) <= nearest.size() + 1)
    return fmt::format("the nearest is \"{}\" ({})", nearest, list);
  return list;
}

}  // namespace carom::io
