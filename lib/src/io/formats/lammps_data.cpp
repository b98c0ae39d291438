// LAMMPS data files of atom_style sphere: a title, a header of counts and box bounds, then named sections.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "geometry/limits.hpp"
#include "io/formats/cell.hpp"
#include "io/formats/formats.hpp"
#include "io/formats/frame_title.hpp"
#include "io/stream/numbers.hpp"
#include "io/stream/text.hpp"
#include "io/table/ball_collector.hpp"
#include "io/table/plain_rows.hpp"

namespace carom::io {
namespace {

/// After these a row of Atoms may have three image flags, which change no contact and are not applied.
constexpr std::array kAtomColumns = {Quantity::id, Quantity::type, Quantity::diameter, Quantity::density,
                                     Quantity::x,  Quantity::y,    Quantity::z};
constexpr std::size_t kDensityColumn = 3;
/// A row of Velocities has an id and then these.
constexpr std::array kVelocityColumns = {&Balls::vx, &Balls::vy, &Balls::vz,
                                         &Balls::wx, &Balls::wy, &Balls::wz};

bool is_lammps_header(std::string_view phrase) {
  return phrase.ends_with(" atoms") || phrase.ends_with("lo xhi") || phrase.ends_with("lo yhi") ||
         phrase.ends_with("lo zhi") || phrase.ends_with(" xy xz yz");
}

class LammpsDataReader {
 public:
  LammpsDataReader(InputFile& file, const Reading& reading) : file_(file), reading_(reading) {}

  BallFile read() && {
    const FrameTitle title = FrameTitle::parse(file_.next_line().value_or(""));
    for (advance(); at_numbers(); advance()) read_header_line();
    while (!words_.empty()) read_section();
    if (result_.balls.size() != atoms_)
      file_.fail_here(
          fmt::format("the file is cut short: it states {} atoms and has no Atoms section", atoms_));
    std::tie(result_.step, result_.time) = std::pair(title.step, title.time);
    title.numbering.undo(result_.balls);
    if (cell_) {
      set_cell(*cell_, file_, result_);
      note_open_space(file_, reading_, result_);
    }
    if (!passed_over_.empty() && !reading_.geometry_only)
      result_.notes.push_back(fmt::format("{}: passed over {}", file_.name(), fmt::join(passed_over_, ", ")));
    if (may_be_cut_)
      result_.notes.push_back(file_.name() +
                              " has no line end after its last number; make sure that it is not cut short");
    return std::move(result_);
  }

 private:
  /// Moves to the next line with words on it. At the end of the file there are none.
  void advance() { advance(file_.next_line()); }

  void advance(std::optional<std::string_view> line) {
    for (words_.clear(); line; line = file_.next_line()) {
      const std::size_t mark = line->find('#');
      split(line->substr(0, mark), kBlanks, words_);
      comment_ = mark == std::string_view::npos ? std::string_view() : trim(line->substr(mark + 1));
      if (!words_.empty()) return;
    }
  }

  bool at_numbers() const { return !words_.empty() && parse_number(words_[0], decimal_mark_in(words_[0])); }

  /// The words from `first` on, in lower case.
  std::string phrase(std::size_t first = 0) const {
    return lowered(fmt::format(
        "{}", fmt::join(words_.begin() + static_cast<std::ptrdiff_t>(std::min(first, words_.size())),
                        words_.end(), " ")));
  }

  void read_header_line() {
    const auto vector = [&] { return Vec3{coordinate(0), coordinate(1), coordinate(2)}; };
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (phrase(3) == fmt::format("{}vec", "abc"[axis])) return void(cell().edges[axis] = vector());
      if (phrase(2) != fmt::format("{0}lo {0}hi", "xyz"[axis])) continue;
      if (coordinate(1) < coordinate(0)) refuse(1, "above the lower bound");
      cell().origin[axis] = coordinate(0);
      cell().edges[axis][axis] = coordinate(1) - coordinate(0);
      return;
    }
    if (phrase(1) == "atoms") {
      atoms_ = whole(0);
      if (atoms_ > kMostRows)
        file_.fail_here(fmt::format("{} atoms are more than the limit of 2^32 - 1", atoms_));
    } else if (phrase(3) == "xy xz yz") {
      std::tie(cell().edges[1].x, cell().edges[2].x, cell().edges[2].y) =
          std::tuple(coordinate(0), coordinate(1), coordinate(2));
    } else if (phrase(3) == "abc origin") {
      cell().origin = vector();
    } else if (words_.size() > 1 && parse_number(words_[1], decimal_mark_in(words_[1]))) {
      // All others are one count, such as that of the bonds.
      file_.fail_here(excerpt(phrase()) + " is no line of the header of a data file");
    }
  }

