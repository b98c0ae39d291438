#include "timed_search.hpp"

#include "timer.hpp"

namespace carom::command {

SearchInput::SearchInput(const std::string& file, std::optional<double> radius)
    : shapes_(io::read_shapes(file, {.geometry_only = true, .radius = radius})) {}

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
