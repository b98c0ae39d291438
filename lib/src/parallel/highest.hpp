#pragma once

#include <atomic>

namespace carom::parallel {

/// The highest of the numbers that threads offer.
class Highest {
 public:
  double value() const { return highest_.load(std::memory_order_relaxed); }
  void reset(double value) { highest_ = value; }

  void offer(double number) {
    double known = value();
    while (number > known && !highest_.compare_exchange_weak(known, number, std::memory_order_relaxed)) {
    }
  }

 private:
  std::atomic<double> highest_ = 0;
};

}  // namespace carom::parallel
