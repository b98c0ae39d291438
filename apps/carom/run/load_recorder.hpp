#pragma once

#include <memory>
#include <vector>

#include "file_plan.hpp"
#include "io/formats/frame_sink.hpp"
#include "io/results/load_writers.hpp"
#include "run/job.hpp"

namespace carom::command {

/// The folders of --paraview and --ovito. Every failure throws Error.
class LoadRecorder {
 public:
  static void plan(const RunArguments& arguments, const WorldOptions& options, FilePlan& plan);
  static std::vector<io::LoadSeries> series_of(const RunArguments& arguments, const WorldOptions& options);

  /// Looks at the files that a resumed run adds to, and changes none.
  LoadRecorder(const RunArguments& arguments, const Job& job);

  void begin();
  /// `balls` are in their cell.
  void add(const Balls& balls, std::span<const LiveContact> contacts, std::span<const Bond> bonds);
  void sync();

 private:
  const World& world_;
  std::vector<io::LoadSeries> series_;
  std::vector<std::unique_ptr<io::FrameSink>> sinks_;
};

}  // namespace carom::command
