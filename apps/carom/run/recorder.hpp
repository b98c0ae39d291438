#pragma once

#include <functional>
#include <optional>

#include "io/formats/frame_sink.hpp"
#include "run/job.hpp"
#include "run/load_recorder.hpp"
#include "run/run_log.hpp"
#include "trace_file.hpp"
#include "view/viewer.hpp"

namespace carom::command {

/// All the files that a run writes. One that fails is reported, and costs none of the others.
class Recorder {
 public:
  /// Checks the names of the files, before any work is done.
  static void check(const RunArguments& arguments, const std::vector<std::filesystem::path>& inputs,
                    const WorldOptions& options);

  /// Looks at the files that a resumed run adds to. Throws Error if it cannot, and changes nothing.
  Recorder(const RunArguments& arguments, const Job& job, Processes& processes);

  bool has_files() const;
  /// Opens the files that grow, and records the step that the world is at, if that is due.
  void begin();
  /// How many steps may pass before record() has something to do.
  std::uint64_t steps_until_due() const;
  void record();
  /// Whether the log's next row, or the summary, is about the steps from here on. Averages restart only as
  /// the run goes on, so that a checkpoint at a row can give that row again.
  bool restarts_averages() const { return needs_averages() && world_.steps() % arguments_.every == 0; }
  /// Whether a file that grows has failed, and to stop now loses less than to go on without it.
  bool should_stop() const { return should_stop_; }

  /// Records the world as it is, whether or not that is due, and writes the files that come last. The state
  /// of a run that `has_failed` does not replace a checkpoint from before the failure.
  void finish(bool has_failed);

  /// Of the first file that failed.
  const std::optional<std::string>& failure() const { return failure_; }
  /// Where the run can go on from, as a clause for a message.
  std::string how_to_go_on() const;

 private:
  /// Returns whether `work` has succeeded in all processes.
  bool attempt(const std::function<void()>& work);
  /// The same for a file that grows, which after a failure is left alone.
  void attempt_growing(bool& is_open, const std::function<void()>& work);
  bool needs_averages() const;
  /// Also at the end of each stage.
  bool is_frame_due() const;
  void write_frame(bool is_last);
  void write_drawn_frame(std::optional<Balls> balls, bool for_loads, bool for_view);
  void write_last_fields();
  void write_last_state(bool has_failed);
  void write_checkpoint();
  void settle_failures();

  const RunArguments& arguments_;
  const Job& job_;
  const World& world_;
  Processes& processes_;
  /// Only the first process has these, and all know whether they are still being written.
  std::optional<RunLog> log_;
  std::unique_ptr<io::FrameSink> trajectory_;
  std::optional<LoadRecorder> loads_;
  std::optional<Viewer> viewer_;
  std::optional<TraceFile> trace_;
  bool has_log_, has_trajectory_, has_loads_, has_view_;
  /// Only the last frame is needed for that.
  bool is_picture_;
  std::optional<std::uint64_t> framed_step_;
  /// That of the file that --checkpoint names, if it is this run's.
  std::optional<std::uint64_t> saved_step_;
  std::string failed_checkpoint_;
  bool has_saved_ = false;
  /// Whether one that grows has failed since settle_failures().
  bool has_lost_file_ = false;
  bool should_stop_ = false;
  std::optional<std::string> failure_, latest_failure_;
};

}  // namespace carom::command
