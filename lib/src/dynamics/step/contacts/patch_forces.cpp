#include "dynamics/step/contacts/patch_forces.hpp"

#include <algorithm>

#include "dynamics/neighbors/candidate_filter.hpp"
#include "parallel/prefetch.hpp"

namespace carom::dynamics {
namespace {

/// Above this share of contacts among the candidates, evaluating all costs less than picking them out.
constexpr double kDenseShare = 0.6;

Load shared_load(const WallContact& contact, const Load& whole) {
  const auto& [share, of_energy, lean] = contact.share;
  if (share == 1 && lean == Vec3{}) return whole;
  return {share * whole.force + dot(whole.force, contact.normal) * lean, share * whole.torque};
}

}  // namespace

void PatchForces::run_all_pairs(const BallStore& balls, Patch& patch, PatchLoads& loads) {
  // The candidates will ask for all of these, and in no order that the processor could foresee.
  patch.find_halo();
  for (const Slot slot : patch.halo) {
    parallel::fetch(&balls.motion[slot], 1);
    parallel::fetch(&balls.sphere[slot], 1);
  }
  parallel::fetch(&balls.motion[patch.begin], patch.size());
  parallel::fetch(&balls.sphere[patch.begin], patch.size());
  for (std::size_t word = 0; word < patch.live.size(); ++word) {
    const Pair* const pairs = &patch.candidates[word * kWord];
    if (word + 1 < patch.live.size()) {
      parallel::prefetch(pairs + kWord, kWord);
      parallel::prefetch(patch.history_of_word(word + 1), kWord * patch.history_width);
    }
    loads.add(runner_.run_word(patch, word), pairs);
  }
  patch.count_live();
}

/// Calls `note(contacts, batch)` for each batch.
template <class Note>
void PatchForces::run_filtered_pairs(const Setup& setup, const BallStore& balls, Patch& patch,
                                     PatchLoads& loads, const Note& note) {
  filter_candidates(patch, balls, setup.cell, setup.reach, in_reach_);
  picked_.reset(patch.candidates.size());
  std::uint32_t* next = picked_.data();
  const Motion* const motions = balls.contact_motion();
  const std::size_t width = patch.history_width;
  for (std::size_t word = 0; word < in_reach_.size(); ++word) {
    const Pair* const pairs = &patch.candidates[word * kWord];
    const double* const history = patch.history_of_word(word);
    for_each_bit(in_reach_[word], [&](std::size_t bit) {
      *next++ = static_cast<std::uint32_t>(word * kWord + bit);
      parallel::prefetch(&motions[pairs[bit].i], 1);
      parallel::prefetch(&motions[pairs[bit].j], 1);
      for (std::size_t column = 0; column < width; ++column)
        parallel::prefetch(&history[column * kWord + bit], 1);
    });
  }
  for (std::span<const std::uint32_t> rest(picked_.data(), next); !rest.empty();) {
    const std::span<const std::uint32_t> contacts = rest.first(std::min(rest.size(), laws::kBatchSize));
    rest = rest.subspan(contacts.size());
    const laws::LawBatch& batch = runner_.run_pairs(patch, contacts);
    loads.add(batch, runner_.pairs());
    note(contacts, batch);
    for_each_bit(first_bits(contacts.size()) & ~batch.live, [&](std::size_t k) {
      in_reach_[contacts[k] / kWord] &= ~(std::uint64_t{1} << contacts[k] % kWord);
    });
  }
  for (std::size_t word = 0; word < in_reach_.size(); ++word) patch.set_live(word, in_reach_[word]);
}

/// Drops the contacts that do not live on. The others keep the load that they have, unless
/// `takes_load(contact)`.
template <class TakesLoad>
void PatchForces::run_walls(Patch& patch, PatchLoads& loads, const TakesLoad& takes_load) {
  const laws::LawBatch* batch = nullptr;
  patch.erase_wall_contacts([&, end = patch.contact_end()](std::size_t number) {
    const std::size_t lane = (number - patch.candidates.size()) % laws::kBatchSize;
    if (lane == 0) batch = &runner_.run_walls(patch, number, std::min(laws::kBatchSize, end - number));
    if ((batch->live >> lane & 1) == 0) return true;
    WallContact& contact = patch.wall_contact(number);
    if (takes_load(contact)) contact.load = shared_load(contact, {batch->force[lane], batch->torque_a[lane]});
    contact.is_new = false;
    loads.add(contact.slot, contact.load);
    return false;
  });
}

void PatchForces::advance(const Setup& setup, const BallStore& balls, Patch& patch, PatchLoads& loads) {
  loads.start(patch, patch.live_count < patch.size());
  if (static_cast<double>(patch.live_count) > kDenseShare * static_cast<double>(patch.candidates.size())) {
    run_all_pairs(balls, patch, loads);
  } else {
    run_filtered_pairs(setup, balls, patch, loads, [](auto&&...) {});
  }
  run_walls(patch, loads, [](const WallContact&) { return true; });
}

void PatchForces::replay(const Setup& setup, const BallStore& balls, Patch& patch, PatchLoads& loads) {
  loads.start(patch, false);
  beside_fresh_.clear();
  newly_touched_.clear();
  const auto is_changed = [&](Pair pair, bool is_new) {
    const bool is_fresh = balls.is_fresh(pair.i) || balls.is_fresh(pair.j);
    for (const Slot slot : {pair.i, pair.j}) {
      if (is_fresh || is_new) (is_fresh ? beside_fresh_ : newly_touched_).push_back(slot);
    }
    return is_fresh || is_new;
  };
  run_filtered_pairs(setup, balls, patch, loads,
                     [&](std::span<const std::uint32_t> contacts, const laws::LawBatch& batch) {
                       for_each_bit(batch.live, [&](std::size_t k) {
                         is_changed(patch.candidates[contacts[k]], (batch.remembered >> k & 1) == 0);
                       });
                     });
  // A wall has moved on since, so only the load that the step left can tell what its contact did.
  run_walls(patch, loads, [&](const WallContact& contact) {
    return is_changed({contact.slot, contact.slot}, contact.is_new);
  });
}

}  // namespace carom::dynamics
