#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "parallel/context.hpp"
#include "parallel/prefetch.hpp"
#include "parallel/team.hpp"

namespace carom::parallel {

/// Reusable scratch objects for tasks that nest, where a worker's number is no longer unique. Each stays with
/// the seat that made it, and so in that core's cache and on its NUMA node.
template <class T>
class Pool {
  /// Its lock is wanted by two threads only when one helps with a nested loop.
  struct alignas(kCacheLine) Shelf {
    std::vector<std::unique_ptr<T>> all;
    std::vector<T*> idle;
    std::mutex mutex;
  };

  struct GiveBack {
    Shelf* shelf;
    void operator()(T* item) const {
      const std::scoped_lock lock(shelf->mutex);
      shelf->idle.push_back(item);
    }
  };

 public:
  using Lease = std::unique_ptr<T, GiveBack>;

  /// Call before the loops that borrow.
  void make_room(const Team& team) {
    while (shelves_.size() < team.size()) shelves_.push_back(std::make_unique<Shelf>());
  }

  /// An idle object as its last user left it, or else a new one. Safe from many threads.
  Lease borrow() {
    Shelf& shelf = *shelves_[context.seat % shelves_.size()];
    const std::scoped_lock lock(shelf.mutex);
    if (shelf.idle.empty()) {
      shelf.idle.reserve(shelf.all.size() + 1);  // Giving back must not throw.
      return Lease(shelf.all.emplace_back(std::make_unique<T>()).get(), {&shelf});
    }
    Lease lease(shelf.idle.back(), {&shelf});
    shelf.idle.pop_back();
    return lease;
  }

  /// Visits every object, while none is lent.
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (const auto& shelf : shelves_) {
      for (const auto& item : shelf->all) visit(*item);
    }
  }

 private:
  std::vector<std::unique_ptr<Shelf>> shelves_;
};

}  // namespace carom::parallel
