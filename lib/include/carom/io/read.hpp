#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "carom/balls.hpp"
#include "carom/domain.hpp"
#include "carom/export.h"
#include "carom/wall.hpp"

namespace carom::io {

struct ReadOptions {
  /// Keep only centers, radii and ids, and do not look at the other columns.
  bool geometry_only = false;
  /// One radius for every ball, in place of any that the file gives.
  std::optional<double> radius{};
  /// What each column holds, such as "x,y,z,radius,-", in place of what the file says. "-" passes one over.
  std::string columns{};
  /// As the flag --format names it, such as "table" or "dump". By default the file's content tells.
  std::string format{};
  /// Of a trajectory, counted from 0. By default the first is read, with a note if there are more. A dump's
  /// frame that is asked for by number may have a repeated id or rows past its count, as real ones do, with a
  /// note.
  std::optional<std::uint64_t> frame{};
};

/// What a file, or one frame of it, holds.
struct BallFile {
  /// In the file's order. Columns that the file lacks are empty; a density has been turned into a mass.
  Balls balls{};
  /// The cell that the file states, as a domain that repeats along every axis.
  std::optional<Domain> cell{};
  /// Open, unless the file says which axes are periodic.
  Domain domain{};
  std::optional<std::uint64_t> step{};
  std::optional<double> time{};
  /// Sentences that a user should see, such as that there are more frames.
  std::vector<std::string> notes{};
};

/// Reads any of the formats, plain or gzipped. The file is read once from start to end, so it may be a pipe.
/// Throws Error, naming the file and the line or ball, for anything that is damaged, ambiguous or out of
/// range.
CAROM_API BallFile read_balls(const std::filesystem::path& path, const ReadOptions& options = {});

/// Hands over each frame in turn, or only the one that `options` names.
CAROM_API void read_frames(const std::filesystem::path& path, const std::function<void(BallFile)>& receive,
                           const ReadOptions& options = {});

/// Reads an STL file, text or binary, plain or gzipped. Throws Error, naming the file, if it is broken.
CAROM_API Mesh read_mesh(const std::filesystem::path& path);

}  // namespace carom::io
