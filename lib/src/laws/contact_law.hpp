#pragma once

#include <algorithm>
#include <memory>
#include <string_view>
#include <vector>

#include "carom/world_options.hpp"
#include "dynamics/neighbors/contact_set.hpp"
#include "dynamics/state/decomposition.hpp"
#include "laws/contact_batch.hpp"
#include "laws/materials.hpp"
#include "search/travel.hpp"

namespace carom::laws {

/// A HistoryField that can be a constant.
struct FieldName {
  std::string_view name;
  std::size_t width;
  /// If so, a state in which it is negative is refused.
  bool is_size = false;
};

constexpr std::size_t width_of(std::span<const FieldName> fields) {
  std::size_t width = 0;
  for (const FieldName& field : fields) width += field.width;
  return width;
}

/// What all laws have. A law's result may depend on ids, and never on slots, threads or candidates that are
/// no contacts.
class ContactLaw {
 public:
  ContactLaw() = default;
  ContactLaw(const ContactLaw&) = delete;
  ContactLaw& operator=(const ContactLaw&) = delete;
  virtual ~ContactLaw() = default;

  /// In their order in the history. The patches, checkpoints and MPI carry it without knowing what it means.
  virtual std::vector<FieldName> history_fields() const = 0;
  /// Whether a step needs the contacts of the one before.
  virtual bool remembers() const { return true; }
  /// The widest gap across which it acts on balls of at most this radius.
  virtual double reach(double /*radius*/) const { return 0; }

  /// Throws Error, naming `row`, for a ball that this law cannot move.
  virtual void check_ball(std::size_t /*row*/, double /*radius*/, double /*mass*/) const {}
};

/// Over the free balls: what makes a contact short.
struct GrainExtremes {
  double least_mass = HUGE_VAL;
  double most_radius_per_mass = 0;
  double most_mass_per_cube = 0;  ///< Of the radius.
  double most_radius = 0;

  void add(const GrainExtremes& other) {
    least_mass = std::min(least_mass, other.least_mass);
    most_radius_per_mass = std::max(most_radius_per_mass, other.most_radius_per_mass);
    most_mass_per_cube = std::max(most_mass_per_cube, other.most_mass_per_cube);
    most_radius = std::max(most_radius, other.most_radius);
  }
};

/// A contact that is under way or about to begin, for judging the length of a step.
struct Approach {
  std::size_t material_a, material_b;
  double reduced_mass, reduced_radius;
  double overlap;  ///< Not negative.
  /// Along the normal, either way.
  double speed;
};

/// One contact, as the latest step left it.
struct SettledContact {
  std::size_t material_a, material_b;
  double radius_a;
  double radius_b;  ///< A wall's is 0.
  double reduced_radius;
  dynamics::Overlap overlap;
  Vec3 force;
  dynamics::ConstHistory history;
};

/// A law that gives forces and torques, which act in the kicks on both sides of a step's end.
class ForceLaw : public ContactLaw {
 public:
  /// What costs time, and so is done only on request.
  struct Needs {
    bool mid_step_geometry = false;
    /// Whether `size` is to count the repeats that fill the last eight.
    bool padding = false;
  };
  virtual Needs needs() const { return {}; }

  /// Serves balls and walls alike. Runs on many threads at once.
  virtual void evaluate(LawBatch& batch) const = 0;

  /// Whether a contact lasts at least `time`, and all else in it is slow enough for steps that resolve that.
  /// It stays so for a shorter time, for less radius, overlap or speed, and between any two masses for which
  /// it holds.
  virtual bool lasts(const Approach& approach, double time) const = 0;
  /// The elastic push at `share` of an overlap, over that at the whole. It is a power of `share`.
  virtual double relative_push(double share) const { return share; }
  /// About how long the shortest contact between two materials lasts, if they meet at `speed`.
  virtual double contact_time(std::size_t material_a, std::size_t material_b, const GrainExtremes& grains,
                              double speed) const = 0;
  virtual double elastic_energy(const SettledContact& contact) const = 0;
};

/// What a CollisionLaw works on.
struct Collisions {
  dynamics::BallStore& balls;
  std::span<dynamics::Patch> patches;
  const PeriodicCell& cell;
  dynamics::Decomposition& ranks;
  const parallel::Team& team;
  /// The length of the step, or of its part.
  double dt;
  /// Whether that is followed by another part of the same step.
  bool goes_on;
  bool has_coupling;
  std::span<const walls::MovingWall> walls;
  /// Changes whenever the candidates do.
  std::uint64_t list_version;

  dynamics::ContactSet contacts() const { return {balls, patches, cell}; }
};

/// A law for hard balls. It changes velocities after the closing kick: between the two kicks, a bouncing ball
/// would lose height. Its history begins with a pair's mean force in the step, and it sets the load of a wall
/// contact.
class CollisionLaw : public ContactLaw {
 public:
  static constexpr FieldName kForce{"force", 3};
  /// How far shift_centers() may move a ball, in radii.
  static constexpr double kMostShift = 0.25;

  /// The contacts have just been found, after a step. Returns the velocities that it has given.
  virtual Travel collide(const Collisions& step) = 0;
  /// Runs before a drift, with the contacts and the length of the one before.
  virtual void shift_centers(const Collisions& /*previous*/) {}
  virtual bool may_shift_centers() const { return false; }
};

/// Each throws Error for a constant out of range.
std::unique_ptr<ContactLaw> make_law(const Reflect& law, const WorldOptions& options,
                                     const Materials& materials);
std::unique_ptr<ContactLaw> make_law(const Impulse& law, const WorldOptions& options,
                                     const Materials& materials);
std::unique_ptr<ContactLaw> make_law(const Hooke& law, const WorldOptions& options,
                                     const Materials& materials);
std::unique_ptr<ContactLaw> make_law(const Hertz& law, const WorldOptions& options,
                                     const Materials& materials);
std::unique_ptr<ContactLaw> make_custom_law(const WorldOptions& options, const Materials& materials);

/// Stands for the custom law of a checkpoint. No world can be made with it.
std::shared_ptr<const CustomLaw> absent_law(std::string name);

}  // namespace carom::laws
