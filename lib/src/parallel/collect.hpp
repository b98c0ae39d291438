#pragma once

#include <vector>

#include "parallel/team.hpp"

namespace carom::parallel {

/// Runs `visit(k, items)` for each k below `count` in parallel, and returns all that it appends, by k.
template <class Item, class Visit>
std::vector<Item> collect(std::size_t count, std::size_t grain, const Team& team, const Visit& visit) {
  std::vector<std::vector<Item>> blocks((count + grain - 1) / grain);
  team.for_each_block(count, grain, [&](std::size_t begin, std::size_t end, std::size_t) {
    // Not in place, since neighbors in `blocks` share a cache line.
    std::vector<Item> found;
    for (std::size_t k = begin; k < end; ++k) visit(k, found);
    if (!found.empty()) blocks[begin / grain] = std::move(found);
  });
  if (blocks.size() == 1) return std::move(blocks.front());
  std::size_t total = 0;
  for (const std::vector<Item>& block : blocks) total += block.size();
  std::vector<Item> items;
  items.reserve(total);
  for (const std::vector<Item>& block : blocks) items.insert(items.end(), block.begin(), block.end());
  return items;
}

}  // namespace carom::parallel
