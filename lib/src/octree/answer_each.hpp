#pragma once

#include <string>
#include <type_traits>
#include <vector>

#include "carom/error.hpp"
#include "parallel/team.hpp"

namespace carom::octree {

/// A query takes microseconds, so a few of them outweigh the cost of a task.
inline constexpr std::size_t kQueriesPerBlock = 16;

/// `answer(k)` for each k below `count`.
template <class Answer>
auto answer_each(std::size_t count, int threads, const Answer& answer) {
  std::vector<std::invoke_result_t<Answer, std::size_t>> answers(count);
  parallel::Team(threads).for_each_block(
      count, kQueriesPerBlock, [&](std::size_t begin, std::size_t end, std::size_t) {
        for (std::size_t k = begin; k < end; ++k) {
          try {
            answers[k] = answer(k);
          } catch (const Error& error) {
            throw Error("query " + std::to_string(k) + ": " + error.what());
          }
        }
      });
  return answers;
}

}  // namespace carom::octree
