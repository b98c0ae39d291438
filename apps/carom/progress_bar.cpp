#include "progress_bar.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>
#include <string>

namespace carom::command {
namespace {

constexpr int kBarWidth = 24;
constexpr double kRedrawSeconds = 0.1;
constexpr const char* kEraseLine = "\r\x1b[K";

std::string clock_time(double seconds) {
  const auto whole = static_cast<std::uint64_t>(seconds < 1e18 ? seconds + 0.5 : 1e18);
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

}  // namespace

ProgressBar::ProgressBar(std::uint64_t total, std::string_view unit)
    : total_(total), unit_(unit), on_terminal_(isatty(STDERR_FILENO) != 0) {}

ProgressBar::~ProgressBar() {
  if (drawn_) std::fputs(kEraseLine, stderr);
}

void ProgressBar::show(std::uint64_t done) {
  const double seconds = watch_.seconds();
  if (!on_terminal_ || done == 0 || seconds < next_draw_seconds_) return;
  drawn_ = true;
  next_draw_seconds_ = seconds + kRedrawSeconds;
  if (total_ == 0) return fmt::print(stderr, "{}{} {} in {}", kEraseLine, done, unit_, clock_time(seconds));
  const double fraction = static_cast<double>(done) / static_cast<double>(total_);
  const std::string filled(static_cast<std::size_t>(fraction * kBarWidth), '#');
  fmt::print(stderr, "{}[{:-<{}}] {:3.0f}%  {} of {} {}, {} left", kEraseLine, filled, kBarWidth,
             100 * fraction, done, total_, unit_, clock_time(seconds / fraction - seconds));
}

}  // namespace carom::command
