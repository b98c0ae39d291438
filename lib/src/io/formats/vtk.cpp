// The points of a legacy VTK file, and their attributes. Cells are passed over without a look.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "geometry/limits.hpp"
#include "io/formats/formats.hpp"
#include "io/formats/frame_title.hpp"
#include "io/formats/vtk_arrays.hpp"
#include "io/stream/numbers.hpp"
#include "io/table/ball_collector.hpp"
#include "io/table/units.hpp"

namespace carom::io {
namespace {

class VtkReader {
 public:
  VtkReader(InputFile& file, const Reading& reading)
      : file_(file), reading_(reading), words_(file), balls_(file, reading) {}

  BallFile read() && {
    read_header();
    while (const auto word = words_.next()) read_section(lowered(*word));
    if (!has_points_) words_.fail("the file has no POINTS");
    ColumnChoice(reading_).check_found(columns_, file_);
    if (!reading_.radius && !has(Quantity::radius) && !has(Quantity::diameter) && points_ > 0)
      file_.fail(
          fmt::format("the points have no array named radius or diameter; name one with {}, or give one "
                      "radius for all with {}",
                      reading_.option("columns", "ARRAY=radius"), reading_.option("radius")));
    if (const std::string conflict = conflict_of_units(columns_); !conflict.empty())
      file_.fail(conflict + "; convert the numbers, since carom does not");
    BallFile frame = std::move(balls_).finish(columns_);
    std::tie(frame.step, frame.time) = std::pair(title_.step, time_ ? time_ : title_.time);
    return frame;
  }

 private:
  void read_header() {
    for (int word = 0; word < 4; ++word) words_.require("its version");
    has_offsets_ = parse_number(words_.require("its version")) >= 5;
    words_.skip_line();
    std::string_view title = file_.peek(256);
    title_ = FrameTitle::parse(take_line(title));
    words_.skip_line();
    const std::string encoding = lowered(words_.require("ASCII or BINARY"));
    if (encoding != "ascii" && encoding != "binary")
      words_.fail("expected ASCII or BINARY, and found " + excerpt(encoding));
    is_binary_ = encoding == "binary";
  }

  void read_section(const std::string& keyword) {
    static const std::map<std::string_view, std::uint64_t> kWidths{
        {"vectors", 3},    {"normals", 3},      {"tensors", 9},   {"tensors6", 6},
        {"global_ids", 1}, {"pedigree_ids", 1}, {"edge_flags", 1}};
    static const std::set<std::string_view> kCellLists{"vertices", "lines", "polygons", "triangle_strips",
                                                       "cells"};
    if (keyword == "dataset" || keyword == "dimensions") return words_.skip_line();
    if (keyword == "metadata") return skip_metadata();
    if (keyword == "points") return read_points();
    if (keyword == "point_data" || keyword == "cell_data") return begin_attributes(keyword == "point_data");
    if (keyword == "field") return read_field();
    if (keyword == "scalars") return read_scalars();
    if (keyword == "cell_types") return skip_array("int", count());
    if (kCellLists.contains(keyword)) return skip_cells();
    const std::string name(words_.require("a name"));
    if (keyword == "color_scalars" || keyword == "lookup_table")
      return skip_array("unsigned_char", count() * (keyword == "lookup_table" ? 4 : tuples_));
    if (keyword != "texture_coordinates" && !kWidths.contains(keyword))
      words_.fail(fmt::format(
          "{} begins no section that a VTK file of points has; is an array longer than its count says?",
          excerpt(keyword)));
    const std::uint64_t width = kWidths.contains(keyword) ? kWidths.at(keyword) : count();
    read_array(name, words_.require("a type"), width, tuples_);
  }

  std::uint64_t count() {
    const std::string_view word = words_.require("a count");
    const auto value = parse_whole(word);
    if (!value) words_.fail(excerpt(word) + " is not a count");
    if (*value > kMostRows) words_.fail(fmt::format("{} is more than the limit of 2^32 - 1", *value));
    return *value;
  }

  void read_points() {
    if (std::exchange(has_points_, true)) words_.fail("there is a second POINTS section");
    points_ = count();
    VtkArray array(file_, words_.require("a type"), is_binary_);
    for (std::uint64_t k = 0; k < 3 * points_; ++k) balls_.add(static_cast<Quantity>(k % 3), array.number());
    latest_width_ = 3;
  }

  void begin_attributes(bool of_points) {
    tuples_ = count();
    of_points_ = of_points;
    if (of_points && (!has_points_ || tuples_ != points_))
      words_.fail(fmt::format("POINT_DATA states {} points, and POINTS has {}", tuples_, points_));
  }

  void skip_cells() {
    const std::uint64_t cells = count();
    const std::uint64_t size = count();
    if (!has_offsets_) return skip_array("int", size);
    for (const std::uint64_t length : {cells, size}) {
      words_.require("OFFSETS and CONNECTIVITY");
      skip_array(words_.require("a type"), length);
    }
  }

  /// It ends with an empty line, but a component without a name has one too.
  void skip_metadata() {
    for (words_.skip_line(); words_.line_has_more();) {
      const bool names_components = equals_lower(words_.require("the end of METADATA"), "component_names");
      words_.skip_line();
      for (std::uint64_t k = 0; names_components && k < latest_width_ && !file_.peek(1).empty(); ++k)
        words_.skip_line();
    }
  }

