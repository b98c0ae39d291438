#pragma once

#include <filesystem>
#include <optional>

#include "carom/io/checkpoint.hpp"
#include "io/hdf5_file.hpp"

// A checkpoint in pieces, so that no one process needs to hold all of it.
namespace carom::io {

class CheckpointWriter {
 public:
  /// Nothing at `path` changes before commit().
  explicit CheckpointWriter(const std::filesystem::path& path);
  CheckpointWriter(const CheckpointWriter&) = delete;
  CheckpointWriter& operator=(const CheckpointWriter&) = delete;
  ~CheckpointWriter();

  /// Some of the balls with their external forces, and some of the contacts.
  void append(const State& piece);
  /// Takes from `state` what is the same in all pieces.
  void commit(const WorldOptions& options, const State& state, std::optional<std::uint64_t> last_step);

 private:
  std::filesystem::path path_, draft_;
  std::optional<Hdf5File> file_;
  std::uint64_t digest_ = 0;
};

/// One of several near-equal runs of the rows.
struct Share {
  std::uint64_t number = 0;
  std::uint64_t of = 1;

  std::uint64_t first(std::uint64_t rows) const { return rows / of * number + std::min(number, rows % of); }
  std::uint64_t size(std::uint64_t rows) const { return rows / of + (number < rows % of ? 1 : 0); }
};

/// With a share of the balls, and every contact that has one of them. Only the whole is checked against the
/// digest, which is returned for the caller to check shares by.
Checkpoint read_checkpoint_share(const std::filesystem::path& path, Share share, std::uint64_t& digest);

}  // namespace carom::io
