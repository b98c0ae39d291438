#pragma once

#include <any>
#include <cstdint>
#include <exception>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "carom/world.hpp"
#include "dynamics/neighbors/verlet_list.hpp"
#include "dynamics/state/slot_index.hpp"
#include "dynamics/step/backstop.hpp"
#include "dynamics/step/clumps/clump_loads.hpp"
#include "dynamics/step/contacts/contact_pass.hpp"
#include "dynamics/step/division/step_divider.hpp"
#include "dynamics/step/equipment.hpp"
#include "dynamics/step/flow/inflow.hpp"
#include "dynamics/step/flow/outlets.hpp"
#include "dynamics/step/new_balls.hpp"
#include "dynamics/step/snapshot.hpp"

namespace carom::dynamics {

/// What one call for bonds has done.
struct Joined {
  std::uint64_t made = 0;
  /// 0 only if no pair meets the rule, bonded already or not.
  std::uint64_t eligible = 0;
};

/// A World's workings. It owns the state, and hands each stage of a step just the parts that it needs.
class Engine {
 public:
  /// Throws Error for an option out of range.
  explicit Engine(const WorldOptions& options) : Engine(Equipment(options)) {}
  static Engine& of(const World& world) { return *world.engine_; }

  /// Call before there are any balls.
  void spread_over(std::unique_ptr<Decomposition> ranks) { setup_.ranks = std::move(ranks); }

  void step(std::uint64_t count);
  /// How many steps World::advance must take, but at most so many. The time for the others is left over.
  std::uint64_t spend_time(double elapsed, std::uint64_t most);
  /// Throws Error if a failure has left the processes at different points of their steps.
  void check_in_step() const;
  /// Throws Error during a step, from where only a coupling can call.
  void check_idle() const;
  /// The same, and also if the coupling of a restored state has not been given.
  void check_can_step() const;

  const Setup& setup() const { return setup_; }
  const WorldState& state() const { return state_; }
  const WorldStats& stats() const { return stats_; }
  Snapshot snapshot() const {
    return {setup_,
            state_,
            walls_,
            sources_,
            coupling_ || state_.awaits_coupling,
            state_.averages && state_.averages->steps() > 0 ? &*state_.averages : nullptr};
  }
  /// At the balls' present places. All processes ask together.
  ContactSet contacts();
  WorldView view();
  Balls copy_of_balls();

  // What a host does between steps, as World describes it. These are in host_changes.cpp, and
  // clumps/clump_changes.cpp.

  std::vector<Id> add(const NewBalls& added);
  /// Adds this process's share of some balls, after which the next id is `next_id`. Those without ids are
  /// numbered from `first_id` on. All processes call it together.
  std::vector<Id> add_share(const Balls& own, Id first_id, Id next_id);
  void remove(std::span<const Id> ids);
  void set_center(std::span<const Id> ids, const Vec3Rows& centers);
  /// `rate` is the velocity or the spin.
  void set_rate(Vec3 Motion::* rate, std::span<const Id> ids, const Vec3Rows& rates);
  /// `part` is the force or the torque.
  void set_external(Vec3 Load::* part, std::span<const Id> ids, const Vec3Rows& values);
  void set_coupling(Coupling coupling);
  /// In bonding.cpp. All processes call these together. Without `pairs`, the kind's own rule holds.
  Joined bond(std::size_t kind, std::optional<std::span<const std::array<Id, 2>>> pairs = {});
  /// Makes the kinds whose start has come. Throws Error for one that joins nothing.
  void start_bonds();
  void restart_averages() {
    check_idle();
    state_.averages.emplace();
  }
  std::vector<ContactEvent> take_events() { return std::exchange(state_.events.waiting, {}); }
  std::vector<BondBreak> take_breaks() { return std::exchange(state_.events.breaks, {}); }

  // These are in option_changes.cpp. All processes call them together.
  void set_options(WorldOptions next);
  void move_wall(std::size_t number, const Pose& pose);
  StageProgress& stage_progress() { return state_.stages; }
  std::optional<LoadTotals>& stage_averages() { return state_.stage_averages; }
  FieldSums& field_sums(std::size_t field) { return state_.fields[field]; }

  /// `walls` are the world's own, in the states that belong to it.
  void replace_state(WorldState state, std::vector<walls::MovingWall> walls);
  /// Takes over what a host has given to another engine, and what that has cost.
  void succeed(Engine& other);
  /// After that: patches whose pairs can be given the history that was not in the archive.
  PatchSet& patches_to_restore();

  /// The options before its stages or its cell changed them. None if it has neither.
  std::optional<WorldOptions> stated;
  /// So many stages had begun when a host last changed the options, and cannot begin again.
  std::size_t stages_in_stated = 0;
  /// What the world was made from, for its checkpoints to record. The engine never looks at it.
  std::any origin;

