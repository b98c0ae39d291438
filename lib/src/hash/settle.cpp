#include "hash/settle.hpp"

#include <utility>

namespace carom::hash {

template <Shape S>
void Settler<S>::settle(std::size_t sure, const Grid<S>& seekers, const Grid<S>& grid, std::size_t tests) {
  const std::size_t doubts = std::exchange(hits_.doubts, 0);
  std::array<MemberPair, Hits::kRoom> doubtful;
  for (std::size_t k = 0; k < doubts; ++k) {
    doubtful[k] = {seekers.member(hits_.doubtful_seekers[k]), grid.member(hits_.doubtful_others[k])};
  }
  const std::size_t accepted = source_.accept(std::span(doubtful).first(doubts), &hits_.pairs[sure]);
  writer_.add(std::span(hits_.pairs).first(sure + accepted), tests);
}

template class Settler<Shape::ball>;
template class Settler<Shape::box>;

}  // namespace carom::hash
