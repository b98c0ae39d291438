#include "io/table/ball_collector.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "carom/error.hpp"
#include "geometry/limits.hpp"
#include "geometry/mass.hpp"
#include "parallel/key_sort.hpp"

namespace carom::io {
namespace {

bool is_size(Quantity quantity) { return quantity == Quantity::radius || quantity == Quantity::diameter; }

}  // namespace

bool BallCollector::wants(Quantity quantity) const {
  if (is_size(quantity)) return !options_.radius;
  return is_geometry(quantity) || quantity == Quantity::id || !options_.geometry_only;
}

void BallCollector::reserve(std::size_t balls) {
  for (auto* numbers : {&balls_.x, &balls_.y, &balls_.z, &balls_.radius}) numbers->reserve(balls);
}

void BallCollector::add(Quantity quantity, double value) {
  std::vector<double>& numbers = column(quantity);
  if (quantity == Quantity::mass || quantity == Quantity::density) {
    if (!std::isfinite(value) || value < 0)
      refuse(numbers.size(),
             fmt::format("{} is {}; it must be finite and not negative", name_of(quantity), value));
  } else if (!(is_size(quantity) ? is_length(value) : is_coordinate(value))) {
    try {
      (is_size(quantity) ? check_length : check_coordinate)(name_of(quantity), value);
    } catch (const Error& error) {
      refuse(numbers.size(), error.what());
    }
  }
  if (quantity == Quantity::density) mass_is_density_ = true;
  numbers.push_back(quantity == Quantity::diameter ? value / 2 : value);
}

void BallCollector::add_whole(Quantity quantity, std::uint64_t value) {
  if (quantity == Quantity::id) {
    const std::size_t row = balls_.id.size();
    if (row == 0 || id_lines_.back().second + (row - id_lines_.back().first) != file_.line())
      id_lines_.emplace_back(row, file_.line());
    balls_.id.push_back(value);
  } else if (quantity == Quantity::frozen) {
    balls_.frozen.push_back(value == 0 ? 0 : 1);
  } else if (value <= std::numeric_limits<std::uint32_t>::max()) {
    balls_.type.push_back(static_cast<std::uint32_t>(value));
  } else {
    refuse(balls_.type.size(), fmt::format("type is {}; it must be below 2^32", value));
  }
}

Balls BallCollector::finish(std::vector<std::string>* notes) && {
  check_ids_differ(notes);
  balls_.z.resize(balls_.x.size());
  if (options_.radius) balls_.radius.assign(balls_.x.size(), *options_.radius);
  if (mass_is_density_) {
    // As in LAMMPS, the density of a point is its mass.
    for (std::size_t row = 0; row < balls_.size(); ++row)
      if (balls_.radius[row] > 0) balls_.mass[row] = ball_mass(balls_.radius[row], balls_.mass[row]);
  }
  return std::move(balls_);
}

void BallCollector::check_ids_differ(std::vector<std::string>* notes) const {
  const std::vector<Id>& ids = balls_.id;
  if (std::ranges::adjacent_find(ids, std::greater_equal()) == ids.end()) return;
  parallel::KeySort sorter;
  const auto rows = sorter.order(ids.size(), [&](std::size_t row) { return ids[row]; }, parallel::Team(1));
  const auto twice = std::ranges::adjacent_find(rows, {}, [&](std::size_t row) { return ids[row]; });
  if (twice == rows.end()) return;
  const std::size_t row = twice[1];
  const auto [first_row, line] =
      *--std::ranges::upper_bound(id_lines_, row, {}, [](const auto& run) { return run.first; });
  const std::string problem = fmt::format("ball {}: id {} is repeated from ball {}", row, ids[row], twice[0]);
  if (notes != nullptr)
    return notes->push_back(fmt::format("{}:{}: {}", file_.name(), line + (row - first_row), problem));
  line > 0 ? file_.fail_at(line + (row - first_row), problem) : file_.fail(problem);
}

std::vector<double>& BallCollector::column(Quantity quantity) {
  static constexpr std::array kColumns = {
      &Balls::x,  &Balls::y,  &Balls::z,  &Balls::radius, &Balls::radius, &Balls::vx,  &Balls::vy,
      &Balls::vz, &Balls::wx, &Balls::wy, &Balls::wz,     &Balls::mass,   &Balls::mass};
  return balls_.*kColumns.at(static_cast<std::size_t>(quantity));
}

void BallCollector::refuse(std::size_t row, std::string_view problem) const {
  const std::string message = fmt::format("ball {}: {}", first_row_ + row, problem);
  if (file_.line() > 0) file_.fail_here(message);
  file_.fail(message);
}

std::vector<TableColumn> unnamed_columns(std::size_t count, const InputFile& file,
                                         const ReadOptions& options) {
  std::vector<std::string> names{"x", "y", "z", "radius"};
  if (!options.columns.empty()) {
    names = TableHeader::given_names(options);
    if (names.size() != count)
      file.fail(fmt::format("there are {} columns, and --columns names {}", count, names.size()));
  } else if (count < 2 || count > names.size()) {
    file.fail(fmt::format(
        "there are {} columns without names; say what they hold, as in --columns x,y,z,radius,-", count));
  } else if (count < names.size() && !options.radius) {
    file.fail(fmt::format(
        "there are only {} columns; if they are the centers, give one radius for all with --radius{}", count,
        count == 3 ? ", and for a flat scene give --columns x,y,radius" : ""));
  }
  names.resize(count);
  return TableHeader::of_names(names, file).columns_to_read(file, options);
}

}  // namespace carom::io
