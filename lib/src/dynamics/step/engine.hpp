#pragma once

#include <any>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "carom/world.hpp"
#include "dynamics/neighbors/verlet_list.hpp"
#include "dynamics/neighbors/walls.hpp"
#include "dynamics/state/clock.hpp"
#include "dynamics/state/event_log.hpp"
#include "dynamics/step/inflow.hpp"
#include "dynamics/step/integrator.hpp"
#include "dynamics/step/load_totals.hpp"
#include "dynamics/step/outlets.hpp"
#include "laws/contact_law.hpp"

namespace carom::dynamics {

/// A World's workings: its balls, and the stages of a step.
class Engine {
 public:
  /// Throws Error for an option out of range.
  explicit Engine(const WorldOptions& given);
  static Engine& of(const World& world) { return *world.engine_; }

  void step(std::uint64_t count);

  /// Throws Error if a failure has left the processes at different points of their steps.
  void check_in_step();

  /// The contacts at the balls' present places.
  ContactSet touching();
  /// For a contact of touching() that its patch owns.
  ContactState state_of(std::size_t patch, std::size_t contact);

  void set_state(std::size_t patch, std::size_t contact, const ContactState& state) {
    law_->set_state(as_last_found(), patch, contact, state);
  }

  /// As World::add.
  std::vector<Id> add(const Balls& added);
  /// Adds this process's share of `count` balls, which have the next ids.
  std::vector<Id> add_share(const Balls& own, std::uint64_t count);
  /// As World::remove.
  void remove(std::span<const Id> ids);

  /// Call before adding, removing or replacing balls. Keeps the contacts' states, which outlive the slots.
  void let_go_of_slots();

  /// Throws Error, and sets none, for an unknown id or a force out of range.
  void set_force(std::span<const Id> ids, std::span<const Vec3> forces);

  /// For when all balls are replaced before a step could report it.
  void forget_failed_step() {
    law_->take_blow_up();
    is_within_step_ = false;
  }

  const laws::ContactLaw& law() const { return *law_; }
  std::span<const PourSource> sources() const { return sources_; }
  std::size_t own_size() const { return balls.size() - vacant_slots_; }
  std::size_t size() const { return ranks->total(own_size()); }
  double time() const { return time_at(clock, steps); }

  const WorldOptions options;
  const parallel::Team team;
  const PeriodicCell cell;
  const laws::Materials materials;
  WorldStats stats;
  std::unique_ptr<Decomposition> ranks = std::make_unique<Decomposition>();
  BallStore balls;
  Walls walls;
  Outlets outlets;
  /// One for each pour.
  std::vector<PourState> pours;
  /// Up to date whenever the contacts are not known.
  ContactArchive archive;
  EventLog events;
  /// None unless the host has asked for them.
  std::optional<LoadTotals> averages;
  /// In this process, at the end of any step.
  parallel::Highest deepest_overlap;
  std::uint64_t steps = 0;
  Clock clock{options.dt};
  Id next_id = 0;
  double remainder = 0;
  /// What the world was made from, for its checkpoints to record. The engine never looks at it.
  std::any origin;

 private:
  void pour();
  void take_step();
  void keep_only_own_balls();
  Travel integrate(Pass pass);
  void close_step();
  void find_contacts(bool stepped);
  void archive_contacts();
  void rebuild();
  void note_events();
  void report_trouble();
  ContactSet as_last_found() { return {balls, verlet_list_.patches(), cell}; }

  Integrator integrator_;
  VerletList verlet_list_;
  std::unique_ptr<laws::ContactLaw> law_;
  std::vector<PourSource> sources_;
  std::size_t vacant_slots_ = 0;
  /// For each worker: one patch's loads, which stay in its cache.
  std::vector<parallel::Buffer<laws::Load>> loads_;
  /// Empty unless it has been needed since the slots last changed.
  std::vector<Slot> slots_by_id_;
  bool contacts_known_ = false;
  bool is_within_step_ = false;
  /// Whether the latest step still lacks its closing kick.
  bool kick_is_owed_ = false;
};

}  // namespace carom::dynamics
