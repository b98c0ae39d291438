#pragma once

#include <cstdint>

namespace carom {

/// The first three options change the speed and never a result. The others are those of SearchOptions.
struct OctreeOptions {
  /// A cube with more balls than this splits, if that would part them. At least 1.
  int split_above = 64;
  /// A cube with fewer balls than this takes its children back. From 1 to `split_above`.
  int merge_below = 24;
  /// The most levels below the root, from 0 to 1024. Empty space takes none.
  int max_depth = 1024;

  bool strict = false;
  double margin = 0;
  /// A longer list is refused before it is allocated. The default is 4 GiB of pairs.
  std::uint64_t max_pairs = std::uint64_t{1} << 28;
};

}  // namespace carom
