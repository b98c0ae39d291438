#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <vector>

#include "carom/state.hpp"
#include "dynamics/state/decomposition.hpp"
#include "numeric/exact_sum.hpp"
#include "parallel/prefetch.hpp"

namespace carom::dynamics {

/// Sums of nine products of two vectors, by rows.
struct Virial {
  std::array<ExactSum, 9> sums;

  void add(Vec3 left, Vec3 right) {
    for (std::size_t k = 0; k < sums.size(); ++k) sums[k].add(left[k / 3] * right[k % 3]);
  }
  void add(const Virial& other) {
    for (std::size_t k = 0; k < sums.size(); ++k) sums[k].add(other.sums[k]);
  }
  std::array<double, 9> values() const {
    std::array<double, 9> values{};
    std::ranges::transform(sums, values.begin(), &ExactSum::value);
    return values;
  }
};

/// Adds up, over some steps, what contacts do to the walls, and the virial of hard balls' impulses. Nothing
/// is rounded until it is read, so no order of threads, processes or saving can show.
class LoadTotals {
 public:
  /// A force, and then a torque.
  using WallSums = std::array<ExactSum, 6>;

  /// One worker's share.
  struct alignas(parallel::kCacheLine) Part {
    std::map<std::uint32_t, WallSums> walls;
    Virial virial;

    /// A wall gets the opposite of what it gives to a ball, at `lever` from its pivot.
    void add_reaction(std::uint32_t wall, Vec3 lever, const Load& on_ball, double share_of_step);
  };

  LoadTotals() = default;
  /// The first process takes the saved sums. Throws Error if they are not valid for these walls.
  LoadTotals(const LoadSums& saved, std::size_t walls, const Decomposition& ranks);

  /// Saved sums for other walls, each of which is one of the saved or new.
  static LoadSums for_walls(const LoadSums& saved, std::span<const std::optional<std::size_t>> saved_places);

  /// One for each worker to add its contacts to.
  std::span<Part> parts(std::size_t workers);
  void count_step() { ++steps_; }
  std::uint64_t steps() const { return steps_; }

  // These are of all processes.
  std::vector<WallLoad> mean_wall_loads(std::size_t walls, Decomposition& ranks) const;
  std::array<double, 9> mean_virial(Decomposition& ranks) const;
  LoadSums save(std::size_t walls, Decomposition& ranks) const;

 private:
  std::map<std::uint32_t, WallSums> of_walls(Decomposition& ranks) const;
  Virial virial(Decomposition& ranks) const;

  std::vector<Part> parts_;
  std::uint64_t steps_ = 0;
};

}  // namespace carom::dynamics
