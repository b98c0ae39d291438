#include "io/table/ball_collector.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "carom/error.hpp"
#include "geometry/limits.hpp"
#include "geometry/mass.hpp"
#include "io/stream/text.hpp"
#include "parallel/key_sort.hpp"

namespace carom::io {
namespace {

constexpr std::uint64_t kLastType = std::numeric_limits<std::uint32_t>::max();

/// Whether two columns say the same, as far as a file with a few digits can.
bool agree(double a, double b) { return std::abs(a - b) <= 2e-3 * std::max(std::abs(a), std::abs(b)); }

}  // namespace

bool is_wanted(Quantity quantity, const Reading& reading) {
  if (is_size(quantity)) return !reading.radius;
  return is_geometry(quantity) || quantity == Quantity::id || !reading.geometry_only;
}

void BallCollector::reserve(std::size_t balls) {
  for (auto* numbers : {&balls_.x, &balls_.y, &balls_.z, &balls_.radius}) numbers->reserve(balls);
}

void BallCollector::add(Quantity quantity, double value) {
  std::vector<double>& numbers = column(quantity);
  const std::size_t row = numbers.size();
  if (row == kMostRows) refuse(row, "there are more balls than the limit of 2^32 - 1");
  if (quantity == Quantity::mass || quantity == Quantity::density) {
    if (!std::isfinite(value) || value < 0)
      refuse(row, fmt::format("{} is {}; it must be finite and not negative", name_of(quantity), value));
  } else if (!(is_size(quantity) ? is_length(value) : is_coordinate(value))) {
    try {
      (is_size(quantity) ? check_length : check_coordinate)(name_of(quantity), value);
    } catch (const Error& error) {
      refuse(row, error.what());
    }
  }
  numbers.push_back(quantity == Quantity::diameter ? value / 2 : value);
  if (is_size(quantity) && row < balls_.radius.size() && row < half_diameters_.size()) check_sizes_agree(row);
}

void BallCollector::add_whole(Quantity quantity, std::uint64_t value) {
  if (quantity == Quantity::id) {
    const std::size_t row = balls_.id.size();
    if (row == 0 || id_lines_.back().second + (row - id_lines_.back().first) != file_.line())
      id_lines_.emplace_back(row, file_.line());
    balls_.id.push_back(value);
  } else if (quantity == Quantity::species) {
    species_.push_back(value);
  } else if (quantity == Quantity::clump) {
    balls_.clump.push_back(value);
  } else if (quantity != Quantity::type) {
    balls_.frozen.push_back((value != 0) == (quantity == Quantity::frozen) ? 1 : 0);
  } else if (value <= kLastType) {
    balls_.type.push_back(static_cast<std::uint32_t>(value));
  } else {
    refuse(balls_.type.size(), fmt::format("type is {}; it must be below 2^32", value));
  }
}

BallFile BallCollector::finish(std::span<const TableColumn> columns) && {
  check_ids_differ();
  if (balls_.frozen.size() > balls_.x.size())
    file_.fail("two columns say which balls are frozen; pass one over with " +
               reading_.option("columns", "HEADING=-"));
  balls_.z.resize(balls_.x.size());
  if (balls_.radius.empty()) balls_.radius = std::move(half_diameters_);
  if (reading_.radius) balls_.radius.assign(balls_.x.size(), *reading_.radius);
  take_densities();
  take_momenta(columns);
  if (!species_.empty() && balls_.type.empty() && std::ranges::max(species_) <= kLastType)
    balls_.type.assign(species_.begin(), species_.end());
  std::vector<std::string> notes = notes_on(columns);
  return {.balls = std::move(balls_), .notes = std::move(notes)};
}

void BallCollector::check_sizes_agree(std::size_t row) const {
  if (agree(balls_.radius[row], half_diameters_[row])) return;
  refuse(row,
         fmt::format("its radius {} and its diameter {} disagree; pass one over, as with {}",
                     balls_.radius[row], 2 * half_diameters_[row], reading_.option("columns", "diameter=-")));
}

void BallCollector::check_ids_differ() const {
  const std::vector<Id>& ids = balls_.id;
  if (std::ranges::adjacent_find(ids, std::greater_equal()) == ids.end()) return;
  parallel::KeySort sorter;
  const auto rows = sorter.order(ids.size(), [&](std::size_t row) { return ids[row]; }, parallel::Team(1));
  const auto twice = std::ranges::adjacent_find(rows, {}, [&](std::size_t row) { return ids[row]; });
  if (twice == rows.end()) return;
  const std::size_t row = twice[1];
  const auto [first_row, line] =
      *--std::ranges::upper_bound(id_lines_, row, {}, [](const auto& run) { return run.first; });
  file_.fail_at(line > 0 ? line + (row - first_row) : 0,
                fmt::format("ball {}: id {} is repeated from ball {}", row, ids[row], twice[0]));
}

void BallCollector::take_densities() {
  const bool has_masses = !balls_.mass.empty();
  // With another radius than the file's, its two columns cannot be compared.
  if (has_masses && reading_.radius) return;
  for (std::size_t row = 0; row < densities_.size(); ++row) {
    // As in LAMMPS, the density of a point is its mass.
    const double mass =
        balls_.radius[row] > 0 ? ball_mass(balls_.radius[row], densities_[row]) : densities_[row];
    if (!has_masses) balls_.mass.push_back(mass);
    if (has_masses && !agree(mass, balls_.mass[row]))
      file_.fail(
          fmt::format("ball {}: its mass is {}, and its density gives {:.6}; pass one over, as with {}",
                      first_row_ + row, balls_.mass[row], mass, reading_.option("columns", "density=-")));
  }
}

void BallCollector::take_momenta(std::span<const TableColumn> columns) {
  constexpr std::array kVelocities{&Balls::vx, &Balls::vy, &Balls::vz};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    std::vector<double>& velocities = balls_.*kVelocities[axis];
    const bool has_velocities = !velocities.empty();
    if (momenta_[axis].empty() || (has_velocities && balls_.mass.empty())) continue;
    const auto quantity = static_cast<Quantity>(static_cast<std::size_t>(Quantity::momentum_x) + axis);
    const auto refuse_momenta = [&](std::string_view problem) {
      std::string stem = bare_name(std::ranges::find(columns, quantity, &TableColumn::quantity)->heading);
      stem.erase(stem.starts_with('m') ? stem.size() - 1 : 0, 1);
      file_.fail(fmt::format("{}, or pass the momenta over with {}", problem,
                             reading_.option("columns", stem + "=-")));
    };
    if (balls_.mass.empty() || std::ranges::min(balls_.mass) == 0)
      refuse_momenta(
          "the file has momenta, and no masses to turn them into velocities; add those, as with ASE's "
          "set_masses()");
    for (std::size_t row = 0; row < balls_.size(); ++row) {
      const double velocity = momenta_[axis][row] / balls_.mass[row];
      if (!has_velocities) velocities.push_back(velocity);
      if (!agree(velocity, velocities[row]))
        refuse_momenta(fmt::format("ball {}: its velocity and its momentum disagree; take the velocities out",
                                   first_row_ + row));
    }
  }
}

