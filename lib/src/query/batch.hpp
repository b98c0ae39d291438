#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "carom/error.hpp"
#include "parallel/prefetch.hpp"
#include "parallel/team.hpp"

namespace carom::query {

/// Of lists that differ in length.
inline constexpr std::size_t kAnyLength = ~std::size_t{0};

/// Runs `work`, and names query k in its Error.
template <class Work>
void on_behalf_of(std::size_t k, const Work& work) {
  try {
    work();
  } catch (const Error& error) {
    throw Error("query " + std::to_string(k) + ": " + error.what());
  }
}

/// Queries that are answered in parallel.
template <class Query>
struct Batch {
  std::span<const Query> queries;
  const parallel::Team& team;
  /// Their places, in the order in which they are best taken. Empty for that in which they come.
  std::span<const std::uint32_t> order{};

  /// `visit(k, worker)` for each. `will_write(k)` is told a little earlier, and may prefetch.
  template <class Visit, class WillWrite>
  void for_each(const Visit& visit, const WillWrite& will_write) const {
    // Some tens of microseconds of work, unless that would leave a thread idle.
    const std::size_t grain = std::clamp<std::size_t>(queries.size() / (8 * team.size()), 4, 256);
    constexpr std::size_t kAhead = 4;
    team.for_each_block(queries.size(), grain, [&](std::size_t begin, std::size_t end, std::size_t worker) {
      for (std::size_t turn = begin; turn < end; ++turn) {
        if (turn + kAhead < order.size()) {
          parallel::prefetch(&queries[order[turn + kAhead]], 2);
          will_write(order[turn + kAhead]);
        }
        const std::size_t k = order.empty() ? turn : order[turn];
        on_behalf_of(k, [&] { visit(k, worker); });
      }
    });
  }

  /// `answer(k)` for each.
  template <class Answer>
  auto answer_each(const Answer& answer) const {
    std::vector<std::invoke_result_t<Answer, std::size_t>> answers(queries.size());
    for_each([&](std::size_t k, std::size_t) { answers[k] = answer(k); },
             [&](std::size_t k) { parallel::prefetch(&answers[k], 2); });
    return answers;
  }
};

}  // namespace carom::query
