#pragma once

#include <algorithm>
#include <numeric>
#include <span>
#include <vector>

#include "parallel/buffer.hpp"
#include "parallel/team.hpp"

// Whole arrays at once. A page lies on the NUMA node of the thread that first writes to it, so these leave
// each share of a new array with the worker that will use it.
namespace carom::parallel {

/// Some microseconds of plain copying.
inline constexpr std::size_t kRowsToCopy = 4096;

/// `visit(row)` for each row. It cannot fail, and may be repeated.
template <class Visit>
void for_each_row(std::size_t count, const Team& team, const Visit& visit) {
  team.for_each_block_without_fail(count, kRowsToCopy, [&](std::size_t begin, std::size_t end, std::size_t) {
    for (std::size_t row = begin; row < end; ++row) visit(row);
  });
}

template <class T>
void assign(Buffer<T>& buffer, std::size_t size, const std::type_identity_t<T>& value, const Team& team) {
  buffer.reset(size);
  for_each_row(size, team, [to = buffer.data(), value](std::size_t row) { to[row] = value; });
}

template <class T>
void copy(std::span<const std::type_identity_t<T>> from, T* to, const Team& team) {
  for_each_row(from.size(), team, [=](std::size_t row) { to[row] = from[row]; });
}

/// As Buffer::reserve.
template <class T>
void reserve(Buffer<T>& buffer, std::size_t capacity, const Team& team) {
  if (capacity <= buffer.capacity()) return;
  Buffer<T> larger;
  larger.reserve(std::max(capacity, buffer.size() + buffer.size() / 3));
  larger.resize(buffer.size());
  copy<T>(buffer, larger.data(), team);
  buffer = std::move(larger);
}

/// `item_of(row)` for each row below `count` that `is_wanted(row)`, in order.
template <class IsWanted, class ItemOf>
auto select(std::size_t count, const Team& team, const IsWanted& is_wanted, const ItemOf& item_of) {
  std::vector<std::size_t> starts(count / kRowsToCopy + 2);
  team.for_each_block(count, kRowsToCopy, [&](std::size_t begin, std::size_t end, std::size_t) {
    std::size_t wanted = 0;
    for (std::size_t row = begin; row < end; ++row) wanted += is_wanted(row) ? 1 : 0;
    starts[begin / kRowsToCopy + 1] = wanted;
  });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  Buffer<decltype(item_of(count))> items;
  items.reset(starts.back());
  team.for_each_block(count, kRowsToCopy, [&](std::size_t begin, std::size_t end, std::size_t) {
    auto* next = &items[starts[begin / kRowsToCopy]];
    for (std::size_t row = begin; row < end; ++row) {
      if (is_wanted(row)) *next++ = item_of(row);
    }
  });
  return items;
}

}  // namespace carom::parallel
