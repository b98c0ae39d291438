#pragma once

#include "carom/state.hpp"
#include "dynamics/step/engine.hpp"

// A State in pieces, so that nobody needs room for a copy of the whole. Its *summary* is all that does not
// grow with the balls, and a *piece* has some of the rest: balls with their external forces, contacts, and
// events.
namespace carom::dynamics {

State summary_of(Engine& engine);

/// Gives a process's balls by ascending id, each with the contacts that it owns.
class StatePieces {
 public:
  /// The engine must not change while this is in use.
  explicit StatePieces(Engine& engine);

  std::size_t ball_count() const { return slots_.size(); }
  /// How many balls suit a piece: a small share of the memory, and yet not too many pieces.
  static std::size_t usual_size(std::size_t balls) { return std::max<std::size_t>(balls / 128, 2048); }

  bool has_more() const;
  /// Up to `count` balls, and a few times as many events.
  State next(std::size_t count);

 private:
  void add_contacts(Slot slot, std::vector<ContactState>& contacts) const;

  Engine& engine_;
  ContactSet touching_;
  std::vector<Slot> slots_;
  /// By slot: the first of the ball's own pairs among its patch's contacts, if it has any.
  std::vector<std::uint32_t> first_pairs_;
  std::size_t given_balls_ = 0, given_begun_ = 0, given_events_ = 0;
};

/// Replaces an engine's state. Each call throws Error for what is not valid, and nothing changes before
/// finish().
class Restorer {
 public:
  /// Takes only the summary of `state`.
  Restorer(const State& state, Engine& engine);

  void reserve(std::size_t balls, std::size_t contacts);
  void add(const State& piece);
  /// Of the balls so far.
  const BallStore& balls() const { return balls_; }
  void finish() &&;

 private:
  const State& summary_;
  Engine& engine_;
  std::vector<PourState> pours_;
  std::vector<Tally> outlets_;
  std::optional<LoadTotals> averages_;
  BallStore balls_;
  parallel::Buffer<Vec3> external_forces_;
  ContactArchive archive_;
  EventLog events_;
  Id above_all_ = 0;
  bool ids_may_repeat_ = false;
};

/// Gives the pairs of a restored engine their states, piece by piece and with no copy of them all. Contacts
/// with walls cannot wait for this, since they are told apart by their states.
class PairRestorer {
 public:
  explicit PairRestorer(Engine& engine);

  /// Passes over any that do not touch, or are another process's. Throws Error for one that is not valid.
  void add(const std::vector<ContactState>& pairs);

 private:
  std::optional<Slot> slot_of(Id id) const;

  Engine& engine_;
  ContactSet touching_;
  /// With the ghosts, by ascending id.
  std::vector<std::pair<Id, Slot>> slots_;
};

State save(Engine& engine);
void restore(const State& state, Engine& engine);

}  // namespace carom::dynamics
