#include "hash/crowd.hpp"

#include <algorithm>
#include <vector>

#include "hash/scan.hpp"

namespace carom::hash {
namespace {

/// So few tests cost less than halving again.
constexpr std::size_t kTestsInLeaf = 1 << 16;
constexpr std::size_t kFewMembers = 32;

template <Shape S>
bool may_reach(const Copy<S>& copy, const Bounds<S>& others) {
  float squared_distance = 0;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const float center = copy.fields[axis];
    const float outside = std::abs(center - std::clamp(center, others.low[axis], others.high[axis]));
    const float sizes = copy.fields[size_field<S>(axis)] + others.high[size_field<S>(axis)];
    const float reach = sizes + 4 * kSlack * (1 + sizes);
    squared_distance = outside * outside + (S == Shape::ball ? squared_distance : 0);
    if (squared_distance > reach * reach) return false;
  }
  return true;
}

template <Shape S>
class CrowdScan {
 public:
  /// The seekers, and those that they seek.
  using Crowds = std::array<std::span<Copy<S>>, 2>;

  explicit CrowdScan(Settler<S>& settler) : settler_(settler) {}

  /// Only the smaller half is a call of its own, which keeps the stack low.
  void run(Crowds crowds) {
    while (true) {
      std::array<Bounds<S>, 2> bounds{bounds_of<S>(crowds[0])};
      for (const std::size_t side : {1, 0}) {
        const auto far = std::ranges::partition(
            crowds[side], [&](const Copy<S>& copy) { return may_reach(copy, bounds[1 - side]); });
        crowds[side] = crowds[side].first(crowds[side].size() - far.size());
        if (crowds[side].empty()) return;
        bounds[side] = bounds_of<S>(crowds[side]);
      }
      const auto [side, field] = widest_of(bounds);
      const float low = bounds[side].low[field];
      const float high = bounds[side].high[field];
      const auto [fewer, more] = std::minmax({crowds[0].size(), crowds[1].size()});
      if (fewer <= kFewMembers || fewer * more <= kTestsInLeaf || high - low <= kSlack * (1 + std::abs(high)))
        return scan(crowds, bounds);

      std::span<Copy<S>> smaller = std::ranges::partition(
          crowds[side], [index = field, middle = 0.5F * (low + high)](const Copy<S>& copy) {
            return copy.fields[index] < middle;
          });
      std::span<Copy<S>> larger = crowds[side].first(crowds[side].size() - smaller.size());
      if (smaller.size() > larger.size()) std::swap(smaller, larger);
      crowds[side] = smaller;
      run(crowds);
      crowds[side] = larger;
    }
  }

 private:
  /// A side and a field.
  static std::array<std::size_t, 2> widest_of(const std::array<Bounds<S>, 2>& bounds) {
    const auto width = [&](std::size_t k) { return bounds[k % 2].high[k / 2] - bounds[k % 2].low[k / 2]; };
    std::size_t widest = 0;
    for (std::size_t k = 1; k < 2 * kFields<S>; ++k) widest = width(k) > width(widest) ? k : widest;
    return {widest % 2, widest / 2};
  }

  void scan(const Crowds& crowds, const std::array<Bounds<S>, 2>& bounds) {
    builder_.build_unsorted(crowds[0], seekers_);
    builder_.build(crowds[1], bounds[1], bounds[0], grid_);
    scan_across(seekers_, {0, seekers_.size()}, grid_, settler_);
  }

  Settler<S>& settler_;
  GridBuilder<S> builder_;
  Grid<S> seekers_, grid_;
};

}  // namespace

template <Shape S>
void scan_crowds(std::span<const Copy<S>> seekers, std::span<const Copy<S>> sought, Settler<S>& settler) {
  std::vector own(seekers.begin(), seekers.end());
  std::vector others(sought.begin(), sought.end());
  CrowdScan<S>(settler).run({own, others});
}

template void scan_crowds(std::span<const Copy<Shape::ball>>, std::span<const Copy<Shape::ball>>,
                          Settler<Shape::ball>&);
template void scan_crowds(std::span<const Copy<Shape::box>>, std::span<const Copy<Shape::box>>,
                          Settler<Shape::box>&);

}  // namespace carom::hash
