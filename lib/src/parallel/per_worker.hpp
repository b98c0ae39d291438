#pragma once

#include <algorithm>
#include <ranges>
#include <vector>

#include "parallel/prefetch.hpp"
#include "parallel/team.hpp"

namespace carom::parallel {

/// On cache lines of its own, so that writing to it does not slow the threads that use its neighbors.
template <class T>
struct alignas(kCacheLine) OwnLine {
  T item{};
};

/// Something that each worker of a loop writes to.
template <class T>
class PerWorker {
 public:
  PerWorker() = default;
  explicit PerWorker(const Team& team) { make_room(team); }

  /// Keeps those that there are.
  void make_room(const Team& team) { make_room(team.size()); }
  void make_room(std::size_t workers) { items_.resize(std::max(items_.size(), workers)); }

  T& operator[](std::size_t worker) { return items_[worker].item; }
  auto all() { return items_ | std::views::transform(&OwnLine<T>::item); }
  auto all() const { return items_ | std::views::transform(&OwnLine<T>::item); }

 private:
  std::vector<OwnLine<T>> items_;
};

}  // namespace carom::parallel
