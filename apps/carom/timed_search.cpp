#include "timed_search.hpp"

#include "io/formats/cell.hpp"
#include "parallel/stopwatch.hpp"
#include "report.hpp"

namespace carom::command {

SearchOptions search_options_for(const SearchArguments& arguments, const io::BallFile* file) {
  SearchOptions options = arguments.search;
  if (arguments.periodic_axes) {
    options.domain = naming_file(arguments.file, [&] {
      return io::periodic_on(*arguments.periodic_axes, file != nullptr ? file->cell : std::nullopt);
    });
  } else if (arguments.periods) {
    options.domain = {.period = *arguments.periods};
  } else if (file != nullptr) {
    options.domain = file->domain;
  }
  return options;
}

SearchInput::SearchInput(const SearchArguments& arguments) {
  const Detector check_before_reading(arguments.search);
  io::Reading read = arguments.read;
  read.geometry_only = true;
  shapes_ = io::read_shapes(arguments.file, read);
  const auto* file = std::get_if<io::BallFile>(&shapes_);
  if (file != nullptr) print_notes(file->notes);
  options_ = search_options_for(arguments, file);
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
  const parallel::Stopwatch watch;
  pairs_ = input_.visit([&](const auto& view) { return detector_.pairs(view); });
  pair_count_ = pairs_.size();
  record(watch.seconds(), detector_.stats());
}

void TimedSearch::count() {
  const parallel::Stopwatch watch;
  pairs_ = {};
  pair_count_ = input_.visit([&](const auto& view) { return detector_.count(view); });
  record(watch.seconds(), detector_.stats());
}

void TimedSearch::list_images() {
  if (input_.balls() == nullptr) throw Error("--all-images needs balls, and these are boxes");
  const parallel::Stopwatch watch;
  // A new one, since a list would notice that the balls are the same.
  NeighborList& list = list_.emplace(NeighborListOptions{.search = input_.options(), .offsets = true});
  list.update(*input_.balls());
  listed_pairs_.clear();
  for (Row i = 0; i < list.size(); ++i) {
    for (const Row j : list.neighbors(i)) listed_pairs_.push_back({i, j});
  }
  pairs_ = listed_pairs_;
  pair_count_ = pairs_.size();
  record(watch.seconds(), list.stats());
}

void TimedSearch::record(double seconds, const SearchStats& stats) {
  if (seconds >= best_seconds_) return;
  best_seconds_ = seconds;
  best_stats_ = stats;
}

}  // namespace carom::command
