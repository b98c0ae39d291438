#include "octree/tree_search.hpp"

#include "carom/error.hpp"
#include "geometry/limits.hpp"
#include "octree/ball_tree.hpp"
#include "octree/pair_walk.hpp"
#include "parallel/stopwatch.hpp"

namespace carom::octree {
namespace {

Box box_of_row(const BallView& balls, Row row, const ContactRule& rule) {
  return outer_box({balls.center(row), balls.radius()[row]}, rule);
}

Box box_of_row(const BoxView& boxes, Row row, const ContactRule& rule) {
  return grown(boxes[row], rule.outer_radius(0));
}

/// The first rows, then the second.
template <class View>
std::vector<Box> boxes_of(const Problem<View>& problem, const ContactRule& rule) {
  const std::size_t count = problem.first_rows.size() + problem.second_rows.size();
  if (count > kMostRows) throw Error("the octree takes at most 2^32 - 1 rows in both sets together");
  std::vector<Box> boxes;
  boxes.reserve(count);
  const auto append = [&](const View& view, RowRange rows) {
    for (Row row = rows.begin; row < rows.end; ++row) boxes.push_back(box_of_row(view, row, rule));
  };
  append(problem.first, problem.first_rows);
  append(problem.second, problem.second_rows);
  return boxes;
}

}  // namespace

template <class View>
void search_by_tree(const Problem<View>& problem, const ContactRule& rule, hash::PairCollector& collector,
                    SearchStats& stats) {
  parallel::Stopwatch stopwatch;
  check_rows(problem);
  Tree tree;
  tree.assign(boxes_of(problem, rule));
  stats.bin_seconds += stopwatch.lap();

  const auto first_end = static_cast<Item>(problem.first_rows.size());
  const auto row_of = [&](Item item) {
    return item < first_end ? problem.first_rows.begin + item
                            : problem.second_rows.begin + (item - first_end);
  };
  hash::PairWriter writer = collector.writer();
  walk_pairs(tree, {first_end, problem.within_first}, [&](std::span<Pair> found, std::uint64_t tests) {
    std::size_t touching = 0;
    for (const auto [a, b] : found) {
      found[touching] = {row_of(a), row_of(b)};
      touching += rule.touch(problem, found[touching]) ? 1 : 0;
    }
    writer.add(found.first(touching), tests);
  });
  stats.test_seconds += stopwatch.lap();
}

template void search_by_tree(const Problem<BallView>&, const ContactRule&, hash::PairCollector&,
                             SearchStats&);
template void search_by_tree(const Problem<BoxView>&, const ContactRule&, hash::PairCollector&, SearchStats&);

}  // namespace carom::octree