 private:
  explicit Engine(Equipment equipment);

  /// What the processes tell each other after each part of a step. Alone, only the last two are used.
  struct News {
    StepDivider::Bounds bounds{};
    VerletList::Use list{};
    /// At the end of the longest next part.
    double next_wall_travel = 0;
    /// Whether a backstop or a clump may move a ball otherwise than its velocity says.
    bool has_detours = false;
    bool has_departures = false;
    bool has_trouble = false;
    bool has_host_failed = false;

    void add(const News& other);
  };

  void take_steps(std::uint64_t count);
  void take_step(bool is_last);
  void take_part(Halvings halvings, bool is_last_step);
  void pour();
  Travel move_balls_for_all(Halvings halvings, const std::optional<VerletList::Moves>& foreseen);
  Integrator::Drift move_balls();
  void move_cell();
  void move_free_walls(bool (walls::MovingWall::*move)(double));
  void find_contacts(bool closes);
  void load_bodies();
  void collide(Travel velocities);
  void record();
  void close_step();

  // These are in part_ends.cpp.
  std::optional<Halvings> choose_part();
  std::optional<VerletList::Moves> foresee_moves() const;
  void begin_part(Halvings halvings);
  double take_findings();
  void confer();
  void count_departures();
  void end_step(bool is_last);
  void report_trouble(std::uint64_t step);
  void abandon_step();
  /// Where `parts` are those of the step with that number.
  double time_after(const StepParts& parts, std::uint64_t step) const;

  // These are in list_upkeep.cpp.
  void settle(bool with_loads);
  void update_list();
  void widen_reach();
  void rebuild(bool keeps_pairs);
  void find_near_walls_and_outlets(std::size_t first);

  // These are in option_changes.cpp.
  void put_contacts_away();
  void equip(Equipment equipment);
  void take_cell();
  void take_setup(Equipment equipment);

  bool has_fields() const { return surroundings().has_fields(); }
  bool needs_rebuild() const { return list_.is_stale() || list_.has_wrong_skin(); }
  void note_change() {
    has_contacts_ = has_loads_ = false;
    divider_.note_change();
    for (FlowMeter& meter : meters_) meter.forget_sides();
  }
  std::vector<Id> join(const NewBalls& added, Id first_id);
  std::uint64_t form_new_clumps(const NewBalls& added, BallStore& newcomers);
  void remove_balls(std::span<const Id> ids);
  void set_ball_centers(std::span<const Id> ids, const Vec3Rows& centers);
  void set_ball_rates(Vec3 Motion::* rate, std::span<const Id> ids, const Vec3Rows& rates);
  void note_sizes(const BallStore& balls);
  void unpack_archive();
  void end_parted_contacts(std::span<const std::size_t> around);

  std::span<Patch> patches() { return list_.patches().all(); }
  ContactSet as_last_found() { return {state_.balls, patches(), setup_.cell}; }
  ContactPass::Surroundings surroundings() const {
    return {setup_, walls_, list_.anchors(), coupling_, time()};
  }
  /// Of the latest part.
  laws::Collisions collisions();
  /// Within a step, the end of its latest part.
  double time() const { return time_after(parts_, state_.steps); }
  Outlook outlook() const { return {setup_, state_.balls, walls_, outlets_, list_, time(), recent_overlap_}; }

  Setup setup_;
  WorldState state_;
  Walls walls_;
  Outlets outlets_;
  std::vector<PourSource> sources_;
  std::vector<FlowMeter> meters_;
  Coupling coupling_;
  Integrator integrator_;
  VerletList list_;
  StepDivider divider_;
  StepParts parts_;
  /// The latest encounter that has shortened a part.
  ContactKey divided_for_{};
  /// Under a force law no contact is deeper than this, as a share of the smaller radius.
  double recent_overlap_ = 0;
  ClumpPace clump_pace_;
  Backstop backstop_;
  ContactPass pass_;
  WorldStats stats_;

  /// Of this process's balls that `setup_.reach` does not yet allow for, if any process has new ones.
  std::optional<double> new_radius_;

  SlotIndex slot_index_;
  /// What the latest view() points to, if the slots have gaps.
  parallel::Buffer<Slot> present_slots_;
  News news_;
  Trouble trouble_;
  std::exception_ptr host_failure_;
  /// Whether the contacts, and the loads, are those of the balls as they are.
  bool has_contacts_ = false;
  bool has_loads_ = false;
  bool is_stepping_ = false;
  /// Stays set if a step fails halfway.
  bool is_within_step_ = false;
  /// From the opening kick until the new contacts are known.
  bool is_drifting_ = false;
  /// Whether the latest step still lacks its closing kick. That joins the next step's opening kick, which
  /// gives the same bits and saves a sweep.
  bool kick_is_owed_ = false;
};

}  // namespace carom::dynamics
