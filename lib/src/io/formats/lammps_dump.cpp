// Text dumps of LAMMPS and LIGGGHTS. A frame is a row of items, of which ATOMS is the last.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "geometry/limits.hpp"
#include "geometry/vec3_math.hpp"
#include "io/formats/cell.hpp"
#include "io/formats/formats.hpp"
#include "io/formats/lammps_numbering.hpp"
#include "io/stream/numbers.hpp"
#include "io/stream/text.hpp"
#include "io/table/table_reader.hpp"

namespace carom::io {
namespace {

constexpr std::string_view kItem = "item:";

class DumpFrameReader {
 public:
  DumpFrameReader(InputFile& file, const Reading& reading) : file_(file), reading_(reading) {}

  BallFile read() && {
    for (std::string item = next_item(); !item.starts_with("atoms"); item = next_item()) read_item(item);
    if (!count_) file_.fail_here("ATOMS must come after NUMBER OF ATOMS");
    const Fields words = split(line_, kBlanks);
    const Fields labels(words.begin() + 2, words.end());
    const TableHeader header(usual_columns(labels), file_, reading_);
    note_scaled_axes(labels, header.columns_to_read());
    BallFile rows = read_counted_rows(file_, reading_, header, *count_);
    frame_.balls = std::move(rows.balls);
    frame_.notes = std::move(rows.notes);
    // LAMMPS ends every line, and a dump is often read while it grows.
    if (!file_.line_has_end())
      file_.fail_here("the last line has no line end, so the file may be cut short; if it is whole, add one");
    if (!file_.skip_blank_lines() && !is_lammps_dump(file_.peek(64)))
      file_.fail_at(file_.line() + 1,
                    fmt::format("there are more rows than the {} atoms that the frame states", *count_));
    if (std::ranges::count(scaled_, true) > 0) unscale(header.has(Quantity::z));
    if (cell_) set_cell(*cell_, file_, frame_);
    if (cell_ && !has_boundaries_) note_open_space(file_, reading_, frame_);
    return std::move(frame_);
  }

 private:
  void advance() {
    file_.skip_blank_lines();
    const auto line = file_.next_line();
    if (!line) file_.fail_here("the file is cut short: it ends before ITEM: ATOMS");
    line_ = trim(*line);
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
    const std::size_t first_flag = has("abc") ? 4 : has("xy") ? 5 : 2;
    const auto is_flag = [](std::string_view word) {
      return word == "pp" || (word.size() == 2 && word.find_first_not_of("fsm") == std::string_view::npos);
    };
    has_boundaries_ = words.size() == first_flag + 3 && std::all_of(words.end() - 3, words.end(), is_flag);
    if (!has_boundaries_ && words.size() != first_flag)
      file_.fail_here(excerpt(line_) + " does not end in three boundaries such as pp, ff or ss");
    std::array<std::vector<double>, 3> rows;
    for (std::vector<double>& row : rows) {
      advance();
      row = numbers(has("abc") ? 4 : has("xy") ? 3 : 2);
    }
    cell_ = has("abc") ? general_cell(rows) : bounded_cell(rows);
    for (std::size_t axis = 0; axis < 3 && has_boundaries_; ++axis)
      cell_->periodic[axis] = words[words.size() - 3 + axis] == "pp";
  }

  static StatedCell general_cell(const std::array<std::vector<double>, 3>& rows) {
    StatedCell cell;
    for (std::size_t k = 0; k < 3; ++k) {
      cell.edges[k] = {rows[k][0], rows[k][1], rows[k][2]};
      cell.origin[k] = rows[k][3];
    }
    return cell;
  }

  /// The bounds are those of the box around a tilted cell.
  static StatedCell bounded_cell(std::array<std::vector<double>, 3> rows) {
    for (std::vector<double>& row : rows) row.resize(3);
    const auto [xy, xz, yz] = std::tuple(rows[0][2], rows[1][2], rows[2][2]);
    const Box overhang = tilt_overhang(xy, xz, yz);
    const Vec3 low = Vec3{rows[0][0], rows[1][0], rows[2][0]} - overhang.min;
    const Vec3 size = Vec3{rows[0][1], rows[1][1], rows[2][1]} - overhang.max - low;
    return {{{{size.x, 0, 0}, {xy, size.y, 0}, {xz, yz, size.z}}}, low};
  }

  static std::vector<TableColumn> usual_columns(const Fields& labels) {
    static const Fields kForeign =
        split("fx fy fz ix iy iz tqx tqy tqz angmomx angmomy angmomz mol proc procp1 q", kBlanks);
    std::vector<TableColumn> columns = columns_named(labels);
    for (TableColumn& column : columns) {
      const std::string name = lowered(column.heading);
      // These are the user's own, and v_x is no velocity.
      if (name.find('_') <= 2) column.quantity.reset();
      if (name == "i_frozen" || name == "i_fixed") column.quantity = Quantity::frozen;
      if (name == "i_clump") column.quantity = Quantity::clump;
      if (std::ranges::count(kForeign, name) > 0) column.pass_over(TableColumn::Unread::foreign);
    }
    prefer(columns, Quantity::x, {"x", "xu", "xs", "xsu"});
    prefer(columns, Quantity::y, {"y", "yu", "ys", "ysu"});
    prefer(columns, Quantity::z, {"z", "zu", "zs", "zsu"});
    prefer(columns, Quantity::id, {kOwnIdColumn, "id"});
    prefer(columns, Quantity::type, {kOwnTypeColumn, "type"});
    return columns;
  }

  /// The first of these labels that is there gives the quantity.
  static void prefer(std::vector<TableColumn>& columns, Quantity quantity, const Fields& labels) {
    bool is_found = false;
    for (const std::string_view label : labels) {
      const auto column =
          std::ranges::find(columns, label, [](const TableColumn& c) { return lowered(c.heading); });
      if (column == columns.end()) continue;
      column->quantity = quantity;
      if (std::exchange(is_found, true)) column->pass_over(TableColumn::Unread::spare);
    }
  }

  /// The file's `labels` say which columns are fractions of the box, whoever named the `columns`.
  void note_scaled_axes(const Fields& labels, const std::vector<TableColumn>& columns) {
    for (std::size_t k = 0; k < std::min(labels.size(), columns.size()); ++k) {
      const std::string label = lowered(labels[k]);
      const std::size_t axis = std::string_view("xyz").find(label.substr(0, 1));
      if (label.empty() || axis == std::string_view::npos ||
          (label.substr(1) != "s" && label.substr(1) != "su"))
        continue;
      if (!columns[k].quantity) continue;
      if (columns[k].quantity != static_cast<Quantity>(axis))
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
  const Reading& reading_;
  std::string_view line_;
  std::optional<std::uint64_t> count_;
  std::optional<StatedCell> cell_;
  bool has_boundaries_ = false;
  std::array<bool, 3> scaled_{};
  BallFile frame_;
};

}  // namespace

bool is_lammps_dump(std::string_view start) {
  start.remove_prefix(std::min(start.find_first_not_of(" \t\r\n"), start.size()));
  return equals_lower(start.substr(0, kItem.size()), kItem);
}

Shapes read_lammps_dump(InputFile& file, const Reading& reading) {
  return DumpFrameReader(file, reading).read();
}

}  // namespace carom::io
