// How an engine makes bonds. A bond is a contact whose history says so, and needs nothing else to be kept.
#include <algorithm>
#include <atomic>
#include <string>

#include "carom/error.hpp"
#include "dynamics/step/engine.hpp"
#include "geometry/limits.hpp"
#include "parallel/collect.hpp"

namespace carom::dynamics {
namespace {

using IdList = std::vector<std::array<Id, 2>>;

/// Which candidates one call joins.
class BondRule {
 public:
  BondRule(const Bonds& kind, std::optional<std::span<const std::array<Id, 2>>> pairs,
           const ContactSet& contacts)
      : kind_(kind), contacts_(contacts), is_listed_(pairs || !kind.pairs.empty()) {
    for (const auto& [a, b] : pairs.value_or(kind.pairs)) listed_.push_back({std::min(a, b), std::max(a, b)});
    std::ranges::sort(listed_);
  }

  std::array<Id, 2> ids_of(Pair pair) const {
    return {contacts_.balls.id[pair.i], contacts_.balls.id[pair.j]};
  }

  /// The length of the bond, or 0 for none.
  double length_of(Pair pair) const {
    const BallStore& balls = contacts_.balls;
    const auto has_type = [&](Slot slot) {
      return kind_.types.empty() || std::ranges::count(kind_.types, balls.type[slot]) > 0;
    };
    if (is_listed_ ? !std::ranges::binary_search(listed_, ids_of(pair))
                   : !has_type(pair.i) || !has_type(pair.j))
      return 0;
    const double radii = balls.sphere[pair.i].radius + balls.sphere[pair.j].radius;
    const double distance = contacts_.separation_of(pair).distance;
    return laws::Beams::is_within_gap(distance, radii, kind_.gap) ? distance : 0;
  }

  /// Throws Error for the first listed pair that cannot be joined. Two frozen balls need no bond.
  void check_list(const Setup& setup, std::size_t number) const {
    if (listed_.empty()) return;
    IdList found = setup.ranks->gathered(parallel::collect<std::array<Id, 2>>(
        contacts_.patches.size(), 1, setup.team, [&](std::size_t index, IdList& own) {
          const Patch& patch = contacts_.patches[index];
          for (const Pair pair : patch.candidates) {
            if (patch.holds(pair.i) && length_of(pair) > 0) own.push_back(ids_of(pair));
          }
        }));
    std::vector<Id> frozen;
    const BallStore& balls = contacts_.balls;
    for (std::size_t slot = 0; slot < balls.size(); ++slot) {
      if (balls.motion[slot].frozen != 0 && !balls.is_vacant(slot)) frozen.push_back(balls.id[slot]);
    }
    frozen = setup.ranks->gathered(std::move(frozen));
    std::ranges::sort(frozen);
    std::ranges::sort(found);
    for (const auto& pair : listed_) {
      const auto is_frozen = [&](Id id) { return std::ranges::binary_search(frozen, id); };
      if (std::ranges::binary_search(found, pair) || std::ranges::all_of(pair, is_frozen)) continue;
      throw Error("bonds " + std::to_string(number) + ": the ids " + std::to_string(pair[0]) + " and " +
                  std::to_string(pair[1]) + " are not of two balls within the gap of " + to_text(kind_.gap));
    }
  }

 private:
  const Bonds& kind_;
  ContactSet contacts_;
  bool is_listed_;
  IdList listed_;
};

/// Counts those that the patch owns. A pair that joins two patches is bonded alike in both.
Joined bond_in(Patch& patch, const BondRule& rule, std::size_t kind, const Setup& setup, BallStore& balls) {
  Joined owned;
  for (std::size_t contact = 0; contact < patch.candidates.size(); ++contact) {
    const Pair pair = patch.candidates[contact];
    const History history = patch.history(contact);
    const History own = setup.bond_history(history);
    const double length = rule.length_of(pair);
    if (!(length > 0)) continue;
    ++owned.eligible;
    if (setup.beams.is_bonded({own.first, own.stride})) continue;
    history.clear(setup.history_width);
    own[laws::Beams::kKind] = static_cast<double>(kind + 1);
    own[laws::Beams::kLength] = length;
    patch.make_live(contact);
    for (const Slot slot : {pair.i, pair.j}) {
      if (patch.holds(slot) && !balls.load_terms.empty()) balls.load_terms[slot] = BallStore::kOutdated;
    }
    owned.made += patch.owns(contact) ? 1 : 0;
  }
  return owned;
}

}  // namespace

Joined Engine::bond(std::size_t kind, std::optional<std::span<const std::array<Id, 2>>> pairs) {
  const std::vector<Bonds>& kinds = setup_.options.bonds;
  if (kind >= kinds.size())
    throw Error("there is no kind of bond " + std::to_string(kind) + "; the options have " +
                std::to_string(kinds.size()));
  settle(false);
  const BondRule rule(kinds[kind], pairs, as_last_found());
  rule.check_list(setup_, kind);
  close_step();
  note_change();
  // A rebuild brings the ghosts' loads and half steps up to date.
  list_.make_stale();
  std::atomic<std::uint64_t> made = 0;
  std::atomic<std::uint64_t> eligible = 0;
  setup_.team.for_each_block_without_fail(
      patches().size(), 1, [&](std::size_t index, std::size_t, std::size_t) {
        const Joined own = bond_in(patches()[index], rule, kind, setup_, state_.balls);
        made += own.made;
        eligible += own.eligible;
      });
  return {setup_.ranks->total(made), setup_.ranks->total(eligible)};
}

void Engine::start_bonds() {
  std::vector<std::uint64_t>& started = state_.started_bonds;
  for (std::size_t kind = 0; kind < setup_.options.bonds.size(); ++kind) {
    // Half a step, so that rounding cannot put it off by one.
    if (state_.time() + 0.5 * setup_.options.dt < setup_.options.bonds[kind].start ||
        std::ranges::count(started, kind) > 0)
      continue;
    started.reserve(started.size() + 1);
    if (bond(kind).eligible == 0)
      throw Error("bonds " + std::to_string(kind) +
                  ": at their start, no two balls that they could join are within the gap of " +
                  to_text(setup_.options.bonds[kind].gap) +
                  "; widen it, or give a start by which the balls have settled");
    started.push_back(kind);
  }
}

}  // namespace carom::dynamics
