#pragma once

#include <optional>
#include <vector>

#include "carom/state.hpp"
#include "dynamics/state/ball_store.hpp"
#include "dynamics/state/clock.hpp"
#include "dynamics/state/contact_archive.hpp"
#include "dynamics/state/event_log.hpp"
#include "dynamics/state/flow_tally.hpp"
#include "dynamics/state/load_totals.hpp"
#include "dynamics/state/step_parts.hpp"

namespace carom::dynamics {

/// All that a checkpoint holds of one process's part of a world, but for the walls. While there are patches,
/// they have the contacts' history in place of the archive.
struct WorldState {
  ContactArchive archive;
  Clock clock;
  /// One for each pour, and for each outlet.
  std::vector<PourState> pours;
  std::vector<Tally> outlets;
  BallStore balls{};
  EventLog events{};
  /// None unless the host has asked for them.
  std::optional<LoadTotals> averages{};
  /// A stage's own, since a log restarts the host's and must not change the run.
  std::optional<LoadTotals> stage_averages{};
  /// At the end of any step.
  double peak_overlap = 0;
  std::uint64_t steps = 0;
  Id next_id = 0;
  double remainder = 0;
  std::vector<std::uint64_t> started_bonds{};
  StageProgress stages{};
  /// None unless it has been asked to deform.
  std::optional<CellState> cell{};
  /// For each probe: what has crossed in this process.
  std::vector<FlowTally> flows{};
  /// For each field, and the same in all processes.
  std::vector<FieldSums> fields{};
  /// Whether it was saved with one, and the host has not set one since.
  bool awaits_coupling = false;

  double time() const { return time_at(clock, steps); }
  /// Those that a step adds to.
  template <class Visit>
  void for_each_average(const Visit& visit) {
    if (averages) visit(*averages);
    if (stage_averages && !stages.is_over) visit(*stage_averages);
  }
  std::size_t own_size() const { return balls.size() - balls.vacancies; }
};

}  // namespace carom::dynamics
