#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "carom/balls.hpp"
#include "carom/box.hpp"
#include "carom/detail/empty_braces.hpp"
#include "carom/export.h"
#include "carom/host/vec3_rows.hpp"
#include "carom/host/world_view.hpp"
#include "carom/live_contact.hpp"
#include "carom/measures.hpp"
#include "carom/results/thread_stats.hpp"
#include "carom/state.hpp"
#include "carom/world_options.hpp"

namespace carom {

namespace dynamics {
class Engine;
}

/// What a world's work has cost since it was made. Unlike its results, this varies from run to run.
struct WorldStats : ThreadStats {
  double integrate_seconds = 0;  ///< Kicks and drifts.
  double search_seconds = 0;     ///< Rebuilding the list of candidates.
  double contact_seconds = 0;    ///< Finding the candidates that touch, and the contact law.
  double other_seconds = 0;      ///< The rest of the steps: pours, events and averages.
  std::uint64_t rebuilds = 0;
  std::uint64_t candidates = 0;  ///< Pairs in the latest list.
  double skin = 0;               ///< The skin of the latest list.
  /// Steps that were too long for what happened in them, and the parts that they were taken in.
  std::uint64_t divided_steps = 0;
  std::uint64_t step_parts = 0;
};

/// Balls that move under gravity and collide with each other and with walls. Results have the same bits for
/// any thread count, instruction set, method, skin and order of adding balls with given ids.
/// Use each world from one thread at a time, also through its const members.
class CAROM_API World {
 public:
  /// Throws Error for an option out of range.
  explicit World(const WorldOptions& options = {});
  explicit World(detail::EmptyBraces /*defaults*/) : World() {}
  World(World&&) noexcept;
  World& operator=(World&&) noexcept;
  ~World();

  /// Adds balls and returns their ids, row by row. Balls without ids are numbered on from the highest id that
  /// this world has seen, starting at 0. A frozen ball's velocity and spin become 0. Throws Error, and adds
  /// none, for a number out of range or an id in use.
  std::vector<Id> add(const Balls& balls);
  Id add(const Ball& ball);
  /// The same from vectors or Eigen matrices, with one radius for all or one for each.
  std::vector<Id> add(const Vec3Rows& centers, const Column& radii, const Vec3Rows& velocities = {});
  /// Adds balls at random places in a region, where they touch no ball or wall, and returns their ids. If not
  /// all fit, adds none and throws an Error that says how many did.
  std::vector<Id> fill(const Fill& fill);

  /// A ball of a clump takes the whole with it. Throws Error, and removes none, for an unknown id.
  void remove(std::span<const Id> ids);
  void remove(std::initializer_list<Id> ids) { remove(std::span(ids)); }
  void remove(Id id);

  // Each setter throws Error, and sets none, for an unknown id or a number out of range. Of an id that is
  // repeated, the last row counts. Many balls are set much faster in one call than one by one. To set a ball
  // of a clump is to shift the clump, or to set the velocity of its center or its spin. Of several such
  // balls, the mean counts.

  /// Sets the external force on each ball, which acts on its center in every step until it is set again.
  void set_force(std::span<const Id> ids, const Vec3Rows& forces);
  void set_force(std::initializer_list<Id> ids, std::initializer_list<Vec3> forces) {
    set_force(std::span(ids), std::span(forces));
  }
  void set_force(Id id, Vec3 force) { set_force(std::span(&id, 1), {&force, 1}); }
  /// The same for a torque.
  void set_torque(std::span<const Id> ids, const Vec3Rows& torques);
  void set_torque(Id id, Vec3 torque) { set_torque(std::span(&id, 1), {&torque, 1}); }
  /// Moves balls, frozen ones too. A contact that still touches keeps its springs.
  void set_center(std::span<const Id> ids, const Vec3Rows& centers);
  void set_center(Id id, Vec3 center) { set_center(std::span(&id, 1), {&center, 1}); }
  /// A frozen ball's velocity and spin stay 0.
  void set_velocity(std::span<const Id> ids, const Vec3Rows& velocities);
  void set_velocity(Id id, Vec3 velocity) { set_velocity(std::span(&id, 1), {&velocity, 1}); }
  void set_spin(std::span<const Id> ids, const Vec3Rows& spins);
  void set_spin(Id id, Vec3 spin) { set_spin(std::span(&id, 1), {&spin, 1}); }

  /// Makes bonds of the kind at this place in WorldOptions::bonds now, as at its `start`, and returns how
  /// many. Balls that are bonded already stay as they are. Throws Error, and makes none, for a listed pair
  /// that is not within the gap.
  std::uint64_t bond(std::size_t kind = 0);
  /// The same for these pairs of ids.
  std::uint64_t bond(std::size_t kind, std::span<const std::array<Id, 2>> pairs);

  /// Goes on under other options, as a stage would. Walls, pours, outlets and bonds are known by their
  /// places, so new ones come last, and they start now at the earliest. A wall with another motion goes on
  /// from where it is, and a probe or field that changes starts afresh. Throws Error, and changes nothing,
  /// for an option out of range or one that is fixed: the domain, `flat`, the stages, `record_events` and
  /// those that change only the speed.
  void set_options(const WorldOptions& options);
  // The same for single options.
  void set_gravity(Vec3 gravity);
  void set_dt(double dt);
  void set_materials(const std::vector<Material>& materials,
                     const std::vector<MaterialPair>& material_pairs = {});
  /// Returns its number, which never changes.
  std::size_t add_wall(const Wall& wall);
  /// A `wall` without a shape gives only the motion.
  void set_wall(std::size_t number, const Wall& wall);
  void remove_wall(std::size_t number);
  /// Puts a wall where `pose` takes the shape of its options, at once. Its motion goes on from there.
  void move_wall(std::size_t number, const Pose& pose);

