#pragma once

#include <filesystem>
#include <optional>

#include "carom/io/checkpoint.hpp"
#include "io/checkpoint/hdf5_file.hpp"

namespace carom::io {

/// Writes a checkpoint from the pieces of a State, as dynamics::StatePieces gives them.
class CheckpointWriter {
 public:
  /// For about so many balls in all. Nothing at `path` changes before commit().
  CheckpointWriter(const std::filesystem::path& path, std::uint64_t balls);

  /// Throws the Error that the constructor would begin with, or returns `path`.
  static std::filesystem::path check(const std::filesystem::path& path);

  void append(const State& piece);
  void commit(const World& world, const State& summary, std::optional<std::uint64_t> last_step);

 private:
  Draft draft_;
  Hdf5File file_;
  std::uint64_t digest_ = 0;
};

}  // namespace carom::io
