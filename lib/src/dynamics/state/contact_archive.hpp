#pragma once

#include <cstdint>
#include <span>

#include "dynamics/state/ball_store.hpp"

namespace carom::dynamics {

/// Contacts of one kind, as rows of numbers whose meaning it does not know. Each ball has a run of rows,
/// which ascend by `others`, and the run is a column of the BallStore, so it follows the ball to any slot.
struct ArchivedRows {
  parallel::Buffer<RowRun> BallStore::* runs;
  std::size_t width;
  /// The other ball's id, or archived_name() of a wall's spot.
  parallel::Buffer<std::uint64_t> others{};
  parallel::Buffer<double> numbers{};

  std::span<double> row(std::size_t k) { return {numbers.data() + k * width, width}; }
  std::span<const double> row(std::size_t k) const { return {numbers.data() + k * width, width}; }

  /// Keeps the rows that there were.
  void resize(std::size_t rows) {
    numbers.resize(rows * width);
    others.resize(rows);
  }
};

inline std::uint64_t archived_name(std::uint64_t wall, std::uint32_t spot) { return wall << 32 | spot; }

/// The contacts' history while there are no patches to hold it. A pair belongs to the ball with the lower id.
struct ContactArchive {
  /// A row of a wall begins with its normal, force and torque.
  static constexpr std::size_t kWallNumbers = 9;

  explicit ContactArchive(std::size_t history_width)
      : pairs{&BallStore::archived_pairs, history_width},
        walls{&BallStore::archived_walls, kWallNumbers + history_width} {}

  void clear(BallStore& balls);
  /// The same, and gives the memory back.
  void release(BallStore& balls);

  ArchivedRows pairs, walls;
};

}  // namespace carom::dynamics
