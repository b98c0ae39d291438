#pragma once

#include <optional>
#include <string>
#include <vector>

#include "parallel/projection.hpp"
#include "study/chart.hpp"
#include "study/workload.hpp"

namespace carom::command {

/// Of some samples.
struct Summary {
  double median, least, most;

  static Summary of(std::vector<double> values);
  /// Their range, as a share of the median.
  double spread() const { return median > 0 ? (most - least) / median : 0; }
};

/// The samples of one number of threads.
struct Measurement {
  int threads;
  int copies;
  std::vector<Sample> samples{};
  std::uint64_t digest = 0;

  std::size_t stage_count() const { return samples.front().stages.size(); }
  std::size_t total() const { return stage_count() - 1; }
  const std::string& name_of(std::size_t stage) const { return samples.front().stages[stage].first; }
  Summary milliseconds(std::size_t stage) const;
};

/// Strong or weak scaling, by ascending threads.
struct Series {
  std::string name;
  std::vector<Measurement> measurements{};

  /// That of the throughput. The fewest threads are taken to have been as fast as their number.
  Summary speedup(const Measurement& measured, std::size_t stage) const;
};

/// What `carom scale` has found so far.
struct Scaling {
  std::vector<Series> series;
  std::optional<parallel::Projection> projection;
  /// In gigabytes a second.
  double bandwidth;

  /// Adds the tables of the projection, if there is one.
  void add_projection(Report& report) const;
  /// The same with all the tables. Each of `samples` ends with the entries of `setting`.
  void add_tables(Report& report, const Report& setting) const;
  std::vector<Panel> panels() const;
};

}  // namespace carom::command
