#include "io/ball_collector.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "carom/error.hpp"
#include "geometry/limits.hpp"
#include "geometry/mass.hpp"

namespace carom::io {
namespace {

bool is_size(Quantity quantity) { return quantity == Quantity::radius || quantity == Quantity::diameter; }

}  // namespace

bool BallCollector::wants(Quantity quantity) const {
  if (is_size(quantity)) return !options_.radius;
  return is_geometry(quantity) || !options_.geometry_only;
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
    balls_.id.push_back(value);
  } else if (quantity == Quantity::frozen) {
    balls_.frozen.push_back(value == 0 ? 0 : 1);
  } else if (value <= std::numeric_limits<std::uint32_t>::max()) {
    balls_.type.push_back(static_cast<std::uint32_t>(value));
  } else {
    refuse(balls_.type.size(), fmt::format("type is {}; it must be below 2^32", value));
  }
}

Balls BallCollector::finish() && {
  balls_.z.resize(balls_.x.size());
  if (options_.radius) balls_.radius.assign(balls_.x.size(), *options_.radius);
  if (mass_is_density_) {
    // As in LAMMPS, the density of a point is its mass.
    for (std::size_t row = 0; row < balls_.size(); ++row)
      if (balls_.radius[row] > 0) balls_.mass[row] = ball_mass(balls_.radius[row], balls_.mass[row]);
  }
  return std::move(balls_);
}

std::vector<double>& BallCollector::column(Quantity quantity) {
  static constexpr std::array kColumns = {
      &Balls::x,  &Balls::y,  &Balls::z,  &Balls::radius, &Balls::radius, &Balls::vx,  &Balls::vy,
      &Balls::vz, &Balls::wx, &Balls::wy, &Balls::wz,     &Balls::mass,   &Balls::mass};
  return balls_.*kColumns.at(static_cast<std::size_t>(quantity));
}

void BallCollector::refuse(std::size_t row, std::string_view problem) const {
  const std::string message = fmt::format("ball {}: {}", row, problem);
  if (file_.line() > 0) file_.fail_here(message);
  file_.fail(message);
}

std::span<const Quantity> unnamed_columns(std::size_t count, const InputFile& file,
                                          const ReadOptions& options) {
  static constexpr std::array kUsual = {Quantity::x, Quantity::y, Quantity::z, Quantity::radius};
  if (count < 2 || count > kUsual.size()) {
    file.fail(
        fmt::format("there are {} columns without names; give exactly x, y, z, radius, "
                    "or a text table with a header that names its columns",
                    count));
  }
  if (count < kUsual.size() && !options.radius) {
    file.fail(
        fmt::format("there are only {} columns; give x, y, z, radius, "
                    "or one radius for all with --radius if these are the centers",
                    count));
  }
  return std::span(kUsual).first(count);
}

}  // namespace carom::io
