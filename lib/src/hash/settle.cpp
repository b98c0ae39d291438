#include "hash/settle.hpp"

namespace carom::hash {

template <Shape S>
void Settler<S>::settle(std::size_t count, const Member* seekers, const Member* members, std::size_t tests) {
  constexpr auto kDoubtful = static_cast<std::uint32_t>(Hits::kDoubtful);
  std::size_t sure = 0;
  std::size_t doubts = 0;
  for (std::size_t k = 0; k < count; ++k) {
    const std::uint32_t slot = hits_.slots[k];
    const Member a = seekers[hits_.seekers[k]];
    const Member b = members[slot & ~kDoubtful];
    const std::size_t wanted = (a.flags & b.flags & kExclusive) == 0 ? 1 : 0;
    if (((slot & kDoubtful) | ((a.flags | b.flags) & kBlurred)) != 0) [[unlikely]] {
      doubtful_[doubts] = {a, b};
      doubts += wanted;
    } else {
      pairs_[sure] = to_pair(a, b);
      sure += wanted;
    }
  }
  sure += source_.accept(std::span(doubtful_).first(doubts), &pairs_[sure]);
  writer_.add(std::span(pairs_).first(sure), tests);
}

template class Settler<Shape::ball>;

}  // namespace carom::hash
