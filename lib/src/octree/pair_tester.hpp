#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "carom/pair.hpp"
#include "octree/tree.hpp"
#include "parallel/function_ref.hpp"

namespace carom::octree {

/// Takes pairs of items with i < j, which it may overwrite, and the number of tests that found them.
using PairSink = parallel::FunctionRef<void(std::span<Pair>, std::uint64_t)>;

/// An item, as one region sees it.
struct Entry {
  Box box;
  Item item;
  /// Bit k is set if the box starts in this region along axis k. Two boxes' bits cover all axes in one region
  /// only, the one where their overlap starts, and that region reports the pair.
  unsigned starts;
};

/// Finds the boxes that meet among the entries of one region.
class PairTester {
 public:
  explicit PairTester(PairSink sink) : sink_(sink) {}

  void within(std::span<const Entry> entries) { test(entries, entries, true); }
  void between(std::span<const Entry> a, std::span<const Entry> b) { test(a, b, false); }
  /// Hands over what is left.
  void flush();

 private:
  void test(std::span<const Entry> a, std::span<const Entry> b, bool same);
  void test_one(const Entry& entry, std::span<const Entry> others);

  PairSink sink_;
  std::vector<Pair> found_;
  std::uint64_t tests_ = 0;
};

}  // namespace carom::octree
