// The points of a legacy VTK file, and their attributes. Cells are passed over without a look.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "geometry/limits.hpp"
#include "io/formats/formats.hpp"
#include "io/formats/vtk_arrays.hpp"
#include "io/table/ball_collector.hpp"

namespace carom::io {
namespace {

class VtkReader {
 public:
  VtkReader(InputFile& file, const ReadOptions& options)
      : file_(file), options_(options), words_(file), balls_(file, options) {}

  BallFile read() && {
    read_header();
    while (const auto word = words_.next()) read_section(lowered(*word));
    if (!has_points_) words_.fail("the file has no POINTS");
    if (!options_.radius && !read_.contains(Quantity::radius) && !read_.contains(Quantity::diameter) &&
        points_ > 0)
      file_.fail("the points have no array named radius or diameter; give one radius for all with --radius");
    return {.balls = std::move(balls_).finish(), .time = time_};
  }

 private:
  void read_header() {
    for (int word = 0; word < 4; ++word) words_.require("its version");
    has_offsets_ = parse_number(words_.require("its version")) >= 5;
    words_.skip_line();
    words_.skip_line();  // The title.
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
    read_ = {Quantity::x, Quantity::y, Quantity::z};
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

  /// It ends with an empty line.
  void skip_metadata() {
    words_.skip_line();
    while (words_.line_has_more()) words_.skip_line();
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

  /// Of two arrays that give the same thing, the first is read.
  std::optional<Quantity> quantity_to_read(std::string name, std::uint64_t width, std::uint64_t component) {
    for (std::size_t at = name.find("%20"); at != std::string::npos; at = name.find("%20", at))
      name.erase(at, 3);
    const std::optional<Quantity> quantity = quantity_named(width == 1 ? name : name + "xyz"[component]);
    if (!quantity || is_corner(*quantity) || !balls_.wants(*quantity) || read_.contains(*quantity))
      return std::nullopt;
    for (const auto& [one, other] :
         {std::pair(Quantity::radius, Quantity::diameter), std::pair(Quantity::mass, Quantity::density)}) {
      if ((quantity == one && read_.contains(other)) || (quantity == other && read_.contains(one)))
        return std::nullopt;
    }
    return *read_.insert(*quantity).first;
  }

  void read_array(const std::string& name, std::string_view type, std::uint64_t width, std::uint64_t tuples) {
    const bool is_text = type.ends_with("string");
    VtkArray array(file_, type, is_binary_);
    if (!of_points_ && !is_text && width == 1 && tuples == 1 && equals_lower(name, "time")) {
      time_ = array.number();
      return;
    }
    if (!of_points_ || is_text || (width != 1 && width != 3)) return array.skip(width * tuples);
    if (tuples != points_)
      words_.fail(fmt::format("the array {} has {} values for {} points", excerpt(name), tuples, points_));
    std::array<std::optional<Quantity>, 3> quantities;
    for (std::size_t k = 0; k < width; ++k) quantities[k] = quantity_to_read(name, width, k);
    if (quantities == decltype(quantities){}) return array.skip(width * tuples);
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
    VtkArray(file_, type, is_binary_).skip(values);
  }

  InputFile& file_;
  const ReadOptions& options_;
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
  std::set<Quantity> read_;
  std::optional<double> time_;
};

}  // namespace

bool is_vtk(std::string_view start) { return lowered(start.substr(0, 16)).starts_with("# vtk datafile"); }

Shapes read_vtk(InputFile& file, const ReadOptions& options) { return VtkReader(file, options).read(); }

}  // namespace carom::io
