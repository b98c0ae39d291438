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

inline constexpr std::uint64_t kLastFrame = ~std::uint64_t{0};

struct ReadOptions {
  /// Keep only centers, radii and ids, and do not look at the other columns.
  bool geometry_only = false;
  /// One radius for every ball, in place of any that the file gives.
  std::optional<double> radius{};
  /// What each column holds, such as "x,y,z,radius,-", in place of what the file says. "-" passes one over.
  /// Or new names for some columns only, such as "c_z=z,density=-".
  std::string columns{};
  /// As the flag --format names it, such as "table" or "dump". By default the file's content tells.
  std::string format{};
  /// Of a trajectory, counted from 0, or kLastFrame. By default the first is read, with a note if there are
  /// more.
  std::optional<std::uint64_t> frame{};
  /// "point" or "comma": the decimal mark of a table. The other may then group thousands. By default its
  /// numbers must show which it is.
  std::string decimal{};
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
  /// Sentences that a user should see, such as which columns were passed over.
  std::vector<std::string> notes{};
};

/// Reads any of the formats, plain or gzipped. The file is read once from start to end, so it may be a pipe.
/// Throws Error, naming the file and the line or ball, for anything that is damaged, ambiguous or out of
/// range.
CAROM_API BallFile read_balls(const std::filesystem::path& path, const ReadOptions& options = {});

/// Hands over each frame in turn, or only the one that `options` names.
CAROM_API void read_frames(const std::filesystem::path& path, const std::function<void(BallFile)>& receive,
                           const ReadOptions& options = {});

/// Reads an STL file, text or binary, or one whose name ends in .obj, plain or gzipped. Throws Error, naming
/// the file, if it is broken.
CAROM_API Mesh read_mesh(const std::filesystem::path& path);

}  // namespace carom::io
