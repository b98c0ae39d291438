// LAMMPS data files of atom_style sphere: a title, a header of counts and box bounds, then named sections.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "geometry/limits.hpp"
#include "io/formats/formats.hpp"
#include "io/stream/fields.hpp"
#include "io/table/ball_collector.hpp"

namespace carom::io {
namespace {

/// After these a row of Atoms may have three image flags, which are not applied.
constexpr std::array kAtomColumns = {Quantity::id, Quantity::type, Quantity::diameter, Quantity::density,
                                     Quantity::x,  Quantity::y,    Quantity::z};
constexpr std::size_t kDensityColumn = 3;
/// A row of Velocities has an id and then these.
constexpr std::array kVelocityColumns = {&Balls::vx, &Balls::vy, &Balls::vz,
                                         &Balls::wx, &Balls::wy, &Balls::wz};

class LammpsDataReader {
 public:
  LammpsDataReader(InputFile& file, const ReadOptions& options) : file_(file), options_(options) {}

  BallFile read() && {
    file_.next_line();  // The title.
    for (advance(); at_numbers(); advance()) read_header_line();
    while (!words_.empty()) read_section();
    if (result_.balls.size() != atoms_)
      file_.fail_here(
          fmt::format("the file is cut short: it states {} atoms and has no Atoms section", atoms_));
    return std::move(result_);
  }

 private:
  /// Moves to the next line with words on it. At the end of the file there are none.
  void advance() {
    words_.clear();
    while (words_.empty()) {
      const auto line = file_.next_line();
      if (!line) return;
      if (!trim(*line).empty()) file_.require_line_end();
      const std::size_t mark = line->find('#');
      split(line->substr(0, mark), kBlanks, words_);
      comment_ = mark == std::string_view::npos ? std::string_view() : line->substr(mark + 1);
    }
  }

  /// The names of sections start with a capital letter.
  bool at_numbers() const { return !words_.empty() && !(words_[0] >= "A" && words_[0] < "["); }

  void read_header_line() {
    const std::string_view keyword = words_.back();
    if (words_.size() == 2 && keyword == "atoms") {
      atoms_ = whole(0);
      if (atoms_ > kMostRows)
        file_.fail_here(fmt::format("{} atoms are more than the limit of 2^32 - 1", atoms_));
    } else if (words_.size() == 4 && (keyword == "xhi" || keyword == "yhi" || keyword == "zhi")) {
      const auto axis = static_cast<std::size_t>(keyword[0] - 'x');
      cell().origin[axis] = coordinate(0);
      cell().period[axis] = coordinate(1) - coordinate(0);
    } else if (words_.size() == 6 && keyword == "yz") {
      cell().xy = coordinate(0);
      cell().xz = coordinate(1);
      cell().yz = coordinate(2);
    }
  }

  /// LAMMPS takes these bounds for an axis that the file leaves out.
  Domain& cell() {
    if (!result_.cell) result_.cell = Domain{.period = {1, 1, 1}, .origin = {-0.5, -0.5, -0.5}};
    return *result_.cell;
  }

  void read_section() {
    if (words_[0] == "Atoms") {
      read_atoms();
    } else if (words_[0] == "Velocities") {
      read_velocities();
    } else {
      for (advance(); at_numbers();) advance();
    }
  }

  /// Visits a section that has one row for each atom, all of the same length.
  template <class Visit>
  void for_each_row(std::string_view section, Visit visit) {
    std::size_t length = 0;
    for (std::size_t row = 0; row < atoms_; ++row) {
      advance();
      if (!at_numbers()) {
        file_.fail_here(fmt::format("{} is cut short: it has {} rows, and the header states {} atoms",
                                    section, row, atoms_));
      }
      if (row > 0 && words_.size() != length) {
        file_.fail_here(fmt::format("this row has {} columns, and those above have {}; is it cut short?",
                                    words_.size(), length));
      }
      length = words_.size();
      visit();
    }
    advance();
    if (at_numbers())
      file_.fail_here(
          fmt::format("{} has more rows than the {} atoms that the header states", section, atoms_));
  }

