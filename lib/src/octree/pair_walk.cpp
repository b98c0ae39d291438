#include "octree/pair_walk.hpp"

#include <string>

#include "carom/error.hpp"
#include "geometry/plausible_pairs.hpp"

namespace carom::octree {
namespace {

/// Tests each node's items with one another, and with the wide items above that reach into its region.
class PairWalk {
 public:
  PairWalk(const Tree& tree, Sides sides, PairSink sink) : tree_(tree), sides_(sides), tester_(sink) {}

  void run() {
    visit(tree_.root_node(), kEverywhere, {});
    tester_.flush();
  }

 private:
  /// A place in the stack of each side.
  using Marks = std::array<std::size_t, 2>;

  Marks tops() const { return {stacks_[0].size(), stacks_[1].size()}; }

  /// The stacks end with the entries from above, which begin at `inherited`.
  void visit(const Node& node, const Box& region, Marks inherited) {
    const Marks own = tops();
    for (const Item item : node.items) push(tree_.box(item), item, region);
    test(inherited, own);
    if (!node.split) return;

    const Marks end = tops();
    for (unsigned k = 0; k < 8; ++k) {
      const Node& child = node.split->children[k];
      if (!child.split && child.items.empty()) continue;
      const Box octant = node.split->cube.octant(k);
      hand_down(inherited, end, octant);
      visit(child, octant, end);
      for (const std::size_t side : {0, 1}) stacks_[side].resize(end[side]);
    }
  }

  void push(const Box& box, Item item, const Box& region) {
    stacks_[item < sides_.first_end ? 0 : 1].push_back({box, item, axes_in_order(region.min, box.min)});
  }

  void hand_down(Marks begin, Marks end, const Box& octant) {
    for (const std::size_t side : {0, 1}) {
      for (std::size_t k = begin[side]; k < end[side]; ++k) {
        const Entry& entry = stacks_[side][k];
        if (meet(entry.box, octant)) push(entry.box, entry.item, octant);
      }
    }
  }

  void test(Marks inherited, Marks own) {
    const std::span<const Entry> first = stacks_[0];
    const std::span<const Entry> second = stacks_[1];
    const auto own_first = first.subspan(own[0]);
    const auto inherited_first = first.first(own[0]).subspan(inherited[0]);
    if (sides_.within_first) {
      tester_.within(own_first);
      tester_.between(own_first, inherited_first);
    }
    tester_.between(own_first, second.subspan(inherited[1]));
    tester_.between(inherited_first, second.subspan(own[1]));
  }

  const Tree& tree_;
  Sides sides_;
  PairTester tester_;
  std::array<std::vector<Entry>, 2> stacks_;
};

}  // namespace

void walk_pairs(const Tree& tree, Sides sides, PairSink sink) { PairWalk(tree, sides, sink).run(); }

std::vector<Pair> list_pairs(const Tree& tree, std::size_t items, std::uint64_t most_pairs,
                             parallel::FunctionRef<bool(Pair)> accept) {
  std::vector<Pair> pairs;
  const auto count_and_keep = [&](std::uint64_t room) {
    std::uint64_t count = 0;
    pairs.clear();
    walk_pairs(tree, {}, [&](std::span<Pair> found, std::uint64_t) {
      for (const Pair pair : found) {
        if (accept(pair) && ++count <= room) pairs.push_back(pair);
      }
      if (count <= most_pairs) return;
      throw Error("more than " + std::to_string(most_pairs) +
                  " pairs touch, which is the limit for one list");
    });
    return count;
  };
  if (const std::uint64_t count = count_and_keep(plausible_pairs(items)); count > pairs.size()) {
    pairs.reserve(count);
    count_and_keep(count);
  }
  return pairs;
}

}  // namespace carom::octree
