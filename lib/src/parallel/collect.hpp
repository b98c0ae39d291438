#pragma once

#include <vector>

#include "parallel/team.hpp"

namespace carom::parallel {

/// Runs `visit(k, items)` for each k below `count` in parallel, and returns all that it appends, by k.
template <class Item, class Visit>
std::vector<Item> collect(std::size_t count, std::size_t grain, const Team& team, const Visit& visit) {
  std::vector<std::vector<Item>> blocks((count + grain - 1) / grain);
  team.for_each_block(count, grain, [&](std::size_t begin, std::size_t end, std::size_t) {
    for (std::size_t k = begin; k < end; ++k) visit(k, blocks[begin / grain]);
  });
  std::vector<Item> items;
  for (const std::vector<Item>& block : blocks) items.insert(items.end(), block.begin(), block.end());
  return items;
}

}  // namespace carom::parallel
