#pragma once

#include <algorithm>
#include <ranges>
#include <vector>

#include "parallel/prefetch.hpp"
#include "parallel/team.hpp"

namespace carom::parallel {

/// Something that each worker of a loop writes to, on cache lines of its own.
template <class T>
class PerWorker {
 public:
  PerWorker() = default;
  explicit PerWorker(const Team& team) { make_room(team); }

  /// Keeps those that there are.
  void make_room(const Team& team) { items_.resize(std::max(items_.size(), team.size())); }

  T& operator[](std::size_t worker) { return items_[worker].item; }
  auto all() { return items_ | std::views::transform(&Padded::item); }
  auto all() const { return items_ | std::views::transform(&Padded::item); }

 private:
  struct alignas(kCacheLine) Padded {
    T item{};
  };

  std::vector<Padded> items_;
};

}  // namespace carom::parallel
