#include "study/axis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace carom::command {
namespace {

constexpr double kMostLabels = 9;

bool is_short(double value) { return value == 0 || (value > 5e-4 && value < 5e4); }

std::string in_powers_of_ten(double value) {
  constexpr std::array kRaised{"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
  const auto exponent = static_cast<int>(std::floor(std::log10(value) + 1e-9));
  const std::string factor = fmt::format("{:.3g}", value / std::pow(10.0, exponent));
  std::string label = factor == "1" ? "10" : factor + "×10";
  for (const char digit : std::to_string(exponent)) label += digit == '-' ? "⁻" : kRaised[digit - '0'];
  return label;
}

std::string label_for(double value) {
  return is_short(value) ? fmt::format("{:g}", value) : in_powers_of_ten(value);
}

}  // namespace

Axis::Axis(Kind kind, std::vector<double> values) : kind_(kind) {
  std::erase_if(values, [&](double value) { return !can_show(value) || !std::isfinite(value); });
  if (values.empty()) values.push_back(1);
  std::ranges::sort(values);
  if (kind == Kind::linear) {
    tick_evenly(values.back());
    return;
  }
  const double margin = std::max(0.05 * (stretched(values.back()) - stretched(values.front())), 0.03);
  low_ = stretched(values.front()) - margin;
  high_ = stretched(values.back()) + margin;
  kind == Kind::counts ? tick_values(values)
                       : tick_powers(kind == Kind::doublings ? 2 : 10, values.front(), values.back());
  // One notation for the whole axis.
  if (is_short(ticks_.front().value) && is_short(ticks_.back().value)) return;
  for (Tick& tick : ticks_) {
    if (!tick.label.empty()) tick.label = in_powers_of_ten(tick.value);
  }
}

double Axis::stretched(double value) const { return kind_ == Kind::linear ? value : std::log10(value); }

double Axis::share(double value) const { return (stretched(value) - low_) / (high_ - low_); }

void Axis::tick_evenly(double most) {
  high_ = most > 0 ? 1.08 * most : 1;
  const double decade = std::pow(10.0, std::floor(std::log10(high_ / 7)));
  const std::array factors{1.0, 2.0, 5.0, 10.0};
  const double step =
      decade * *std::ranges::find_if(factors, [&](double factor) { return high_ <= 7.01 * factor * decade; });
  for (int k = 0; k * step <= high_; ++k) ticks_.push_back({k * step, label_for(k * step)});
}

void Axis::tick_powers(double base, double least, double most) {
  const double powers = std::log(most / least) / std::log(base);
  // A short scale gets ticks between the powers, and reaches out to the nearest.
  const std::vector<double> factors = powers > 2.5 ? std::vector{1.0}
                                      : base == 2  ? std::vector{1.0, 1.5}
                                                   : std::vector{1.0, 2.0, 5.0};
  const auto stride = static_cast<int>(powers / kMostLabels) + 1;
  const auto first = static_cast<int>(std::floor(std::log(least) / std::log(base))) - 1;
  for (int exponent = first; ticks_.empty() || ticks_.back().value < most; ++exponent) {
    for (const double factor : factors) {
      const double value = factor * std::pow(base, exponent);
      if (value <= least) ticks_.clear();
      if (ticks_.empty() || ticks_.back().value < most)
        ticks_.push_back({value, exponent % stride == 0 ? label_for(value) : ""});
    }
  }
  low_ = std::min(low_, stretched(ticks_.front().value));
  high_ = std::max(high_, stretched(ticks_.back().value));
}

void Axis::tick_values(const std::vector<double>& ascending) {
  double next_label = -HUGE_VAL;
  for (const double value : ascending) {
    if (!ticks_.empty() && ticks_.back().value == value) continue;
    const bool has_room = share(value) >= next_label;
    ticks_.push_back({value, has_room ? label_for(value) : ""});
    if (has_room) next_label = share(value) + 0.8 / kMostLabels;
  }
}

}  // namespace carom::command
