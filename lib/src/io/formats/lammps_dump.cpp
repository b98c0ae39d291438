// Text dumps of LAMMPS and LIGGGHTS. A frame is a row of items, of which ATOMS is the last.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "geometry/limits.hpp"
#include "geometry/vec3_math.hpp"
#include "io/formats/cell.hpp"
#include "io/formats/formats.hpp"
#include "io/stream/fields.hpp"
#include "io/table/table_reader.hpp"

namespace carom::io {
namespace {

constexpr std::string_view kItem = "item:";

class DumpFrameReader {
 public:
  DumpFrameReader(InputFile& file, const ReadOptions& options) : file_(file), options_(options) {}

  BallFile read() && {
    for (std::string item = next_item(); !item.starts_with("atoms"); item = next_item()) read_item(item);
    if (!count_) file_.fail_here("ATOMS must come after NUMBER OF ATOMS");
    const Fields words = split(line_, kBlanks);
    const Fields labels(words.begin() + 2, words.end());
    const std::vector<std::string> names =
        options_.columns.empty() ? usual_names(labels) : TableHeader::given_names(options_);
    note_scaled_axes(labels, names);
    const TableHeader header = TableHeader::of_names(names, file_);
    frame_.balls =
        read_counted_rows(file_, options_, header, *count_, options_.frame ? &frame_.notes : nullptr);
    file_.require_line_end();
    if (!file_.skip_blank_lines() && !is_lammps_dump(file_.peek(64))) report_more_rows();
    if (!header.has(Quantity::z))
      frame_.notes.push_back(file_.name() + " has no column z, so it was read as flat");
    if (std::ranges::count(scaled_, true) > 0) unscale(header.has(Quantity::z));
    if (cell_) set_cell(*cell_, file_, frame_);
    return std::move(frame_);
  }

 private:
  void advance() {
    file_.skip_blank_lines();
    const auto line = file_.next_line();
    if (!line) file_.fail_here("the file is cut short: it ends before ITEM: ATOMS");
    line_ = trim(*line);
  }

  void report_more_rows() {
    const std::string problem =
        fmt::format("there are more rows than the {} atoms that the frame states", *count_);
    if (!options_.frame)
      file_.fail_at(file_.line() + 1, problem + "; to read just those, name it with --frame");
    frame_.notes.push_back(
        fmt::format("{}:{}: {}, and they were not read", file_.name(), file_.line() + 1, problem));
  }

  /// In lower case, without its mark, and with single spaces.
  std::string next_item() {
    advance();
    const Fields words = split(line_, kBlanks);
    if (words.size() < 2 || !equals_lower(words[0], kItem))
      file_.fail_here(fmt::format("expected a line that begins with ITEM:, and found {}", excerpt(line_)));
    return lowered(fmt::format("{}", fmt::join(words.begin() + 1, words.end(), " ")));
  }

  void read_item(const std::string& item) {
    if (item.starts_with("box bounds")) return read_box(split(item, kBlanks));
    if (item.starts_with("number of") && item != "number of atoms")
      file_.fail_here("this dump lists other entries than atoms, so it holds no balls");
    advance();
    if (item == "timestep") frame_.step = whole();
    if (item == "number of atoms") count_ = whole();
    if (item == "time") frame_.time = numbers(1)[0];
  }

  void read_box(const Fields& words) {
    const auto has = [&](std::string_view word) { return std::ranges::count(words, word) > 0; };
    std::array<std::vector<double>, 3> rows;
    for (std::vector<double>& row : rows) {
      advance();
      row = numbers(has("abc") ? 4 : has("xy") ? 3 : 2);
    }
    cell_ = has("abc") ? general_cell(rows) : bounded_cell(rows);
    for (std::size_t axis = 0; axis < 3 && words.size() >= 5; ++axis)
      cell_->periodic[axis] = words[words.size() - 3 + axis] == "pp";
  }

  static Cell general_cell(const std::array<std::vector<double>, 3>& rows) {
    Cell cell;
    for (std::size_t k = 0; k < 3; ++k) {
      cell.edges[k] = {rows[k][0], rows[k][1], rows[k][2]};
      cell.origin[k] = rows[k][3];
    }
    return cell;
  }

