#pragma once

#include <algorithm>
#include <mutex>
#include <optional>
#include <utility>

namespace carom::parallel {

/// The lowest of the values that threads offer, so that a report does not depend on which came first.
template <class T>
class Lowest {
 public:
  void offer(const T& value) {
    const std::scoped_lock lock(mutex_);
    lowest_ = std::min(value, lowest_.value_or(value));
  }

  std::optional<T> take() { return std::exchange(lowest_, std::nullopt); }

 private:
  std::optional<T> lowest_;
  std::mutex mutex_;
};

}  // namespace carom::parallel
