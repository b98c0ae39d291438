#pragma once

#include <filesystem>
#include <optional>

#include "carom/io/checkpoint.hpp"
#include "dynamics/state/state_piece.hpp"
#include "dynamics/step/snapshot.hpp"
#include "io/checkpoint/hdf5_file.hpp"

namespace carom::io {

/// The columns that a file has either for all balls or for none.
struct BallExtras {
  bool forces, torques, half_steps, clumps;

  /// Those that any process has.
  static BallExtras of(const dynamics::Snapshot& world);
  /// Gives a piece zeros for the columns that it lacks.
  void complete(dynamics::StatePiece& piece) const;
};

/// Writes a checkpoint from the pieces of a State, as dynamics::StatePieces gives them.
class CheckpointWriter {
 public:
  /// For about so many balls in all, in pieces with the columns of `empty`. Nothing at `path` changes before
  /// commit().
  CheckpointWriter(const std::filesystem::path& path, std::uint64_t balls, BallExtras extras,
                   dynamics::StatePiece empty);

  /// Throws the Error that the constructor would begin with, or returns `path`.
  static std::filesystem::path check(const std::filesystem::path& path);

  void append(dynamics::StatePiece piece);
  void commit(const World& world, const State& summary, std::uint64_t digest,
              std::optional<std::uint64_t> last_step);

 private:
  BallExtras extras_;
  Draft draft_;
  Hdf5File file_;
};

}  // namespace carom::io
