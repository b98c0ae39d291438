#pragma once

#include <bit>
#include <cmath>
#include <cstdint>

// The fuzzers' build lowers it, or they would take a long step for a hang.
#ifndef CAROM_MOST_PARTS
#define CAROM_MOST_PARTS (1 << 20)
#endif

namespace carom::dynamics {

/// How often a step is halved to give one of its parts.
using Halvings = unsigned;

/// A length, halved so often. It is exact.
inline double halved(double length, std::uint64_t halvings) {
  return length / static_cast<double>(std::uint64_t{1} << halvings);
}

/// How far a step has come. Each part is the step halved some times, and starts at a multiple of its own
/// length. So the parts add up exactly, and keep one length for long stretches, which Verlet's energy needs.
class StepParts {
 public:
  static constexpr Halvings kMostHalvings = 40;
  static constexpr std::uint64_t kMostParts = CAROM_MOST_PARTS;

  bool has_begun() const { return count_ > 0; }
  bool is_done() const { return ticks_ == kTicks; }
  std::uint64_t count() const { return count_; }
  /// Of the step, so far.
  double share() const { return static_cast<double>(ticks_) / kTicks; }

  /// The least for the next part. Whether parts can grow is asked only after every fourth, since that costs.
  Halvings fewest_halvings() const {
    if (!has_begun()) return 0;
    const Halvings aligned = kMostHalvings - std::countr_zero(ticks_);
    return aligned + 2 <= latest_ ? latest_ - 2 : latest_;
  }

  void add(Halvings halvings) {
    ticks_ += kTicks >> halvings;
    latest_ = halvings;
    ++count_;
  }

 private:
  static constexpr std::uint64_t kTicks = std::uint64_t{1} << kMostHalvings;

  std::uint64_t ticks_ = 0;
  std::uint64_t count_ = 0;
  Halvings latest_ = 0;
};

}  // namespace carom::dynamics
