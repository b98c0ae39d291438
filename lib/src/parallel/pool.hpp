#pragma once

#include <memory>
#include <mutex>
#include <vector>

namespace carom::parallel {

/// Reusable scratch objects for tasks that nest, where a worker's number is no longer unique. It grows to the
/// most that were ever out at once.
template <class T>
class Pool {
  struct GiveBack {
    Pool* pool;
    void operator()(T* item) const {
      const std::scoped_lock lock(pool->mutex_);
      pool->idle_.push_back(item);
    }
  };

 public:
  using Lease = std::unique_ptr<T, GiveBack>;

  /// An idle object as its last user left it, or else a new one. Safe from many threads.
  Lease borrow() {
    const std::scoped_lock lock(mutex_);
    if (idle_.empty()) {
      idle_.reserve(all_.size() + 1);  // Giving back must not throw.
      all_.push_back(std::make_unique<T>());
      return Lease(all_.back().get(), {this});
    }
    Lease lease(idle_.back(), {this});
    idle_.pop_back();
    return lease;
  }

  /// Every object, for use while none is lent.
  const std::vector<std::unique_ptr<T>>& all() const { return all_; }

 private:
  std::vector<std::unique_ptr<T>> all_;
  std::vector<T*> idle_;
  std::mutex mutex_;
};

}  // namespace carom::parallel