std::vector<std::string> BallCollector::notes_on(std::span<const TableColumn> columns) const {
  const bool loses_species =
      balls_.type.empty() && std::ranges::adjacent_find(species_, std::not_equal_to()) != species_.end();
  std::vector<std::string> headings;
  for (const auto& [heading, quantity, unread] : columns) {
    if (quantity ? quantity == Quantity::species && loses_species
                 : unread != TableColumn::Unread::spare && !heading.empty())
      headings.push_back(excerpt(heading));
  }
  if (reading_.geometry_only || headings.empty()) return {};
  return {fmt::format("{}: passed over {}; to read a column, say what it holds with {}", file_.name(),
                      fmt::join(headings, ", "), reading_.option("columns", "HEADING=NAME"))};
}

std::vector<double>& BallCollector::column(Quantity quantity) {
  static constexpr std::array<std::vector<double> Balls::*, 12> kColumns = {
      &Balls::x,  &Balls::y,  &Balls::z,  &Balls::radius, nullptr,    &Balls::vx,
      &Balls::vy, &Balls::vz, &Balls::wx, &Balls::wy,     &Balls::wz, &Balls::mass};
  const auto place = static_cast<std::size_t>(quantity);
  if (quantity == Quantity::diameter) return half_diameters_;
  if (quantity == Quantity::density) return densities_;
  if (quantity < Quantity::density) return balls_.*kColumns[place];
  return momenta_.at(place - static_cast<std::size_t>(Quantity::momentum_x));
}

void BallCollector::refuse(std::size_t row, std::string_view problem) const {
  file_.fail_here(fmt::format("ball {}: {}", first_row_ + row, problem));
}

}  // namespace carom::io
