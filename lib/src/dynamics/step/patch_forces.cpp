#include "dynamics/step/patch_forces.hpp"

#include <algorithm>
#include <cstring>

#include "dynamics/neighbors/candidate_filter.hpp"

namespace carom::dynamics {
namespace {

/// Above this share of contacts among the candidates, evaluating all costs less than picking them out.
constexpr double kDenseShare = 0.7;

bool has_bit(std::uint64_t word, std::size_t bit) { return (word >> bit & 1) != 0; }

/// The candidates will ask for all of these, and in no order that the processor could foresee.
[[gnu::noinline]] void prefetch_balls(const Patch& patch, const BallStore& balls) {
  const auto touch = [](const auto& x) { (void)*reinterpret_cast<const volatile char*>(&x); };
  for (const Slot slot : patch.halo) {
    touch(balls.motion[slot]);
    touch(balls.sphere[slot]);
  }
  for (Slot slot = patch.begin; slot < patch.end; ++slot) touch(balls.motion[slot]);
  for (Slot slot = patch.begin; slot < patch.end; slot += 2) touch(balls.sphere[slot]);
}

[[gnu::always_inline]] inline void prefetch_word(const Patch& patch, std::size_t word) {
  constexpr std::size_t kInLine = 8;
  for (std::size_t k = 0; k < kWord; k += kInLine)
    __builtin_prefetch(&patch.candidates.data()[word * kWord + k]);
  for (std::size_t k = 0; k < kWord * patch.history_width; k += kInLine)
    __builtin_prefetch(patch.history_of_word(word) + k, 1);
}

}  // namespace

void PatchForces::clear_sums(const Patch& patch) {
  sums_.reset(patch.size() + 1);
  std::memset(static_cast<void*>(sums_.data()), 0, sums_.size() * sizeof(LoadSum));
}

/// Calls `keep(contact, lane, was_live)` for each that lives on.
template <class Keep>
void PatchForces::run_filtered_pairs(const Setup& setup, const BallStore& balls, Patch& patch,
                                     const Keep& keep) {
  filter_candidates(patch, balls, setup.cell, setup.law->reach(), in_reach_);
  std::array<std::uint32_t, laws::kBatchSize> contacts;
  std::size_t count = 0;
  const auto run = [&] {
    const laws::ContactBatch& batch = runner_.run_added();
    add_loads(batch, runner_.pairs(), patch, sums_.data());
    for_each_bit(batch.live, [&](std::size_t k) { keep(contacts[k], k, has_bit(batch.remembered, k)); });
    for_each_bit(first_bits(std::exchange(count, 0)) & ~batch.live, [&](std::size_t k) {
      in_reach_[contacts[k] / kWord] &= ~(std::uint64_t{1} << contacts[k] % kWord);
    });
  };
  const Motion* const motions = balls.contact_motion();
  for (std::size_t word = 0; word < in_reach_.size(); ++word) {
    for_each_bit(in_reach_[word], [&](std::size_t bit) {
      const std::size_t contact = contacts[count++] = static_cast<std::uint32_t>(word * kWord + bit);
      __builtin_prefetch(&motions[patch.candidates[contact].i]);
      __builtin_prefetch(&motions[patch.candidates[contact].j]);
      if (runner_.add(patch, contact)) run();
    });
  }
  if (runner_.has_any()) run();
  for (std::size_t word = 0; word < in_reach_.size(); ++word) patch.set_live(word, in_reach_[word]);
}

/// Calls `keep(contact, lane, load)` for each that lives on, and drops the others.
template <class Keep>
void PatchForces::run_walls(Patch& patch, const Keep& keep) {
  const std::size_t end = patch.contact_end();
  std::size_t kept = patch.candidates.size();
  for (std::size_t first = kept; first < end; first += laws::kBatchSize) {
    for (std::size_t contact = first; contact < std::min(end, first + laws::kBatchSize); ++contact)
      runner_.add(patch, contact);
    const laws::ContactBatch& batch = runner_.run_added();
    for_each_bit(batch.live, [&](std::size_t k) {
      if (kept != first + k) {
        patch.wall_contact(kept) = patch.wall_contact(first + k);
        patch.history(kept).assign(patch.history(first + k), patch.history_width);
      }
      keep(kept, k, Load{batch.force[k], batch.torque_a[k]});
      WallContact& contact = patch.wall_contact(kept++);
      contact.is_new = false;
      LoadSum& sum = sums_[contact.slot - patch.begin];
      sum = {0, {sum.load.force + contact.load.force, sum.load.torque + contact.load.torque}, sum.terms + 1};
    });
  }
  if (kept == end) return;
  patch.wall_contacts.resize(kept - patch.candidates.size());
  patch.wall_history.resize(patch.wall_contacts.size() * patch.history_width);
}

void PatchForces::advance(const Setup& setup, const BallStore& balls, Patch& patch) {
  clear_sums(patch);
  const auto keep_history = [&](std::size_t contact, std::size_t lane) {
    patch.history(contact).assign(runner_.history(lane), patch.history_width);
  };
  if (static_cast<double>(patch.live_count) > kDenseShare * static_cast<double>(patch.candidates.size())) {
    patch.find_halo();
    prefetch_balls(patch, balls);
    for (std::size_t word = 0; word < patch.live.size(); ++word) {
      if (word + 1 < patch.live.size()) prefetch_word(patch, word + 1);
      add_loads(runner_.run_word(patch, word), &patch.candidates[word * kWord], patch, sums_.data());
    }
  } else {
    run_filtered_pairs(setup, balls, patch,
                       [&](std::size_t contact, std::size_t lane, bool) { keep_history(contact, lane); });
  }
  patch.count_live();
  run_walls(patch, [&](std::size_t contact, std::size_t lane, const Load& load) {
    keep_history(contact, lane);
    patch.wall_contact(contact).load = load;
  });
}

void PatchForces::replay(const Setup& setup, const BallStore& balls, Patch& patch) {
  clear_sums(patch);
  beside_fresh_.clear();
  newly_touched_.clear();
  const auto note = [&](Pair pair, bool is_new) {
    const bool is_fresh = balls.is_fresh(pair.i) || balls.is_fresh(pair.j);
    std::vector<Slot>& slots = is_fresh ? beside_fresh_ : newly_touched_;
    if (is_fresh || is_new) slots.insert(slots.end(), {pair.i, pair.j});
    return is_fresh || is_new;
  };
  run_filtered_pairs(setup, balls, patch, [&](std::size_t contact, std::size_t, bool was_live) {
    note(patch.candidates[contact], !was_live);
  });
  patch.count_live();
  // A wall has moved on since, so only the load that the step left can tell what its contact did.
  run_walls(patch, [&](std::size_t contact, std::size_t, const Load& load) {
    if (note(patch.slots(contact), patch.wall_contact(contact).is_new))
      patch.wall_contact(contact).load = load;
  });
}

}  // namespace carom::dynamics
