#include "octree/pair_tester.hpp"

#include <array>
#include <optional>

namespace carom::octree {
namespace {

constexpr std::size_t kBatchPairs = 4096;
/// Lists up to this long are quicker to test than to cut.
constexpr std::size_t kShortList = 96;
/// A cut must leave at most this share of the tests. Rods along all three axes leave 8/9.
constexpr double kMostTestsLeft = 0.92;

struct Cut {
  std::size_t axis;
  double at;

  bool below(const Entry& entry) const { return entry.box.min[axis] < at; }
  bool above(const Entry& entry) const { return entry.box.max[axis] >= at; }

  std::vector<Entry> half(std::span<const Entry> entries, bool upper) const {
    std::vector<Entry> kept;
    for (Entry entry : entries) {
      if (upper && below(entry)) entry.starts &= ~(1U << axis);
      if (upper ? above(entry) : below(entry)) kept.push_back(entry);
    }
    return kept;
  }

  std::array<double, 2> shares(std::span<const Entry> entries) const {
    const auto share = [&](auto side) {
      return static_cast<double>(std::ranges::count_if(entries, side)) / static_cast<double>(entries.size());
    };
    return {share([&](const Entry& e) { return below(e); }), share([&](const Entry& e) { return above(e); })};
  }
};

/// About the median of the boxes' middles.
double middle_of(std::span<const Entry> a, std::span<const Entry> b, std::size_t axis) {
  constexpr std::size_t kSamples = 64;
  std::array<double, kSamples> middles{};
  for (std::size_t k = 0; k < kSamples; ++k) {
    const std::span<const Entry> list = k % 2 == 0 ? a : b;
    const Box& box = list[k * list.size() / kSamples].box;
    middles[k] = 0.5 * (box.min[axis] + box.max[axis]);
  }
  std::ranges::sort(middles);
  return 0.5 * (middles[kSamples / 2 - 1] + middles[kSamples / 2]);
}

std::optional<Cut> cut_that_pays(std::span<const Entry> a, std::span<const Entry> b) {
  std::optional<Cut> best;
  double least_left = kMostTestsLeft;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const Cut cut{axis, middle_of(a, b, axis)};
    const auto [a_below, a_above] = cut.shares(a);
    const auto [b_below, b_above] = cut.shares(b);
    if (const double left = a_below * b_below + a_above * b_above; left < least_left) {
      least_left = left;
      best = cut;
    }
  }
  return best;
}

}  // namespace

/// Long lists are what cubes could not part: long thin boxes, or a leaf at the depth limit. They are halved
/// here, for this search only, so their copies never all exist at once.
void PairTester::test(std::span<const Entry> a, std::span<const Entry> b, bool same) {
  if (a.size() > b.size()) std::swap(a, b);
  if (const auto cut = a.size() > kShortList ? cut_that_pays(a, b) : std::nullopt) {
    for (const bool upper : {false, true}) {
      same ? within(cut->half(a, upper)) : between(cut->half(a, upper), cut->half(b, upper));
    }
    return;
  }
  for (std::size_t k = 0; k < a.size(); ++k) test_one(a[k], same ? b.subspan(k + 1) : b);
}

void PairTester::test_one(const Entry& entry, std::span<const Entry> others) {
  const Entry one = entry;
  for (const Entry& other : others) {
    if (meet(one.box, other.box) && (one.starts | other.starts) == kAllAxes) {
      found_.push_back({std::min(one.item, other.item), std::max(one.item, other.item)});
    }
  }
  tests_ += others.size();
  if (found_.size() >= kBatchPairs) flush();
}

void PairTester::flush() {
  sink_(found_, tests_);
  found_.clear();
  tests_ = 0;
}

}  // namespace carom::octree
