#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "io/formats/frame_writers.hpp"

namespace carom::io {

/// What is in a file that a run goes on with.
struct EarlierSteps {
  /// The last step in it, if that is not before the run's first.
  std::optional<std::uint64_t> last_cut;
  /// Whether its frames have all of a World's columns, as those of `carom run` do.
  bool has_every_column = true;
};

/// Where a trajectory's frames go. Every failure throws Error.
class FrameSink {
 public:
  /// With a `first_step`, the whole frames before it are to be kept, and anything that carom did not write is
  /// refused. No file changes yet.
  static std::unique_ptr<FrameSink> at(const std::filesystem::path& path,
                                       std::optional<std::uint64_t> first_step);
  /// Throws Error unless a trajectory can have this name.
  static void check_name(const std::filesystem::path& path);

  FrameSink() = default;
  FrameSink(const FrameSink&) = delete;
  FrameSink& operator=(const FrameSink&) = delete;
  virtual ~FrameSink() = default;

  const EarlierSteps& earlier() const { return earlier_; }
  /// Cuts away what is not kept.
  virtual void begin() = 0;
  virtual void add(const Balls& balls, const Domain& domain, std::uint64_t step, double time) = 0;
  virtual void sync() = 0;

 protected:
  EarlierSteps earlier_;
};

/// Throws Error for a file that a resumed run was to add to.
[[noreturn]] void refuse_foreign_trajectory(const std::filesystem::path& path);

}  // namespace carom::io
