#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "carom/balls.hpp"
#include "carom/contact_key.hpp"
#include "carom/domain.hpp"
#include "carom/flow.hpp"
#include "carom/host/world_view.hpp"
#include "carom/live_contact.hpp"
#include "carom/options/bonds.hpp"
#include "carom/results/clump.hpp"
#include "carom/vec3.hpp"

namespace carom {

/// What a contact did in the latest step, and what it remembers for the next.
struct ContactState {
  ContactKey key{};
  Vec3 force{};  ///< On ball `a`.
  Vec3 torque_a{};
  Vec3 torque_b{};
  Vec3 sliding_spring{};
  Vec3 rolling_spring{};
  /// For Impulse: the push that the contact starts the next step with, to carry the weight that rests on it.
  double support = 0;
  /// For a wall: toward the ball. The next step knows the contact's spot by it.
  Vec3 wall_normal{};
};

/// What contacts remember beyond a ContactState: of cohesion, twisting, bonds or a custom law.
struct ContactHistory {
  std::string name{};
  /// As many for each of State::contacts, in their order.
  std::vector<double> numbers{};
};

/// A ball in the latest step. The first kick of the next one comes from this.
struct HalfStep {
  Id id = 0;
  /// The sum of what its contacts and the host's coupling gave it.
  Load load{};
  /// A tally of what went into that sum. If it no longer fits the ball, the sum is worked out again.
  std::uint32_t terms = 0;
  /// Those of the middle of the step, which its contacts saw.
  Vec3 velocity{};
  Vec3 spin{};
};

/// How far a pour has come.
struct PourState {
  Tally poured{};
  /// Those, and the balls that are waiting for room.
  Tally drawn{};
  /// Their places in the pour's supply, ascending.
  std::vector<std::uint64_t> waiting{};
};

/// What a world has added up over some steps, for an average.
struct LoadSums {
  std::uint64_t steps = 0;
  /// Each sum as terms that add up to it exactly: nine of the stress of hard balls' impulses, and then three
  /// of force and three of torque for each wall.
  std::vector<std::vector<double>> terms{};
};

/// What has crossed a probe's plane.
struct FlowSums {
  std::int64_t balls = 0;
  /// Terms that add up to it exactly.
  std::vector<double> mass{};
};

/// What a field's samples add up to.
struct FieldSums {
  std::uint64_t samples = 0;
  /// As many for each bin, or none before the first sample.
  std::vector<double> numbers{};
};

/// Steps have been `dt` long since the step `since_step`, which came at `since_time`.
struct Clock {
  double dt = 0;
  std::uint64_t since_step = 0;
  double since_time = 0;
};

/// What a wall's options and the time do not tell.
struct WallState {
  /// Takes its shape to where its `start` finds it. The moves of a mass or a servo are in it too.
  Pose move{};
  /// Along and about the free axes.
  Vec3 velocity{};
  Vec3 spin{};
  /// A servo's, once that has been chosen.
  double max_speed = 0;
};

/// A periodic cell that deforms, or has done so.
struct CellState {
  Domain domain{};
  /// Of its edges.
  Cell velocity{};
  /// On the axes that hold a pressure: the strain rate, and the part of it that has built up over time.
  Vec3 held_rate{};
  Vec3 lasting_rate{};
};

struct ClumpState {
  Clump clump{};
  /// Of its balls. If they no longer fit it, the clump is made anew from them.
  std::uint64_t digest = 0;
};

struct StageStart {
  std::uint64_t step = 0;
  double time = 0;

  friend constexpr bool operator==(const StageStart&, const StageStart&) = default;
};

/// How far a world has come in its stages.
struct StageProgress {
  /// Of each that has begun. The other members are about the latest.
  std::vector<StageStart> starts{};
  bool is_over = false;
  /// Whether that was by its `until`.
  bool is_met = false;
  /// How often in a row it has been found at rest, and the most kinetic energy that it was found with.
  std::uint64_t calm_looks = 0;
  double peak_energy = 0;
  /// The pivot of the wall that it measures, at its start.
  Vec3 wall_origin{};
  /// The first of its fills that is still to be made, after one has had no room.
  std::optional<std::uint64_t> next_fill{};
};

/// Everything that a World's next step reads or its reports depend on, apart from its options.
struct State {
  Balls balls{};
  /// One for each ball, or empty if there are none.
  std::vector<Vec3> external_forces{};
  /// Ascending. A contact that is missing here starts afresh.
  std::vector<ContactState> contacts{};
  /// With WorldOptions::record_events: the contacts that have begun and not ended, ascending.
  std::vector<ContactKey> begun{};
  /// One for each pour and each outlet, or empty to start them afresh.
  std::vector<PourState> pours{};
  std::vector<Tally> outlets{};
  std::uint64_t steps = 0;  ///< Steps taken so far.
  Id next_id = 0;           ///< The least id that a new ball may be given.
  double remainder = 0;     ///< Time that World::advance has been given and has not yet used.
  /// Those that World::take_events has not yet given out.
  std::vector<ContactEvent> events{};
  /// Since World::restart_averages(), if that has been called.
  std::optional<LoadSums> load_sums{};
  double peak_overlap = 0;  ///< At the end of any step so far.
  /// With a `dt` of 0, all steps have been as long as those of the world that takes this state.
  Clock clock{};
  /// As `external_forces`.
  std::vector<Vec3> external_torques{};
  /// Ascending by id. For a ball that is missing here, the forces are worked out anew from the springs.
  std::vector<HalfStep> half_steps{};
  /// If the latest step was divided: how often its last part was halved.
  std::uint64_t halvings = 0;
  /// One that is missing is zero.
  std::vector<ContactHistory> histories{};
  /// The places in WorldOptions::bonds of the kinds whose start has come.
  std::vector<std::uint64_t> started_bonds{};
  /// Those that World::take_breaks has not yet given out.
  std::vector<BondBreak> breaks{};
  /// One for each wall, or empty to start them afresh.
  std::vector<WallState> walls{};
  StageProgress stages{};
  /// None if the cell is that of the options.
  std::optional<CellState> cell{};
  /// Ascending by number. One that is missing here is made anew from its balls.
  std::vector<ClumpState> clumps{};
  /// For each ball, if there are clumps: where it is from its clump's center, along the principal axes.
  std::vector<Vec3> clump_offsets{};
  /// One for each probe and each field, or empty to start them afresh.
  std::vector<FlowSums> flows{};
  std::vector<FieldSums> fields{};
  /// If so, the world that takes this state refuses to step until World::set_coupling has been called.
  bool has_coupling = false;
  /// Since the latest check of a stage that ends on the pressure or a wall's force of hard balls.
  std::optional<LoadSums> stage_load_sums{};
};

}  // namespace carom
