#include "timed_search.hpp"

#include "timer.hpp"

namespace carom::command {

SearchInput::SearchInput(const SearchArguments& arguments) : options_(arguments.search) {
  const Detector check_before_reading(options_);
  shapes_ = io::read_shapes(arguments.file, {.geometry_only = true, .radius = arguments.radius});
  if (!arguments.periodic_axes) return;
  const auto* file = std::get_if<io::BallFile>(&shapes_);
  options_.domain = naming_file(arguments.file, [&] {
    return io::periodic_on(*arguments.periodic_axes, file != nullptr ? file->box : std::nullopt);
  });
}

const Balls* SearchInput::balls() const {
  const auto* file = std::get_if<io::BallFile>(&shapes_);
  return file != nullptr ? &file->balls : nullptr;
}

std::string SearchInput::kind() const {
  return std::holds_alternative<io::BallFile>(shapes_) ? "balls" : "boxes";
}

std::size_t SearchInput::size() const {
  return visit([](const auto& view) { return view.size(); });
}

void TimedSearch::list() {
  const Timer timer;
  pairs_ = input_.visit([&](const auto& view) { return detector_.pairs(view); });
  pair_count_ = pairs_.size();
  record(timer.seconds());
}

void TimedSearch::count() {
  const Timer timer;
  pairs_ = {};
  pair_count_ = input_.visit([&](const auto& view) { return detector_.count(view); });
  record(timer.seconds());
}

void TimedSearch::record(double seconds) {
  if (seconds >= best_seconds_) return;
  best_seconds_ = seconds;
  best_stats_ = detector_.stats();
}

}  // namespace carom::command
