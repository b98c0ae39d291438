#pragma once

#include <optional>
#include <string>

#include "flow.hpp"
#include "scratch.hpp"

namespace carom::benchmarks {

/// Debian's LAMMPS, with one MPI rank for each of carom's threads, on balls in a scratch folder.
class Lammps {
 public:
  static bool is_installed();

  Lammps(const Balls& balls, const Domain& domain);

  /// Reads the balls and runs `commands`. Returns the log, or nothing if it failed or took over `seconds`.
  std::optional<std::string> run(const std::string& commands, int seconds) const;

  /// The size of the box that it was given.
  Vec3 extent() const { return extent_; }

 private:
  Scratch folder_;
  std::string boundary_;
  Vec3 extent_;
};

/// Runs a flow of Hooke or Hertz grains, or of one JKR material, and prints its kinetic energy after
/// "energy:".
std::string flow_commands(const Flow& flow, std::int64_t steps, double skin);

/// The number that follows the last `label` in a log. Throws if there is none.
double number_after(const std::string& log, const std::string& label);

}  // namespace carom::benchmarks
