#include "hash/settle.hpp"

#include <utility>

namespace carom::hash {

template <Shape S>
void Settler<S>::settle(std::size_t sure, const Grid<S>& seekers, const Grid<S>& grid, std::size_t tests) {
  const std::size_t doubts = std::exchange(hits_.doubts, 0);
  std::array<Member, Hits::kRoom> i;
  std::array<Member, Hits::kRoom> j;
  for (std::size_t k = 0; k < doubts; ++k) {
    const std::array both{seekers.member(hits_.doubtful_seekers[k]), grid.member(hits_.doubtful_others[k])};
    const std::size_t first = comes_first(both[0], both[1]) ? 0 : 1;
    i[k] = both[first];
    j[k] = both[1 - first];
  }
  const std::size_t accepted =
      source_.accept({std::span(i).first(doubts), std::span(j).first(doubts)}, &hits_.pairs[sure]);
  writer_.add(std::span(hits_.pairs).first(sure + accepted), tests);
}

template class Settler<Shape::ball>;
template class Settler<Shape::box>;

}  // namespace carom::hash
