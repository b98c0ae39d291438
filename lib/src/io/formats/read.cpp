#include "carom/io/read.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <utility>

#include "carom/error.hpp"
#include "geometry/columns.hpp"
#include "geometry/limits.hpp"
#include "io/checkpoint/checkpoint_reader.hpp"
#include "io/formats/formats.hpp"
#include "io/stream/text.hpp"
#include "parallel/float_mode.hpp"

namespace carom::io {
namespace {

/// What a format can be told about its columns.
enum class Columns : unsigned char { fixed, renamed, listed };

struct InputFormat {
  std::string_view name;
  bool (*matches)(std::string_view start);
  Shapes (*read)(InputFile& file, const Reading& reading);
  Columns columns;
  bool has_frames = false;
};

/// The first that matches reads the file, so the table, which has no signature, comes last.
constexpr std::array kInputFormats = {
    InputFormat{"npy", is_npy, read_npy, Columns::listed},
    InputFormat{"checkpoint", is_hdf5, read_checkpoint_balls, Columns::fixed},
    InputFormat{"vtk", is_vtk, read_vtk, Columns::renamed},
    InputFormat{"dump", is_lammps_dump, read_lammps_dump, Columns::listed, true},
    InputFormat{"data", is_lammps_data, read_lammps_data, Columns::fixed},
    InputFormat{"xyz", is_xyz, read_xyz, Columns::listed, true},
    InputFormat{"xyzd", [](std::string_view) { return false; }, read_xyzd, Columns::fixed},
    InputFormat{"table", is_text, read_table, Columns::listed},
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

/// Raw numbers have no signature, so only their name tells. Empty if the content must.
std::string format_named(const std::filesystem::path& path, const Reading& reading) {
  const std::string name = lowered(path.string());
  return reading.format.empty() && (name.ends_with(".xyzd") || name.ends_with(".xyzd.gz"))
             ? "xyzd"
             : lowered(reading.format);
}

/// Nor can their content tell whether they are gzipped.
InputFile open_balls(const std::filesystem::path& path, const Reading& reading) {
  const bool is_raw = format_named(path, reading) == "xyzd" && !lowered(path.string()).ends_with(".gz");
  return InputFile(path, is_raw ? InputFile::Gzip::never : InputFile::Gzip::possible);
}

const InputFormat& format_of(InputFile& file, const Reading& reading) {
  std::string_view start = file.peek(kSignatureBytes);
  if (start.empty()) file.fail("the file is empty");
  if (start.starts_with(InputFile::kByteOrderMark)) start.remove_prefix(InputFile::kByteOrderMark.size());
  const std::string named = format_named(file.name(), reading);
  const std::string name = lowered(file.name());
  if (named.empty() && (name.ends_with(".stl") || name.ends_with(".obj")))
    file.fail("this is a mesh, which a scene's [[wall]] takes, and holds no balls");
  for (const auto& [beginning, advice] : kOtherFormats) {
    if (named.empty() && start.starts_with(beginning)) file.fail(advice);
  }
  for (const InputFormat& format : kInputFormats) {
    if (named.empty() ? format.matches(start) : named == format.name) return format;
  }
  if (!named.empty())
    throw Error(
        fmt::format("{} is not a format; use one of {}", excerpt(named), fmt::join(format_names(), ", ")));
  file.fail(fmt::format(
      "this is neither a .npy array nor UTF-8 text; save a workbook or UTF-16 text as \"CSV UTF-8\" "
      "or UTF-8, or give {} for raw numbers",
      reading.option("format", "xyzd")));
}

/// A file as a row of frames. Most formats have one, and read to the end.
class Frames {
 public:
  Frames(const std::filesystem::path& path, const Reading& reading)
      : reading_(reading), file_(open_balls(path, reading)), format_(format_of(file_, reading)) {
    if (reading.radius) check_length("radius", *reading.radius);
    if (!reading.columns.empty() && format_.columns == Columns::fixed)
      file_.fail(fmt::format("the format {} fixes its columns, and takes no {}", format_.name,
                             reading.option("columns")));
    if (!ColumnChoice(reading).listed().empty() && format_.columns == Columns::renamed)
      file_.fail(fmt::format("the format {} has arrays in no fixed order; name them as in {}", format_.name,
                             reading.option("columns", "size=radius")));
  }

  bool has_more() { return read_ == 0 || (format_.has_frames && !file_.skip_blank_lines()); }

  Shapes next() {
    const parallel::StandardFloatMode float_mode;
    ++read_;
    return format_.read(file_, reading_);
  }

  Shapes at(std::uint64_t frame) {
    while (true) {
      Shapes shapes = next();
      if (read_ > frame || (frame == kLastFrame && !has_more())) return shapes;
      if (!has_more())
        file_.fail(fmt::format("there is no frame {}: the last is {}, counting from 0", frame, read_ - 1));
    }
  }

 private:
  const Reading& reading_;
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

Shapes read_shapes(const std::filesystem::path& path, const Reading& reading) {
  Frames frames(path, reading);
  Shapes shapes = frames.at(reading.frame.value_or(0));
  if (reading.frame || !frames.has_more()) return shapes;
  const std::string choice = reading.option("frame", "0") + " or " + reading.option("frame", "last");
  // A look at the wrong frame costs a moment, and a run from it may cost a week.
  if (reading.caller == Reading::Caller::scene)
    throw Error(fmt::format("{} has more than one frame; say which to start from, as with {}", path.string(),
                            choice));
  std::get<BallFile>(shapes).notes.push_back(fmt::format(
      "{} has more than one frame, and the first was read; choose one, as with {}", path.string(), choice));
  return shapes;
}

FileShare read_share(const std::filesystem::path& path, const Reading& reading, parallel::Share share) {
  if (share.of == 1) return {read_shapes(path, reading)};
  if (std::error_code missing; std::filesystem::is_other(path, missing))
    throw Error(path.string() + ": each rank reads the file, so it cannot be a pipe");
  if (InputFile file = open_balls(path, reading);
      format_of(file, reading).name == "npy" && reading.frame.value_or(0) == 0) {
    const parallel::StandardFloatMode float_mode;
    return read_npy_share(file, reading, share);
  }
  FileShare part{read_shapes(path, reading)};
  if (auto* file = std::get_if<BallFile>(&part.shapes)) {
    part.first_row = share.first(file->balls.size());
    file->balls = share_of(file->balls, share);
  }
  return part;
}

BallFile read_ball_file(const std::filesystem::path& path, const Reading& reading) {
  return balls_of(read_shapes(path, reading), path);
}

void read_each_frame(const std::filesystem::path& path, const std::function<void(BallFile)>& receive,
                     const Reading& reading) {
  if (reading.frame) return receive(read_ball_file(path, reading));
  for (Frames frames(path, reading); frames.has_more();) receive(balls_of(frames.next(), path));
}

BallFile read_balls(const std::filesystem::path& path, const ReadOptions& options) {
  return read_ball_file(path, {options});
}

void read_frames(const std::filesystem::path& path, const std::function<void(BallFile)>& receive,
                 const ReadOptions& options) {
  read_each_frame(path, receive, {options});
}

}  // namespace carom::io