  /// The bounds are those of the box around a tilted cell.
  static Cell bounded_cell(std::array<std::vector<double>, 3> rows) {
    for (std::vector<double>& row : rows) row.resize(3);
    const auto [xy, xz, yz] = std::tuple(rows[0][2], rows[1][2], rows[2][2]);
    const Box overhang = tilt_overhang(xy, xz, yz);
    const Vec3 low = Vec3{rows[0][0], rows[1][0], rows[2][0]} - overhang.min;
    const Vec3 size = Vec3{rows[0][1], rows[1][1], rows[2][1]} - overhang.max - low;
    return {{{{size.x, 0, 0}, {xy, size.y, 0}, {xz, yz, size.z}}}, low};
  }

  /// Picks one of each axis's four spellings, and hides the user's own columns, since v_x is no velocity.
  static std::vector<std::string> usual_names(const Fields& given) {
    std::vector<std::string> names;
    for (const std::string_view name : given)
      names.push_back(name == "i_frozen" ? "frozen" : name.find('_') <= 2 ? "-" : lowered(name));
    for (std::size_t axis = 0; axis < 3; ++axis) {
      bool is_found = false;
      for (const std::string_view form : {"", "u", "s", "su"}) {
        const auto name = std::ranges::find(names, fmt::format("{}{}", "xyz"[axis], form));
        if (name == names.end()) continue;
        *name = std::exchange(is_found, true) ? '-' : "xyz"[axis];
      }
    }
    return names;
  }

  /// The file's `labels` say which columns are fractions of the box, whoever chose their `names`.
  void note_scaled_axes(const Fields& labels, const std::vector<std::string>& names) {
    for (std::size_t column = 0; column < std::min(labels.size(), names.size()); ++column) {
      const std::string label = lowered(labels[column]);
      const std::size_t axis = std::string_view("xyz").find(label.front());
      if (axis == std::string_view::npos || (label.substr(1) != "s" && label.substr(1) != "su")) continue;
      if (names[column] == "-") continue;
      if (quantity_named(names[column]) != quantity_named(label.substr(0, 1)))
        file_.fail_here(fmt::format("column {} is a fraction of the box, and can only be read as {}", label,
                                    label.front()));
      scaled_[axis] = true;
    }
  }

  void unscale(bool has_z) {
    if (!cell_) file_.fail_here("the coordinates are scaled, and the frame has no BOX BOUNDS");
    const auto& [a, b, c] = cell_->edges;
    const bool is_tilted = Vec3{a.y, a.z, b.x} != Vec3{} || Vec3{b.z, c.x, c.y} != Vec3{};
    if (is_tilted && !(scaled_[0] && scaled_[1] && scaled_[2] == has_z))
      file_.fail_here("in a tilted box, all coordinates or none must be scaled");
    Balls& balls = frame_.balls;
    for (std::size_t row = 0; row < balls.size(); ++row) {
      const Vec3 center =
          cell_->origin + balls.x[row] * a + balls.y[row] * b + (scaled_[2] ? balls.z[row] : 0) * c;
      if (scaled_[0]) balls.x[row] = center.x;
      if (scaled_[1]) balls.y[row] = center.y;
      if (scaled_[2]) balls.z[row] = center.z;
    }
  }

  std::uint64_t whole() const {
    const auto value = parse_whole(line_.substr(0, line_.find_first_of(" \t")));
    if (!value) file_.fail_here(excerpt(line_) + " is not a whole number from 0 up");
    return *value;
  }

  std::vector<double> numbers(std::size_t count) const {
    const std::optional<std::vector<double>> values = parse_coordinates(line_);
    if (!values || values->size() != count)
      file_.fail_here(fmt::format("expected {} finite numbers, and found {}", count, excerpt(line_)));
    return *values;
  }

  InputFile& file_;
  const ReadOptions& options_;
  std::string_view line_;
  std::optional<std::uint64_t> count_;
  std::optional<Cell> cell_;
  std::array<bool, 3> scaled_{};
  BallFile frame_;
};

}  // namespace

bool is_lammps_dump(std::string_view start) {
  start.remove_prefix(std::min(start.find_first_not_of(" \t\r\n"), start.size()));
  return equals_lower(start.substr(0, kItem.size()), kItem);
}

Shapes read_lammps_dump(InputFile& file, const ReadOptions& options) {
  return DumpFrameReader(file, options).read();
}

}  // namespace carom::io
