#include "search/tree_search.hpp"

#include <algorithm>
#include <optional>
#include <vector>

#include "carom/error.hpp"
#include "geometry/limits.hpp"
#include "geometry/shape_math.hpp"
#include "octree/pair_walk.hpp"
#include "parallel/stage.hpp"

namespace carom {
namespace {

using hash::Member;

/// What a tree holds: rows and their periodic images, the first set's before the second's.
struct TreeItems {
  std::vector<Member> members;
  std::vector<Box> boxes;
};

/// Appends members [begin, end), and then their images.
template <hash::Shape S>
void add_items(const hash::Source<S>& source, const hash::Members& members, std::size_t begin,
               std::size_t end, TreeItems& items) {
  hash::Block<S> block;
  std::vector<Member> images;
  for (; begin < end; begin += hash::kBlockSize) {
    source.load(members, begin, std::min(end, begin + hash::kBlockSize), {1, 1, 1}, block, images);
    for (std::size_t k = 0; k < block.size; ++k) {
      const auto size = [&](std::size_t axis) { return block.fields[hash::size_field<S>(axis)][k]; };
      items.members.push_back(block.members[k]);
      items.boxes.push_back(grown({block.center(k), block.center(k)}, Vec3{size(0), size(1), size(2)}));
    }
  }
  if (!images.empty()) add_items(source, std::span<const Member>(images), 0, images.size(), items);
}

}  // namespace

template <hash::Shape S>
void search_by_tree(const hash::Source<S>& source, const hash::Members& rows,
                    reduce::PairCollector& collector, SearchStats& stats) {
  std::optional<parallel::Stage> stage(std::in_place, "bin", &stats.bin_seconds);
  TreeItems items;
  add_items(source, rows, 0, rows.first_size(), items);
  const octree::Sides sides{static_cast<octree::Item>(items.members.size()), rows.pair_within_first()};
  add_items(source, rows, rows.first_size(), rows.size(), items);
  if (items.members.size() > kMostRows)
    throw Error("the octree takes at most 2^32 - 1 rows and images in all");
  octree::Tree tree;
  tree.assign(std::move(items.boxes));

  stage.emplace("test", &stats.test_seconds);
  reduce::PairWriter writer = collector.writer();
  std::vector<Member> i;
  std::vector<Member> j;
  octree::walk_pairs(tree, sides, [&](std::span<Pair> found, std::uint64_t tests) {
    i.clear();
    j.clear();
    for (const Pair pair : found) {
      const auto [a, b] = std::minmax(items.members[pair.i], items.members[pair.j], hash::comes_first);
      if ((a.flags & b.flags & hash::kExclusive) != 0) continue;
      i.push_back(a);
      j.push_back(b);
    }
    writer.add(found.first(source.accept({i, j}, found.data())), tests);
  });
}

template void search_by_tree(const hash::Source<hash::Shape::ball>&, const hash::Members&,
                             reduce::PairCollector&, SearchStats&);
template void search_by_tree(const hash::Source<hash::Shape::box>&, const hash::Members&,
                             reduce::PairCollector&, SearchStats&);

}  // namespace carom