  /// LAMMPS takes these bounds for an axis that the file leaves out.
  StatedCell& cell() {
    if (!cell_) cell_ = StatedCell{{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}, {-0.5, -0.5, -0.5}};
    return *cell_;
  }

  void read_section() {
    const std::string name = phrase();
    if (name == "atoms") return read_atoms();
    if (name == "velocities") return read_velocities();
    if (name == "atom type labels") return read_type_labels();
    // Any other line with a number is a row of such a section, which begins with a type's label.
    const auto is_number = [](std::string_view word) { return parse_number(word).has_value(); };
    if (is_lammps_header(name))
      file_.fail_here(fmt::format("{} does not begin with a number", excerpt(name)));
    if (std::ranges::none_of(words_, is_number) && passed_over_.size() < kMostColumns)
      passed_over_.push_back("the section " + excerpt(fmt::format("{}", fmt::join(words_, " "))));
    for (advance(); at_numbers();) advance();
  }

  void read_type_labels() {
    for (advance(); at_numbers(); advance()) {
      if (words_.size() != 2) file_.fail_here("a row of Atom Type Labels has a type and its label");
      type_labels_[std::string(words_[1])] = whole(0);
    }
  }

  /// Visits a section that has one row for each atom, all of the same length.
  /// `read_plain` may take a line before it is cut into words.
  template <class ReadPlain, class Visit>
  void for_each_row(std::string_view section, const ReadPlain& read_plain, const Visit& visit) {
    std::size_t length = 0;
    for (std::size_t row = 0; row < atoms_; ++row) {
      const std::optional<std::string_view> line = file_.next_line();
      if (line && read_plain(*line, atoms_ - row - 1)) continue;
      advance(line);
      if (!at_numbers()) {
        file_.fail_here(fmt::format("{} is cut short: it has {} rows, and the header states {} atoms",
                                    section, row, atoms_));
      }
      if (row > 0 && words_.size() != length) {
        file_.fail_here(fmt::format("this row has {} columns, and those above have {}; is it cut short?",
                                    words_.size(), length));
      }
      length = words_.size();
      may_be_cut_ = !file_.line_has_end();
      visit(row);
    }
    advance();
    if (at_numbers())
      file_.fail_here(
          fmt::format("{} has more rows than the {} atoms that the header states", section, atoms_));
  }

  void read_atoms() {
    if (result_.balls.size() > 0) file_.fail_here("there is a second Atoms section");
    // LIGGGHTS calls the same style granular, and an accelerated one has a suffix such as /kk.
    const std::string style = lowered(comment_.substr(0, comment_.find_first_of(" \t/")));
    if (!style.empty() && style != "sphere" && style != "granular")
      file_.fail_here(fmt::format("the atom style is {}; only sphere can be read", excerpt(comment_)));
    BallCollector balls(file_, reading_);
    balls.reserve(std::min<std::size_t>(atoms_, file_.stored_bytes() / 14));
    Balls noted;
    std::vector<TableColumn> columns;
    std::optional<PlainRows> plain;
    const auto read_plain = [&](std::string_view line, std::size_t rows_left) {
      return plain && file_.line_has_end() && line.find('#') == std::string_view::npos &&
             plain->read(line, '.', rows_left);
    };
    for_each_row("Atoms", read_plain, [&](std::size_t row) {
      read_atom(balls);
      if (!reading_.geometry_only) read_notes(row, noted);
      if (plain) return;
      columns.resize(words_.size());
      for (std::size_t k = 0; k < kAtomColumns.size(); ++k) {
        if (is_wanted(kAtomColumns[k], reading_)) columns[k].quantity = kAtomColumns[k];
      }
      plain.emplace(file_, columns, kBlanks, balls);
    });
    // That is how LAMMPS writes atoms without ids.
    if (std::ranges::count(balls.ids(), Id{0}) == std::ssize(balls.ids())) balls.drop_ids();
    result_.balls = std::move(balls).finish().balls;
    noted.frozen.resize(noted.frozen.empty() ? 0 : atoms_);
    noted.clump.resize(noted.clump.empty() ? 0 : atoms_);
    std::tie(result_.balls.frozen, result_.balls.clump) = std::tie(noted.frozen, noted.clump);
  }