  void read_scalars() {
    const std::string name(words_.require("a name"));
    const std::string type(words_.require("a type"));
    const std::uint64_t width = words_.line_has_more() ? count() : 1;
    if (!equals_lower(words_.require("LOOKUP_TABLE"), "lookup_table"))
      words_.fail("SCALARS must be followed by LOOKUP_TABLE");
    words_.require("the table's name");
    read_array(name, type, width, tuples_);
  }

  void read_field() {
    words_.require("the field's name");
    for (std::uint64_t left = count(); left > 0; --left) {
      std::string name(words_.require("an array"));
      if (name == "METADATA") {
        skip_metadata();
        name = words_.require("an array");
      }
      if (name == "NULL_ARRAY") continue;
      const std::uint64_t width = count();
      const std::uint64_t tuples = count();
      read_array(name, words_.require("a type"), width, tuples);
    }
  }

  bool has(Quantity quantity) const {
    return std::ranges::count(columns_, quantity, &TableColumn::quantity) > 0;
  }

  /// Lists an array of the points among the columns, and returns what to read from each of its components.
  std::array<std::optional<Quantity>, 3> take_columns(std::string name, std::uint64_t width, bool is_text) {
    for (std::size_t at = name.find("%20"); at != std::string::npos; at = name.find("%20", at))
      name.replace(at, 3, " ");
    if (columns_.size() > kMostColumns)
      words_.fail(fmt::format("there are more arrays than the limit of {}", kMostColumns));
    std::vector<TableColumn> columns;
    const std::size_t unit = std::min(name.find_first_of("(["), name.size());
    for (std::size_t k = 0; k < (width == 3 ? 3 : 1); ++k) {
      const std::string heading =
          width == 3 ? fmt::format("{}.{}{}", name.substr(0, unit), "xyz"[k], name.substr(unit)) : name;
      columns.push_back({heading, quantity_named(heading)});
    }
    ColumnChoice(reading_).rename(columns);
    std::array<std::optional<Quantity>, 3> quantities;
    for (std::size_t k = 0; k < columns.size(); ++k) {
      TableColumn& column = columns[k];
      // POINTS gives the centers.
      if (column.quantity && (is_text || (width != 1 && width != 3) || is_corner(*column.quantity) ||
                              column.quantity <= Quantity::z))
        column.pass_over(TableColumn::Unread::foreign);
      if (column.quantity && !is_wanted(*column.quantity, reading_))
        column.pass_over(TableColumn::Unread::spare);
      if (column.quantity && has(*column.quantity))
        words_.fail(fmt::format("the array {} gives {}, as an earlier one does; pass one over, as with {}",
                                excerpt(name), name_of(*column.quantity),
                                reading_.option("columns", name + "=-")));
      quantities[k] = column.quantity;
      columns_.push_back(column);
    }
    return quantities;
  }

  void read_array(const std::string& name, std::string_view type, std::uint64_t width, std::uint64_t tuples) {
    const bool is_text = type.ends_with("string");
    VtkArray array(file_, type, is_binary_);
    latest_width_ = width;
    if (!of_points_ && !is_text && width == 1 && tuples == 1 && equals_lower(name, "time")) {
      time_ = array.number();
      return;
    }
    if (!of_points_ && columns_.size() < kMostColumns && quantity_named(width == 3 ? name + "x" : name))
      columns_.push_back({name + " of the cells", {}, TableColumn::Unread::foreign});
    if (!of_points_) return array.skip(width * tuples);
    if (tuples != points_)
      words_.fail(fmt::format("the array {} has {} values for {} points", excerpt(name), tuples, points_));
    const std::array<std::optional<Quantity>, 3> quantities = take_columns(name, width, is_text);
    if (std::ranges::count(quantities, std::optional<Quantity>()) == 3) return array.skip(width * tuples);
    for (std::uint64_t k = 0; k < width * tuples; ++k) {
      const std::optional<Quantity> quantity = quantities[k % width];
      if (!quantity) {
        array.skip(1);
      } else {
        is_whole(*quantity) ? balls_.add_whole(*quantity, array.whole())
                            : balls_.add(*quantity, array.number());
      }
    }
  }

  void skip_array(std::string_view type, std::uint64_t values) {
    latest_width_ = 1;
    VtkArray(file_, type, is_binary_).skip(values);
  }

  InputFile& file_;
  const Reading& reading_;
  Words words_;
  BallCollector balls_;
  bool is_binary_ = false;
  /// From version 5 on, cells are two arrays.
  bool has_offsets_ = false;
  bool has_points_ = false;
  std::uint64_t points_ = 0;
  /// What the latest POINT_DATA or CELL_DATA said.
  bool of_points_ = false;
  std::uint64_t tuples_ = 0;
  /// How many components the latest array had.
  std::uint64_t latest_width_ = 1;
  std::vector<TableColumn> columns_;
  FrameTitle title_;
  std::optional<double> time_;
};

}  // namespace

bool is_vtk(std::string_view start) { return lowered(start.substr(0, 16)).starts_with("# vtk datafile"); }

Shapes read_vtk(InputFile& file, const Reading& reading) { return VtkReader(file, reading).read(); }

}  // namespace carom::io
