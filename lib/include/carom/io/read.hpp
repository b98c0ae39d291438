#pragma once

#include <filesystem>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include "carom/balls.hpp"
#include "carom/box.hpp"
#include "carom/domain.hpp"
#include "carom/vec3.hpp"
#include "carom/wall.hpp"

namespace carom::io {

struct ReadOptions {
  /// Keep only centers and radii, 32 bytes a ball, and do not look at the other columns.
  bool geometry_only = false;
  /// One radius for every ball, in place of any that the file gives.
  std::optional<double> radius{};
};

/// The simulation box that a file states, in LAMMPS's terms. It does not say which axes are periodic.
struct FileBox {
  Vec3 low;
  Vec3 high;
  double xy = 0;  ///< The tilts of a triclinic box.
  double xz = 0;
  double yz = 0;
};

/// A file's box, with its origin and tilts, repeating along `axes`, such as "xy". Throws Error if there is no
/// box.
Domain periodic_on(std::string_view axes, const std::optional<FileBox>& box);

/// What a file holds.
struct BallFile {
  /// In the file's order. Columns that the file lacks are empty; a density has been turned into a mass.
  Balls balls{};
  std::optional<FileBox> box{};
};

/// Reads a NumPy array, a text table or a LAMMPS data file, plain or gzipped, and tells them apart by their
/// content. The file is read once from start to end, so it may be a pipe. Throws Error, naming the file and
/// the line or ball, for anything that is damaged, ambiguous or out of range.
BallFile read_balls(const std::filesystem::path& path, const ReadOptions& options = {});

/// Balls, or boxes in the file's order.
using Shapes = std::variant<BallFile, std::vector<Box>>;

/// As read_balls(), and also reads boxes from a table with the columns xmin, ymin, zmin, xmax, ymax, zmax.
Shapes read_shapes(const std::filesystem::path& path, const ReadOptions& options = {});

/// Reads an STL file, text or binary, plain or gzipped. Throws Error, naming the file, if it is broken.
Mesh read_mesh(const std::filesystem::path& path);

}  // namespace carom::io
