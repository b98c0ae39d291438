#pragma once

#include <cstring>
#include <numeric>
#include <span>
#include <vector>

#include "dynamics/state/contact_archive.hpp"
#include "parallel/share.hpp"

namespace carom::dynamics {

/// The other processes that share a world. All make each call together. This base is for one that is alone.
///
/// A process moves its own balls, and keeps *ghosts* of those that its own could touch. Both sides of a
/// contact work out its force, as two patches do, so no force is ever sent and no sum changes its order.
class Decomposition {
 public:
  Decomposition() = default;
  Decomposition(const Decomposition&) = delete;
  Decomposition& operator=(const Decomposition&) = delete;
  virtual ~Decomposition() = default;

  virtual parallel::Share share() const { return {}; }
  bool is_alone() const { return share().of == 1; }

  /// Hands each ball, and the contacts that it owns, to the process in whose part of space it is. `work` is
  /// that of a ball in each block of kBallGrain slots, as far as it is known. Returns whether the balls need
  /// sorting.
  virtual bool migrate(BallStore& /*balls*/, ContactArchive& /*archive*/, std::span<const double> /*work*/) {
    return false;
  }
  /// Appends the ghosts within `skin`, and their contacts.
  virtual void add_ghosts(BallStore& /*balls*/, ContactArchive& /*archive*/, double /*skin*/) {}
  virtual void refresh_ghosts(BallStore& /*balls*/) {}
  /// The same for a number in each slot.
  virtual void refresh_ghost_numbers(std::span<std::uint64_t> /*by_slot*/) {}

  /// Whether any process says so. Cheaper than gathering.
  virtual bool any(bool own) { return own; }

  /// Every process's items, one after another.
  template <class T>
  std::vector<T> gathered(std::vector<T> items) {
    static_assert(std::is_trivially_copyable_v<T>);
    if (is_alone()) return items;
    const std::vector<std::byte> bytes = gather_bytes(std::as_bytes(std::span(items)));
    items.resize(bytes.size() / sizeof(T));
    if (!bytes.empty()) std::memcpy(static_cast<void*>(items.data()), bytes.data(), bytes.size());
    return items;
  }

  /// Every process's `part`, joined by their member `add`.
  template <class T>
  T merged(const T& part) {
    if (is_alone()) return part;
    T whole{};
    for (const T& other : gathered(std::vector{part})) whole.add(other);
    return whole;
  }

  std::uint64_t total(std::uint64_t part) {
    if (is_alone()) return part;
    const std::vector<std::uint64_t> parts = gathered(std::vector{part});
    return std::reduce(parts.begin(), parts.end());
  }

 private:
  virtual std::vector<std::byte> gather_bytes(std::span<const std::byte> bytes) {
    return {bytes.begin(), bytes.end()};
  }
};

}  // namespace carom::dynamics
