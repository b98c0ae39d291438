#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>

#include "carom/detector.hpp"
#include "carom/neighbor_list.hpp"
#include "io/formats/read_shapes.hpp"
#include "subcommands.hpp"

namespace carom::command {

/// With the domain that the arguments give, or else the file, which is null for boxes.
SearchOptions search_options_for(const SearchArguments& arguments, const io::BallFile* file);

/// The balls or the boxes of a file, and how to search them.
class SearchInput {
 public:
  explicit SearchInput(const SearchArguments& arguments);
  SearchInput(io::Shapes shapes, const SearchOptions& options)
      : shapes_(std::move(shapes)), options_(options) {}

  const SearchOptions& options() const { return options_; }
  /// Null for boxes.
  const Balls* balls() const;

  /// "balls" or "boxes".
  std::string kind() const;
  std::size_t size() const;

  /// Calls `use` with a BallView or a BoxView.
  template <class Use>
  auto visit(Use use) const {
    if (const auto* file = std::get_if<io::BallFile>(&shapes_)) return use(BallView(file->balls));
    return use(BoxView(std::get<std::vector<Box>>(shapes_)));
  }

 private:
  io::Shapes shapes_;
  SearchOptions options_;
};

/// Searches one input again and again, and keeps the cost of the fastest time.
class TimedSearch {
 public:
  TimedSearch(Detector& detector, const SearchInput& input) : detector_(detector), input_(input) {}

  void list();
  void count();
  /// A pair comes once for each periodic image in reach. Throws Error for boxes.
  void list_images();

  /// Empty if they were only counted. Valid as long as the detector's result.
  std::span<const Pair> pairs() const { return pairs_; }
  /// After list_images(): for each pair, from its `i` to that image of its `j`.
  std::span<const Vec3> offsets() const { return list_ ? list_->offsets() : std::span<const Vec3>(); }
  std::uint64_t pair_count() const { return pair_count_; }
  double best_seconds() const { return best_seconds_; }
  const SearchStats& best_stats() const { return best_stats_; }

 private:
  void record(double seconds, const SearchStats& stats);

  Detector& detector_;
  const SearchInput& input_;
  std::optional<NeighborList> list_;
  std::vector<Pair> listed_pairs_;
  std::span<const Pair> pairs_;
  std::uint64_t pair_count_ = 0;
  double best_seconds_ = std::numeric_limits<double>::infinity();
  SearchStats best_stats_;
};

}  // namespace carom::command