  /// What a row's comment says, if carom wrote it.
  void read_notes(std::size_t row, Balls& noted) const {
    Fields words = split(comment_, kBlanks);
    const std::optional<std::uint64_t> clump =
        words.size() >= 2 && words.end()[-2] == kClumpComment ? parse_whole(words.back()) : std::nullopt;
    if (clump) words.resize(words.size() - 2);
    const bool is_frozen = words == Fields{kFrozenComment};
    if (!words.empty() && !is_frozen) return;
    const auto note = [&](auto& column, auto value) {
      column.resize(std::max<std::size_t>(column.size(), row + 1));
      column[row] = value;
    };
    if (is_frozen) note(noted.frozen, std::uint8_t{1});
    if (clump) note(noted.clump, *clump);
  }

  void read_atom(BallCollector& balls) const {
    if (words_.size() != kAtomColumns.size() && words_.size() != kAtomColumns.size() + 3) {
      file_.fail_here(
          fmt::format("this row has {} columns; atom_style sphere has id, type, diameter, density, "
                      "x, y, z and perhaps three image flags",
                      words_.size()));
    }
    // atom_style full has as many columns, with a charge in this one. The first row always comes this way.
    if (!(number(kDensityColumn) > 0))
      refuse(kDensityColumn, "a positive density; is this atom_style sphere?");
    for (std::size_t k = 0; k < kAtomColumns.size(); ++k) {
      const Quantity quantity = kAtomColumns[k];
      if (!is_wanted(quantity, reading_)) continue;
      is_whole(quantity) ? balls.add_whole(quantity, quantity == Quantity::type ? type(k) : whole(k))
                         : balls.add(quantity, number(k));
    }
  }

  std::uint64_t type(std::size_t column) const {
    if (parse_number(words_[column])) return whole(column);
    const auto label = type_labels_.find(words_[column]);
    if (label == type_labels_.end()) refuse(column, "a type, or one of the Atom Type Labels above");
    return label->second;
  }

  void read_velocities() {
    Balls& balls = result_.balls;
    if (balls.size() != atoms_) file_.fail_here("Velocities must come after Atoms");
    if (!reading_.geometry_only) {
      for (const auto column : kVelocityColumns) (balls.*column).resize(atoms_);
      for (std::size_t row = 0; row < balls.id.size(); ++row) rows_by_id_.emplace_back(balls.id[row], row);
      std::ranges::sort(rows_by_id_);
      has_velocity_.assign(atoms_, false);
    }
    for_each_row(
        "Velocities", [](std::string_view, std::size_t) { return false; },
        [&](std::size_t place) {
          if (words_.size() != 1 + kVelocityColumns.size()) {
            file_.fail_here(fmt::format(
                "this row has {} columns; atom_style sphere has id, vx, vy, vz, wx, wy, wz", words_.size()));
          }
          if (!reading_.geometry_only) read_velocity(place);
        });
  }

  /// Atoms without ids have their velocities in the same order.
  std::size_t row_of(Id id, std::size_t place) const {
    if (rows_by_id_.empty() && id == 0) return place;
    const auto found = std::ranges::lower_bound(rows_by_id_, std::pair<Id, std::size_t>(id, 0));
    if (found == rows_by_id_.end() || found->first != id) refuse(0, "the id of an atom");
    return found->second;
  }

  void read_velocity(std::size_t place) {
    const Id id = whole(0);
    const std::size_t row = row_of(id, place);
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
  const Reading& reading_;
  Fields words_;
  std::string_view comment_;
  std::size_t atoms_ = 0;
  std::vector<std::pair<Id, std::size_t>> rows_by_id_;
  std::vector<bool> has_velocity_;
  std::optional<StatedCell> cell_;
  std::map<std::string, std::uint64_t, std::less<>> type_labels_;
  std::vector<std::string> passed_over_;
  bool may_be_cut_ = false;
  BallFile result_;
};

}  // namespace

bool is_lammps_data(std::string_view start) {
  const std::string text = lowered(start);
  std::string_view rest = text;
  bool has_count = false;
  for (take_line(rest); !rest.empty() && !has_count;) {
    const std::string_view line = take_line(rest);
    const Fields words = split(line.substr(0, line.find('#')), kBlanks);
    has_count = words.size() == 2 && words[1] == "atoms";
  }
  // "100 atoms" alone may be the title of a table.
  const auto has = [&](std::string_view words) { return text.find(words) != std::string::npos; };
  return has_count && (has("atom types") || has("xlo") || has("avec"));
}

Shapes read_lammps_data(InputFile& file, const Reading& reading) {
  return LammpsDataReader(file, reading).read();
}

}  // namespace carom::io
