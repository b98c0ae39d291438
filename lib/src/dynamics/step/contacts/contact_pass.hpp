#pragma once

#include <exception>
#include <memory>
#include <utility>
#include <vector>

#include "dynamics/neighbors/walls.hpp"
#include "dynamics/step/integrator.hpp"

namespace carom::dynamics {

/// The heavy stage of a step: one task for each patch, inside the L2 cache. It finds the contacts, and under
/// a force law turns them into a load on each ball.
class ContactPass {
 public:
  struct Surroundings {
    const Setup& setup;
    const Walls& walls;
    const Vec3* anchors;
    const Coupling& coupling;
    double time;

    /// Whether balls have loads that are not their contacts'.
    bool has_fields() const { return coupling || !setup.ambient.empty(); }
  };

  struct Findings {
    /// As a share of the smaller radius.
    double deepest_overlap = 0;
    /// A bound on the loads that steps have given to a ball.
    double most_force = 0;
    Trouble trouble{};
    /// One of those that the host's coupling has thrown, or null.
    std::exception_ptr exception{};
    std::vector<BondBreak> breaks{};

    void add(const Findings& other);
  };

  ContactPass();
  ContactPass(const ContactPass&) = delete;
  ContactPass& operator=(const ContactPass&) = delete;
  ~ContactPass();

  /// After a drift of `dt`. Raises `deepest_overlap`. If there is a `closing` kick, it goes to
  /// `balls.half_step`, since other tasks still read the motion.
  [[gnu::noinline]] void step(const Surroundings& around, double dt, const Integrator* closing,
                              std::span<Patch> patches, BallStore& balls, double& deepest_overlap);

  /// For hard balls, whose only loads are those of fields: asks for them, and gives the closing kick.
  void couple(const Surroundings& around, const Integrator& closing, std::span<const Patch> patches,
              BallStore& balls);

  /// Between steps: brings the contacts of the patches that need it up to date, and if asked the loads too. A
  /// ball that no change has reached keeps its load, to the bit. Under a force law, returns the deepest
  /// overlap that it has seen.
  double settle(const Surroundings& around, bool with_loads, std::span<Patch> patches, BallStore& balls);

  /// Since the previous call.
  Findings take_findings() { return std::exchange(findings_, {}); }

 private:
  struct Worker;

  /// `visit(index of the patch, worker, findings)`, which start with `deepest_overlap`. Returns the deepest.
  template <class Visit>
  double for_each_patch(std::size_t count, const parallel::Team& team, double deepest_overlap,
                        const Visit& visit);

  Findings findings_;
  std::vector<std::unique_ptr<Worker>> workers_;
};

}  // namespace carom::dynamics
