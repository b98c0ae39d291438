#include "carom/io/read.hpp"

#include <array>
#include <utility>

#include "carom/error.hpp"
#include "geometry/limits.hpp"
#include "io/formats.hpp"
#include "parallel/float_mode.hpp"

namespace carom::io {
namespace {

struct InputFormat {
  bool (*matches)(std::string_view start);
  Shapes (*read)(InputFile& file, const ReadOptions& options);
};

/// The first that matches reads the file, so the table, which has no signature, comes last.
constexpr std::array kInputFormats = {
    InputFormat{is_npy, read_npy},
    InputFormat{is_lammps_data, read_lammps_data},
    InputFormat{is_text, read_table},
};

/// Enough for any header and the comments above it.
constexpr std::size_t kSignatureBytes = std::size_t{1} << 16;

}  // namespace

Shapes read_shapes(const std::filesystem::path& path, const ReadOptions& options) {
  const parallel::StandardFloatMode float_mode;
  if (options.radius) check_length("radius", *options.radius);
  InputFile file(path);
  const std::string_view start = file.peek(kSignatureBytes);
  if (start.empty()) file.fail("the file is empty");
  for (const InputFormat& format : kInputFormats)
    if (format.matches(start)) return format.read(file, options);
  file.fail(
      "this is neither a .npy array nor UTF-8 text; save a workbook or a UTF-16 table as \"CSV UTF-8\"");
}

BallFile read_balls(const std::filesystem::path& path, const ReadOptions& options) {
  Shapes shapes = read_shapes(path, options);
  if (!std::holds_alternative<BallFile>(shapes))
    throw Error(path.string() + ": the table holds boxes, and balls are needed here");
  return std::get<BallFile>(std::move(shapes));
}

}  // namespace carom::io
