#pragma once

#include <vector>

#include "geometry/contact_rule.hpp"
#include "geometry/problem.hpp"
#include "parallel/team.hpp"
#include "reduce/pair_collector.hpp"

namespace carom {

/// Asks the rule about every pair of the problem. It stays so plain that it is evidently right.
template <class View>
void search_by_brute_force(const Problem<View>& problem, const ContactRule& rule,
                           reduce::PairCollector& collector, const parallel::Team& team) {
  constexpr std::size_t kRowsAtATime = 32;
  team.for_each_block(problem.first_rows.size(), kRowsAtATime,
                      [&](std::size_t begin, std::size_t end, std::size_t) {
                        reduce::PairWriter writer = collector.writer();
                        std::vector<Pair> found;
                        for (auto i = static_cast<Row>(problem.first_rows.begin + begin);
                             i < problem.first_rows.begin + end; ++i) {
                          const RowRange partners{problem.within_first ? i + 1 : 0, problem.second_rows.end};
                          for (Row j = partners.begin; j < partners.end; ++j) {
                            if (rule.touch(problem, {i, j})) found.push_back({i, j});
                          }
                          writer.add(found, partners.size());
                          found.clear();
                        }
                      });
}

}  // namespace carom
