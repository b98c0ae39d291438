#pragma once

#include <algorithm>
#include <cstring>
#include <span>
#include <vector>

#include "parallel/share.hpp"

namespace carom::parallel {

/// The processes that share a job. All make each call together. This base is for one that is alone.
class Peers {
 public:
  /// What one reduction carries. More takes a gathering.
  static constexpr std::size_t kMostReducedBytes = 248;
  using Merge = void (*)(std::byte* into, const std::byte* from);

  Peers() = default;
  Peers(const Peers&) = delete;
  Peers& operator=(const Peers&) = delete;
  virtual ~Peers() = default;

  virtual Share share() const { return {}; }
  bool is_alone() const { return share().of == 1; }

  /// Every process's `part`, joined by their member `add`, in any grouping.
  template <class T>
  T merged(T part) {
    static_assert(std::is_trivially_copyable_v<T>);
    if (is_alone()) return part;
    if constexpr (sizeof(T) <= kMostReducedBytes) {
      reduce_bytes(std::as_writable_bytes(std::span(&part, 1)), merge_as<T>);
      return part;
    } else {
      T whole{};
      for (const T& other : gathered(std::vector{part})) whole.add(other);
      return whole;
    }
  }

  template <class T>
  T most(T own) {
    return merged(Most<T>{own}).value;
  }
  double least(double own) { return -most(-own); }
  bool any(bool own) { return most(own); }
  std::uint64_t total(std::uint64_t part) { return merged(Total{part}).value; }

  /// Every process's items, one after another.
  template <class T>
  std::vector<T> gathered(std::vector<T> items) {
    if (is_alone()) return items;
    return items_of<T>(gather_bytes(std::as_bytes(std::span(items))));
  }

  /// Sends each process its list, and returns what has come, in the order of the senders.
  template <class T>
  std::vector<T> delivered(std::vector<std::vector<T>> lists) {
    if (is_alone()) return std::move(lists.front());
    std::vector<std::span<const std::byte>> messages(lists.size());
    std::ranges::transform(lists, messages.begin(),
                           [](const auto& list) { return std::as_bytes(std::span(list)); });
    return items_of<T>(deliver_bytes(messages));
  }

  // What those come down to, among several processes.
  virtual void reduce_bytes(std::span<std::byte> /*value*/, Merge /*merge*/) {}
  virtual std::vector<std::byte> gather_bytes(std::span<const std::byte> bytes) {
    return {bytes.begin(), bytes.end()};
  }
  virtual std::vector<std::byte> deliver_bytes(std::span<const std::span<const std::byte>> messages) {
    return gather_bytes(messages.front());
  }

 private:
  template <class T>
  struct Most {
    T value;

    void add(const Most& other) { value = std::max(value, other.value); }
  };
  struct Total {
    std::uint64_t value;

    void add(const Total& other) { value += other.value; }
  };

  template <class T>
  static void merge_as(std::byte* into, const std::byte* from) {
    T sum{};
    T other{};
    std::memcpy(static_cast<void*>(&sum), into, sizeof(T));
    std::memcpy(static_cast<void*>(&other), from, sizeof(T));
    sum.add(other);
    std::memcpy(into, &sum, sizeof(T));
  }

  template <class T>
  static std::vector<T> items_of(const std::vector<std::byte>& bytes) {
    static_assert(std::is_trivially_copyable_v<T>);
    std::vector<T> items(bytes.size() / sizeof(T));
    if (!bytes.empty()) std::memcpy(static_cast<void*>(items.data()), bytes.data(), bytes.size());
    return items;
  }
};

}  // namespace carom::parallel
