#pragma once

#include <filesystem>
#include <optional>

#include "carom/io/checkpoint.hpp"
#include "io/checkpoint/hdf5_file.hpp"
#include "io/stream/draft.hpp"
#include "parallel/share.hpp"

// A checkpoint in pieces, so that no one process needs to hold all of it.
namespace carom::io {

class CheckpointWriter {
 public:
  /// Nothing at `path` changes before commit().
  explicit CheckpointWriter(const std::filesystem::path& path);

  /// Some of the balls with their external forces, and some of the contacts.
  void append(const State& piece);
  /// Takes from `state` what is the same in all pieces.
  void commit(const WorldOptions& options, const State& state, std::optional<std::uint64_t> last_step);

 private:
  Draft draft_;
  Hdf5File file_;
  std::uint64_t digest_ = 0;
};

/// With a share of the balls, and the contacts that they own. Only the whole is checked against the
/// digest, which is returned for the caller to check shares by.
Checkpoint read_checkpoint_share(const std::filesystem::path& path, parallel::Share share,
                                 std::uint64_t& digest);

}  // namespace carom::io
