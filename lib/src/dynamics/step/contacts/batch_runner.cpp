#include "dynamics/step/contacts/batch_runner.hpp"

#include <algorithm>

#include "dynamics/step/contacts/patch_loads.hpp"

namespace carom::dynamics {
namespace {

bool has_fresh_ball(Pair pair, const BallStore& balls) {
  return balls.is_fresh(pair.i) || balls.is_fresh(pair.j);
}
bool has_fresh_ball(const WallContact& contact, const BallStore& balls) {
  return balls.is_fresh(contact.slot);
}

std::size_t padded(std::size_t count) { return (count + kMostLanes - 1) / kMostLanes * kMostLanes; }

}  // namespace

void BatchRunner::start(const Setup& setup, const BallStore& balls, Mode mode, double dt,
                        double deepest_overlap) {
  assert(mode == Mode::replay || balls.half_step.empty());
  source_.emplace(setup, balls.sphere.data(), balls.contact_motion(), balls.may_have_frozen,
                  setup.force_law->needs(), setup.reach);
  balls_ = &balls;
  history_width_ = setup.history_width;
  history_.reset(history_width_ * laws::kBatchSize);
  batch_.dt = dt;
  batch_.advances = mode == Mode::advance;
  deepest_overlap_ = deepest_overlap;
  trouble_ = {};
  breaks_.clear();
}

template <class Contact>
void BatchRunner::evaluate(const Contact* contacts, std::size_t count, std::uint64_t remembered,
                           double* history) {
  std::uint64_t fresh = 0;
  for (std::size_t k = 0; !balls_->fresh.empty() && k < count; ++k)
    fresh |= std::uint64_t{has_fresh_ball(contacts[k], *balls_)} << k;
  batch_.size = source_->needs.padding ? padded(count) : count;
  batch_.remembered = remembered;
  batch_.history = history;
  batch_.broken = batch_.sheared = 0;
  load_batch(*source_, contacts, ~fresh, batch_, deepest_overlap_);
  const std::uint64_t in_reach = batch_.live &= first_bits(count);
  source_->setup.force_law->evaluate(batch_);
  batch_.size = count;
  batch_.live &= in_reach;
  for_each_bit(source_->setup.options.record_events ? batch_.broken & in_reach : 0, [&](std::size_t k) {
    const ContactKey key = key_of(contacts[k], *balls_);
    breaks_.push_back({0, key.a, key.b, (batch_.sheared >> k & 1) != 0});
  });

  for_each_bit(blown_up(batch_), [&](std::size_t k) {
    for (laws::VectorColumns* result : {&batch_.force, &batch_.torque_a, &batch_.torque_b})
      result->x[k] = result->y[k] = result->z[k] = 0;
    History{history + k, laws::kBatchSize}.clear(history_width_);
    // Any other has been reported by the step that is replayed.
    if (batch_.advances || (fresh >> k & 1) != 0) trouble_.add({.blow_up = key_of(contacts[k], *balls_)});
  });
}

const laws::LawBatch& BatchRunner::run_word(Patch& patch, std::size_t word) {
  assert(batch_.advances);
  const std::size_t first = word * kWord;
  evaluate(&patch.candidates[first], std::min(kWord, patch.candidates.size() - first), patch.live[word],
           patch.history_of_word(word));
  // The law has written to the history of every lane that it went through, be that a contact or not.
  const std::uint64_t written = first_bits(std::min(kWord, batch_.size + kMostLanes));
  for_each_bit(written & ~batch_.live,
               [&](std::size_t k) { History{batch_.history + k, kWord}.clear(history_width_); });
  patch.live[word] = batch_.live;
  return batch_;
}

template <class Contact>
void BatchRunner::evaluate_copy(std::array<Contact, laws::kBatchSize>& contacts, std::size_t count,
                                std::uint64_t remembered, std::size_t stride) {
  const std::size_t lanes = padded(count);
  std::fill(contacts.data() + count, contacts.data() + lanes, contacts[count - 1]);
  std::fill(histories_.data() + count, histories_.data() + lanes, histories_[count - 1]);
  for (std::size_t column = 0; column < history_width_; ++column) {
    double* const copy = &history_[column * laws::kBatchSize];
#pragma GCC unroll 8
    for (std::size_t k = 0; k < lanes; ++k) copy[k] = histories_[k][column * stride];
  }
  evaluate(contacts.data(), count, remembered, history_.data());
  if (!batch_.advances) return;
  for_each_bit(first_bits(count) & ~batch_.live,
               [&](std::size_t k) { History{&history_[k], laws::kBatchSize}.clear(history_width_); });
  for (std::size_t column = 0; column < history_width_; ++column) {
    const double* const copy = &history_[column * laws::kBatchSize];
#pragma GCC unroll 8
    for (std::size_t k = 0; k < count; ++k) histories_[k][column * stride] = copy[k];
  }
}

const laws::LawBatch& BatchRunner::run_pairs(Patch& patch, std::span<const std::uint32_t> contacts) {
  const Pair* const candidates = patch.candidates.data();
  const std::uint64_t* const live = patch.live.data();
  double* const history = patch.pair_history;
  const std::size_t word_numbers = kWord * history_width_;
  std::uint64_t remembered = 0;
  for (std::size_t k = contacts.size(); k-- > 0;) {
    const std::size_t contact = contacts[k];
    pairs_[k] = candidates[contact];
    histories_[k] = history + contact / kWord * word_numbers + contact % kWord;
    remembered = 2 * remembered + (live[contact / kWord] >> contact % kWord & 1);
  }
  evaluate_copy(pairs_, contacts.size(), remembered, kWord);
  return batch_;
}

const laws::LawBatch& BatchRunner::run_walls(Patch& patch, std::size_t first, std::size_t count) {
  std::uint64_t remembered = 0;
  for (std::size_t k = 0; k < count; ++k) {
    walls_[k] = patch.wall_contact(first + k);
    histories_[k] = patch.history(first + k).first;
    remembered |= std::uint64_t{!walls_[k].is_new} << k;
  }
  evaluate_copy(walls_, count, remembered, 1);
  return batch_;
}

const laws::LawBatch& BatchRunner::run_pairs(std::span<const ContactPlace> contacts) {
  assert(!batch_.advances);
  for (std::size_t k = 0; k < contacts.size(); ++k) {
    const auto [patch, contact] = contacts[k];
    pairs_[k] = patch->candidates[contact];
    histories_[k] = patch->history_of_word(contact / kWord) + contact % kWord;
  }
  evaluate_copy(pairs_, contacts.size(), first_bits(contacts.size()), kWord);
  return batch_;
}

}  // namespace carom::dynamics
