#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "subcommands.hpp"

namespace carom::command {

struct Measurement {
  std::size_t balls = 0;
  double seconds = 0;
  /// Names and seconds.
  std::vector<std::pair<std::string, double>> stages;
  std::uint64_t digest = 0;
};

/// What `carom scale` times: a search of a file, or steps of a scene.
class Workload {
 public:
  virtual ~Workload() = default;

  /// Whether copies of it can stand side by side, for weak scaling.
  virtual bool can_grow() const = 0;

  /// The fastest of a few runs of `copies` copies.
  virtual Measurement measure(int threads, int copies) const = 0;

  /// One run, warm where that is how it is measured, on the caller's threads.
  virtual std::function<void()> repeatable() const = 0;
};

/// A file whose name ends in .toml is a scene.
std::unique_ptr<Workload> load_workload(const ScaleArguments& arguments);

}  // namespace carom::command
