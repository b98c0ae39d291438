#pragma once

#include "parallel/per_worker.hpp"

namespace carom::parallel {

/// Runs `block(begin, end, worker)` over [0, count) in parallel, and joins the results with their member
/// `add`, whose outcome must not depend on the order.
template <class Block>
auto merge_worker_blocks(std::size_t count, std::size_t grain, const Team& team, const Block& block) {
  using Result = decltype(block(count, count, count));
  if (count <= grain) {
    Result whole;
    if (count > 0) whole.add(block(0, count, 0));
    return whole;
  }
  PerWorker<Result> parts;
  parts.make_room(std::min(team.size(), (count + grain - 1) / grain));
  team.for_each_block(count, grain, [&](std::size_t begin, std::size_t end, std::size_t worker) {
    parts[worker].add(block(begin, end, worker));
  });
  Result whole;
  for (const Result& part : parts.all()) whole.add(part);
  return whole;
}

/// The same for `block(begin, end)`.
template <class Block>
auto merge_blocks(std::size_t count, std::size_t grain, const Team& team, const Block& block) {
  return merge_worker_blocks(
      count, grain, team, [&](std::size_t begin, std::size_t end, std::size_t) { return block(begin, end); });
}

}  // namespace carom::parallel