  void read_atoms() {
    if (result_.balls.size() > 0) file_.fail_here("there is a second Atoms section");
    // LIGGGHTS calls the same style granular.
    const Fields style = split(comment_, kBlanks);
    if (!style.empty() && style[0] != "sphere" && style[0] != "granular")
      file_.fail_here(fmt::format("the atom style is {}; only sphere can be read", excerpt(style[0])));
    BallCollector balls(file_, options_);
    for_each_row("Atoms", [&] { read_atom(balls); });
    result_.balls = std::move(balls).finish();
  }

  void read_atom(BallCollector& balls) const {
    if (words_.size() != kAtomColumns.size() && words_.size() != kAtomColumns.size() + 3) {
      file_.fail_here(
          fmt::format("this row has {} columns; atom_style sphere has id, type, diameter, density, "
                      "x, y, z and perhaps three image flags",
                      words_.size()));
    }
    // atom_style full has as many columns, with a charge in this one.
    if (!(number(kDensityColumn) > 0))
      refuse(kDensityColumn, "a positive density; is this atom_style sphere?");
    for (std::size_t k = 0; k < kAtomColumns.size(); ++k) {
      const Quantity quantity = kAtomColumns[k];
      if (!balls.wants(quantity)) continue;
      is_whole(quantity) ? balls.add_whole(quantity, whole(k)) : balls.add(quantity, number(k));
    }
  }

  void read_velocities() {
    Balls& balls = result_.balls;
    if (balls.size() != atoms_) file_.fail_here("Velocities must come after Atoms");
    if (!options_.geometry_only) {
      for (const auto column : kVelocityColumns) (balls.*column).resize(atoms_);
      for (std::size_t row = 0; row < atoms_; ++row) rows_by_id_.emplace_back(balls.id[row], row);
      std::ranges::sort(rows_by_id_);
      has_velocity_.assign(atoms_, false);
    }
    for_each_row("Velocities", [&] {
      if (words_.size() != 1 + kVelocityColumns.size()) {
        file_.fail_here(fmt::format(
            "this row has {} columns; atom_style sphere has id, vx, vy, vz, wx, wy, wz", words_.size()));
      }
      if (!options_.geometry_only) read_velocity();
    });
  }

  void read_velocity() {
    const Id id = whole(0);
    const auto found = std::ranges::lower_bound(rows_by_id_, std::pair<Id, std::size_t>(id, 0));
    if (found == rows_by_id_.end() || found->first != id) refuse(0, "the id of an atom");
    const std::size_t row = found->second;
    if (has_velocity_[row]) file_.fail_here(fmt::format("id {} is repeated", id));
    has_velocity_[row] = true;
    for (std::size_t k = 0; k < kVelocityColumns.size(); ++k)
      (result_.balls.*kVelocityColumns[k])[row] = coordinate(k + 1);
  }

  double number(std::size_t column) const {
    const auto value = parse_number(words_[column]);
    if (!value) refuse(column, "a number");
    return *value;
  }

  double coordinate(std::size_t column) const {
    const double value = number(column);
    if (!is_coordinate(value)) refuse(column, "finite and at most 1e150 in size");
    return value;
  }

  std::uint64_t whole(std::size_t column) const {
    const auto value = parse_whole(words_[column]);
    if (!value) refuse(column, "a whole number from 0 up");
    return *value;
  }

  [[noreturn]] void refuse(std::size_t column, std::string_view expected) const {
    file_.fail_here(fmt::format("column {}: {} is not {}", column + 1, excerpt(words_[column]), expected));
  }

  InputFile& file_;
  ReadOptions options_;
  Fields words_;
  std::string_view comment_;
  std::size_t atoms_ = 0;
  std::vector<std::pair<Id, std::size_t>> rows_by_id_;
  std::vector<bool> has_velocity_;
  BallFile result_;
};

}  // namespace

bool is_lammps_data(std::string_view start) {
  bool has_count = false;
  for (const std::string_view line : split(start.substr(std::min(start.find('\n'), start.size())), '\n')) {
    const Fields words = split(line.substr(0, line.find_first_of("#\r")), kBlanks);
    has_count = has_count || (words.size() == 2 && words[1] == "atoms");
  }
  // "100 atoms" alone may be the title of a table.
  const auto has = [&](std::string_view text) { return start.find(text) != std::string_view::npos; };
  return has_count && (has("atom types") || has("xlo"));
}

Shapes read_lammps_data(InputFile& file, const ReadOptions& options) {
  return LammpsDataReader(file, options).read();
}

}  // namespace carom::io
