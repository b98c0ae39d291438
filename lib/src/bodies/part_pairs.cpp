#include "bodies/part_pairs.hpp"

#include <algorithm>
#include <atomic>
#include <string>

#include "carom/error.hpp"

namespace carom::bodies {
namespace {

/// Some tens of microseconds of work.
constexpr std::size_t kHullPairsPerBlock = 128;

void add_touching_parts(const SearchOptions& options, const Body& a, const Body& b,
                        std::vector<PartPair>& found) {
  for (std::size_t i = 0; i < a.parts.size(); ++i) {
    const Box& bounds = a.placement.part_bounds[i];
    if (!octree::meet(bounds, b.placement.hull)) continue;
    for (std::size_t j = 0; j < b.parts.size(); ++j) {
      if (octree::meet(bounds, b.placement.part_bounds[j]) && parts_touch(options, a, i, b, j))
        found.push_back({a.id, b.id, i, j});
    }
  }
}

}  // namespace

std::vector<PartPair> touching_parts(const BodySet& set, std::span<const Pair> hull_pairs,
                                     const SearchOptions& options, const parallel::Team& team) {
  std::vector<std::vector<PartPair>> blocks(hull_pairs.size() / kHullPairsPerBlock + 1);
  std::atomic<std::uint64_t> count = 0;
  team.for_each_block(hull_pairs.size(), kHullPairsPerBlock,
                      [&](std::size_t begin, std::size_t end, std::size_t) {
                        std::vector<PartPair> found;
                        for (const auto [i, j] : hull_pairs.subspan(begin, end - begin)) {
                          const bool ascending = set[i].id < set[j].id;
                          add_touching_parts(options, set[ascending ? i : j], set[ascending ? j : i], found);
                        }
                        if (count.fetch_add(found.size()) + found.size() > options.max_pairs)
                          throw Error("more than " + std::to_string(options.max_pairs) +
                                      " pairs of parts touch; raise max_pairs");
                        blocks[begin / kHullPairsPerBlock] = std::move(found);
                      });

  std::vector<PartPair> pairs;
  pairs.reserve(count);
  for (const auto& block : blocks) pairs.insert(pairs.end(), block.begin(), block.end());
  // They are in order already when ids ascend with rows, as they mostly do.
  if (!std::ranges::is_sorted(pairs)) std::ranges::sort(pairs);
  return pairs;
}

}  // namespace carom::bodies
