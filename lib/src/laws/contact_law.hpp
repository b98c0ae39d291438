#pragma once

#include <algorithm>
#include <memory>
#include <optional>

#include "carom/world_options.hpp"
#include "laws/materials.hpp"
#include "laws/state_names.hpp"
#include "parallel/highest.hpp"

namespace carom::laws {

/// What contacts do to one ball. Each vector is padded with a 0, and loads as a row of four.
struct alignas(64) Load {
  Vec3 force;
  double padding = 0;
  Vec3 torque;
  double more_padding = 0;
};

/// Why a patch's contacts have been found.
struct Occasion {
  /// False if the balls have not moved, but were added, removed or restored. Nothing may change then.
  bool stepped;
  /// What the contacts did and remembered before, if the patches are new since; otherwise null.
  const ContactArchive* archive;
  /// After a step, the law offers it ContactSet::relative_depth of each contact.
  parallel::Highest& deepest_overlap;
};

/// Over the free balls: what makes a contact short.
struct GrainExtremes {
  double least_mass = HUGE_VAL;
  double most_radius_per_mass = 0;
  double most_mass_per_cube = 0;  ///< Of the radius.

  void add(const GrainExtremes& other) {
    least_mass = std::min(least_mass, other.least_mass);
    most_radius_per_mass = std::max(most_radius_per_mass, other.most_radius_per_mass);
    most_mass_per_cube = std::max(most_mass_per_cube, other.most_mass_per_cube);
  }
};

/// A law at work. Its result may depend on ids, and never on slots, threads or candidates that do not touch.
///
/// A law either gives loads, which act in the kicks on both sides of a step's end, or changes velocities
/// after the closing kick. Between the two kicks, a bouncing hard ball would lose height.
class ContactLaw {
 public:
  ContactLaw() = default;
  ContactLaw(const ContactLaw&) = delete;
  ContactLaw& operator=(const ContactLaw&) = delete;
  virtual ~ContactLaw() = default;

  virtual bool gives_loads() const { return false; }
  /// Whether a step needs what the contacts did in the one before.
  virtual bool keeps_history() const { return false; }
  /// How long before the end of a step the velocities are that it compares with those of the walls.
  virtual double velocity_lag() const { return 0; }
  /// Fills `loads`, which has room for each of the patch's balls and one more.
  virtual void sum_loads(const ContactSet& /*touching*/, std::size_t /*patch*/, Load* /*loads*/) const {}

  /// Throws Error, naming `row`, for a ball that this law cannot move.
  virtual void check_ball(std::size_t /*row*/, double /*radius*/, double /*mass*/) const {}

  /// The slots and patches are new.
  virtual void prepare(const ContactSet& touching) = 0;

  /// One patch's contacts have just been found. Runs for all patches at once, so it must not change a ball.
  virtual void meet(const ContactSet& touching, std::size_t patch, Occasion occasion) = 0;

  /// Every patch has been met, after a step.
  virtual void change_velocities(const ContactSet& /*touching*/, Decomposition& /*ranks*/,
                                 const parallel::Team& /*team*/) {}

  /// Runs before a step, with the contacts that the previous one ended on. It may move centers.
  virtual void push_apart(const ContactSet& /*touching*/, Decomposition& /*ranks*/,
                          const parallel::Team& /*team*/) {}

  /// About how long the shortest contact between two materials lasts, if they meet at `speed`.
  virtual double contact_time(std::size_t /*material_a*/, std::size_t /*material_b*/,
                              const GrainExtremes& /*grains*/, double /*speed*/) const {
    return 0;
  }

  virtual double elastic_energy(const ContactSet& /*touching*/, const Patch& /*patch*/,
                                std::size_t /*contact*/, const ContactState& /*state*/) const {
    return 0;
  }

  /// For a contact that its patch owns. The key is left to the caller.
  virtual ContactState state_of(const ContactSet& touching, std::size_t patch, std::size_t contact) const = 0;

  /// After a meeting without a step. A step's forces came from velocities that have changed since, and cannot
  /// be found again.
  virtual void set_state(const ContactSet& touching, std::size_t patch, std::size_t contact,
                         const ContactState& state) = 0;

  /// The lowest contact, since the previous call, whose force was too large to mean anything and was dropped.
  virtual std::optional<ContactKey> take_blow_up() { return std::nullopt; }
};

/// There is one of these for each alternative of Law. Each throws Error for a constant out of range.
std::unique_ptr<ContactLaw> make_law(const Reflect& law, const WorldOptions& options,
                                     const Materials& materials);
std::unique_ptr<ContactLaw> make_law(const Impulse& law, const WorldOptions& options,
                                     const Materials& materials);
std::unique_ptr<ContactLaw> make_law(const Hooke& law, const WorldOptions& options,
                                     const Materials& materials);
std::unique_ptr<ContactLaw> make_law(const Hertz& law, const WorldOptions& options,
                                     const Materials& materials);

}  // namespace carom::laws
