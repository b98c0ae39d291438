#pragma once

#include <cstdint>

#include "carom/domain.hpp"

namespace carom {

/// How pairs are found. Every method gives the same list.
enum class Method : unsigned char {
  hash,    ///< The parallel spatial hash: the fastest.
  octree,  ///< A serial tree, for comparison.
  brute,   ///< Every ball against every other: the reference.
};

struct SearchOptions {
  Method method = Method::hash;
  /// Whether balls that touch exactly, without overlapping, are left out.
  bool strict = false;
  /// Balls count as touching across a gap of this width. Not negative.
  double margin = 0;
  /// Open space by default. Only balls can be searched in a periodic domain.
  Domain domain{};
  /// The most threads to use; 0 takes those of the caller's TBB arena.
  int threads = 0;
  /// A longer list is refused before it is allocated. The default is 4 GiB of pairs.
  std::uint64_t max_pairs = std::uint64_t{1} << 29;
};

}  // namespace carom
