#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "carom/export.h"
#include "carom/world.hpp"

namespace carom::io {

/// A run that can go on: make a World of `options`, and restore `state`.
struct Checkpoint {
  /// Before any stage, and without those that change only the speed. A custom law is a stand-in that has only
  /// its name: replace it.
  WorldOptions options{};
  State state{};
  /// The step that the run was to stop at.
  std::optional<std::uint64_t> last_step{};
  /// Sentences that a user should see, such as that an older file's law had to be changed.
  std::vector<std::string> notes{};
};

/// Writes HDF5, piece by piece. The file is replaced at once, and only by a whole one that is on the disk.
/// Throws Error if it cannot be.
CAROM_API void write_checkpoint(const std::filesystem::path& path, const World& world,
                                std::optional<std::uint64_t> last_step = {});

/// Throws Error, naming the file, if it is damaged or of a later version.
CAROM_API Checkpoint read_checkpoint(const std::filesystem::path& path);

/// A world that goes on as the saved one would, and the rest of its Checkpoint.
struct Resumed {
  World world;
  std::optional<std::uint64_t> last_step{};
  std::vector<std::string> notes{};
};

/// Reads piece by piece, and so needs no room for a copy of the state. Throws as read_checkpoint() does.
/// A file cannot hold a custom law, so a run that had one must be given it again.
CAROM_API Resumed resume(const std::filesystem::path& path, int threads = 0,
                         std::shared_ptr<const CustomLaw> custom_law = {});

}  // namespace carom::io