  /// Adds a host's forces and torques to every step; an empty function ends that. `coupling` is called
  /// between the drift and the closing kick, with the new centers and the velocities of the middle of the
  /// step, from many threads at once, and once for each ball. Before the first step, and after any change to
  /// the balls, it may be asked again about their present centers. Calls on this world are refused meanwhile.
  /// If it throws, or gives a number out of range, the step is completed without those loads, and then step()
  /// throws.
  void set_coupling(Coupling coupling);

  /// Takes `count` steps of `dt`, and divides any that is too long for what happens in it. A ball that would
  /// fly past 1e150 is stopped, and so is one that walls crush; that step is completed, and then an Error
  /// names the step and the ball. So does a step that would need too many parts, which ends where it is.
  void step(std::uint64_t count = 1);

  /// Steps until the last stage is over.
  void run();
  /// Steps until the present stage is over, but takes at most `most` steps. Returns how many it has taken.
  std::uint64_t run_stage(std::uint64_t most = ~std::uint64_t{0});
  /// How many stages are over, which is the number of the one that the next step belongs to.
  std::size_t stage() const;

  /// Takes as many whole steps as fit into `elapsed` and what earlier calls left over, and returns how many.
  /// Throws Error if `elapsed` is negative or not finite.
  std::uint64_t advance(double elapsed);

  std::size_t size() const;
  /// Steps taken so far.
  std::uint64_t steps() const;
  /// steps() times `dt`, unless a state with another `dt` has been restored. Time then goes on from that
  /// state's.
  double time() const;

  /// A copy of the balls by ascending id, with every column filled, but `clump` only where there are clumps.
  Balls balls() const;
  /// By ascending number.
  std::vector<Clump> clumps() const;
  /// The balls with no copy. Valid until the next call on this world, other than size(), steps() or time().
  WorldView view() const;
  /// A hash of everything in balls().
  std::uint64_t digest() const;
  /// How many pairs of balls overlap now, or hold on to each other across a gap. Frozen balls ignore each
  /// other.
  std::uint64_t contact_count() const;
  /// Those pairs and the contacts with walls, ascending by key.
  std::vector<LiveContact> contacts() const;
  /// The bonds that hold, ascending by ids. They count as contacts too.
  std::vector<Bond> bonds() const;
  std::uint64_t bond_count() const;
  /// Of all balls, or of those whose centers are in `region`, from its least corner up to but not including
  /// its greatest. Packing fraction and stress count the part of each ball that is in the region. Without
  /// one, they are of the periodic cell, the container or the level bed that the balls fill evenly.
  Measures measure(const std::optional<Box>& region = {}) const;
  /// The values of WorldOptions::probes now, in their order.
  std::vector<ProbeValue> probes() const;
  /// The same for any other probe. Throws Error for a flow, which is counted as the world steps.
  std::vector<ProbeValue> probe(const Probe& probe) const;
  /// For each of WorldOptions::fields, the means over its samples so far.
  std::vector<FieldValues> fields() const;
  /// The deepest overlap at the end of any step so far, or now: as a share of the smaller ball's radius.
  double peak_overlap() const;
  /// For each wall, from the contacts of the latest step. Each sum is rounded once.
  std::vector<WallLoad> wall_loads() const;
  /// For each wall: what takes the shape of its options to where it is.
  std::vector<Pose> wall_poses() const;
  /// From now on, adds up each step's loads on the walls for mean_wall_loads(). Hard balls push only now and
  /// then, so their impulses are also averaged for the stress of measure() without a region.
  void restart_averages();
  /// Over the steps since restart_averages(). If there are none, the same as wall_loads().
  std::vector<WallLoad> mean_wall_loads() const;
  /// For each pour, and for each outlet: all so far.
  std::vector<Tally> pour_tallies() const;
  std::vector<Tally> outlet_tallies() const;

  /// The contacts that have begun or ended since the previous call, in the order of the steps; within a step
  /// or a removal, ends first and then by key. A contact begins with the first step that ends with it
  /// touching. Throws Error without WorldOptions::record_events.
  std::vector<ContactEvent> take_events();
  /// The same for the bonds that have broken. A bond whose ball is removed does not break.
  std::vector<BondBreak> take_breaks();

  /// Sentences that say that grains are too soft, or how far a pour is behind.
  std::vector<std::string> warnings() const;

  State state() const;
  /// Replaces all balls, the clock and the events that wait. With the same options, the world goes on exactly
  /// as the one that gave `state` would. Throws Error, and changes nothing, if `state` is not valid.
  void restore(const State& state);

  /// As they are now, with the domain as it has deformed. A stage that has begun has moved its changes into
  /// them.
  const WorldOptions& options() const;
  const WorldStats& stats() const;

 private:
  friend class dynamics::Engine;

  std::unique_ptr<dynamics::Engine> engine_;
};

/// A time step that seldom needs dividing, for these balls, and those that `fills` and pours will add, under
/// these options, whose own `dt` is ignored. Throws Error as a World would, or if nothing sets a scale of
/// time.
CAROM_API double suggest_dt(const Balls& balls, WorldOptions options, std::span<const Fill> fills = {});

}  // namespace carom
