#include "carom/io/read.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <utility>

#include "carom/error.hpp"
#include "geometry/columns.hpp"
#include "geometry/limits.hpp"
#include "io/formats/formats.hpp"
#include "io/stream/fields.hpp"
#include "parallel/float_mode.hpp"

namespace carom::io {
namespace {

struct InputFormat {
  std::string_view name;
  bool (*matches)(std::string_view start);
  Shapes (*read)(InputFile& file, const ReadOptions& options);
  bool takes_columns;
  bool has_frames = false;
};

/// The first that matches reads the file, so the table, which has no signature, comes last.
constexpr std::array kInputFormats = {
    InputFormat{"npy", is_npy, read_npy, true},
    InputFormat{"checkpoint", is_hdf5, read_checkpoint_balls, false},
    InputFormat{"vtk", is_vtk, read_vtk, false},
    InputFormat{"dump", is_lammps_dump, read_lammps_dump, true, true},
    InputFormat{"data", is_lammps_data, read_lammps_data, false},
    InputFormat{"xyz", is_xyz, read_xyz, true, true},
    InputFormat{"xyzd", [](std::string_view) { return false; }, read_xyzd, false},
    InputFormat{"table", is_text, read_table, true},
};

/// Enough for any header and the comments above it.
constexpr std::size_t kSignatureBytes = std::size_t{1} << 16;

/// Files that users may well try, by how they begin, and what to do instead.
constexpr std::array<std::pair<std::string_view, std::string_view>, 4> kOtherFormats{
    {{"<?xml", "XML is not read; export the points as legacy VTK or CSV"},
     {"<VTKFile", "XML is not read; export the points as legacy VTK or CSV"},
     {R"({"file)",
      "this only lists the files of a VTK series; give one of them, or use a trajectory in .xyz"},
     {"Number of particles =", "CFG is not read; use a dump of style custom"}}};

const InputFormat& format_of(InputFile& file, std::string_view named) {
  std::string_view start = file.peek(kSignatureBytes);
  if (start.empty()) file.fail("the file is empty");
  if (start.starts_with(InputFile::kByteOrderMark)) start.remove_prefix(InputFile::kByteOrderMark.size());
  // Raw numbers have no signature, so only their name tells.
  const std::string name = lowered(file.name());
  if (named.empty() && (name.ends_with(".xyzd") || name.ends_with(".xyzd.gz"))) named = "xyzd";
  if (named.empty() && name.ends_with(".stl"))
    file.fail("this is a mesh, which a scene's [[wall]] takes, and holds no balls");
  for (const auto& [beginning, advice] : kOtherFormats) {
    if (named.empty() && start.starts_with(beginning)) file.fail(advice);
  }
  for (const InputFormat& format : kInputFormats) {
    if (named.empty() ? format.matches(start) : equals_lower(named, format.name)) return format;
  }
  if (!named.empty())
    throw Error(
        fmt::format("{} is not a format; use one of {}", excerpt(named), fmt::join(format_names(), ", ")));
  file.fail(
      "this is neither a .npy array nor UTF-8 text; save a workbook or a UTF-16 table as \"CSV UTF-8\", or "
      "give --format xyzd for raw numbers");
}

/// A file as a row of frames. Most formats have one, and read to the end.
class Frames {
 public:
  Frames(const std::filesystem::path& path, const ReadOptions& options)
      : options_(options), file_(path), format_(format_of(file_, options.format)) {
    if (options.radius) check_length("radius", *options.radius);
    if (!options.columns.empty() && !format_.takes_columns)
      file_.fail(fmt::format("the format {} fixes its columns, and takes no --columns", format_.name));
  }

  bool has_more() { return read_ == 0 || (format_.has_frames && !file_.skip_blank_lines()); }

  Shapes next() {
    const parallel::StandardFloatMode float_mode;
    ++read_;
    return format_.read(file_, options_);
  }

  void skip_to(std::uint64_t frame) {
    while (read_ < frame && has_more()) next();
    if (!has_more())
      file_.fail(fmt::format("there is no frame {}: the last is {}, counting from 0", frame, read_ - 1));
  }

 private:
  const ReadOptions& options_;
  InputFile file_;
  const InputFormat& format_;
  std::uint64_t read_ = 0;
};

BallFile balls_of(Shapes shapes, const std::filesystem::path& path) {
  if (!std::holds_alternative<BallFile>(shapes))
    throw Error(path.string() + ": the table holds boxes, and balls are needed here");
  return std::get<BallFile>(std::move(shapes));
}

}  // namespace

std::vector<std::string> format_names() {
  std::vector<std::string> names(kInputFormats.size());
  std::ranges::transform(kInputFormats, names.begin(), &InputFormat::name);
  return names;
}

Shapes read_shapes(const std::filesystem::path& path, const ReadOptions& options) {
  Frames frames(path, options);
  frames.skip_to(options.frame.value_or(0));
  Shapes shapes = frames.next();
  if (!options.frame && frames.has_more()) {
    std::get<BallFile>(shapes).notes.push_back(
        path.string() + " has more than one frame, and the first was read; choose another with --frame");
  }
  return shapes;
}

FileShare read_share(const std::filesystem::path& path, const ReadOptions& options, parallel::Share share) {
  if (share.of == 1) return {read_shapes(path, options)};
  if (std::error_code missing; std::filesystem::is_other(path, missing))
    throw Error(path.string() + ": each rank reads the file, so it cannot be a pipe");
  if (InputFile file(path); format_of(file, options.format).name == "npy" && options.frame.value_or(0) == 0) {
    const parallel::StandardFloatMode float_mode;
    return read_npy_share(file, options, share);
  }
  FileShare part{read_shapes(path, options)};
  if (auto* file = std::get_if<BallFile>(&part.shapes)) {
    part.first_row = share.first(file->balls.size());
    file->balls = share_of(file->balls, share);
  }
  return part;
}

BallFile read_balls(const std::filesystem::path& path, const ReadOptions& options) {
  return balls_of(read_shapes(path, options), path);
}

void read_frames(const std::filesystem::path& path, const std::function<void(BallFile)>& receive,
                 const ReadOptions& options) {
  if (options.frame) return receive(read_balls(path, options));
  for (Frames frames(path, options); frames.has_more();) receive(balls_of(frames.next(), path));
}

}  // namespace carom::io
