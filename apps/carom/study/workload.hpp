#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "carom/results/thread_stats.hpp"
#include "report.hpp"
#include "subcommands.hpp"

namespace carom::command {

struct Sample {
  std::size_t balls = 0;
  /// Names and seconds. The last is the total.
  std::vector<std::pair<std::string, double>> stages;
  ThreadStats threads;
};

/// A workload that is warm, on the threads of the arena that it was made in.
class Trial {
 public:
  virtual ~Trial() = default;

  /// Goes back to the start, so that every run is the same work.
  virtual void rewind() {}
  virtual Sample run() = 0;
  /// Of the latest run's result.
  virtual std::uint64_t digest() const = 0;
};

/// What `carom scale` times: a search of a file, or steps of a scene or a checkpoint.
class Workload {
 public:
  /// Throws Error if it cannot be scaled as the arguments ask. A scene is run to the end of its warm-up.
  static std::unique_ptr<Workload> load(const ScaleArguments& arguments, int threads);
  virtual ~Workload() = default;

  /// Of so many copies side by side, which have been run once.
  virtual std::unique_ptr<Trial> trial(int copies) const = 0;

  /// For a report or a row.
  virtual void describe(Report& report) const = 0;
  /// What one sample is, for a caption.
  virtual std::string phrase() const = 0;
};

}  // namespace carom::command
