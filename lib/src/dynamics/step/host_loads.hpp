#pragma once

#include <exception>

#include "dynamics/neighbors/patch.hpp"
#include "dynamics/step/trouble.hpp"

namespace carom::dynamics {

/// Whether a load is in range, and is zero where the ball has no mass or no inertia to take it.
bool can_take(const Load& load, const Sphere& sphere, const Motion& motion);

/// One thread's calls of the host's coupling.
class HostLoads {
 public:
  /// One load for each of the patch's slots. It is zero where the coupling is empty, has thrown, or is out of
  /// range.
  std::span<Load> ask(const Coupling& coupling, const Patch& patch, const BallStore& balls, double time,
                      bool may_have_points);

  /// Since the previous call.
  Trouble take_trouble() { return std::exchange(trouble_, {}); }
  std::exception_ptr take_exception() { return std::exchange(exception_, nullptr); }

 private:
  parallel::Buffer<Load> loads_;
  parallel::Buffer<std::uint32_t> places_;
  Trouble trouble_;
  std::exception_ptr exception_;
};

}  // namespace carom::dynamics
