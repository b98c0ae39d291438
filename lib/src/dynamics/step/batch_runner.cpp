#include "dynamics/step/batch_runner.hpp"

#include <algorithm>

#include "dynamics/step/load_sums.hpp"

namespace carom::dynamics {
namespace {

bool has_fresh_ball(Pair pair, const BallStore& balls) {
  return balls.is_fresh(pair.i) || balls.is_fresh(pair.j);
}
bool has_fresh_ball(const WallContact& contact, const BallStore& balls) {
  return balls.is_fresh(contact.slot);
}

}  // namespace

void BatchRunner::start(const Setup& setup, const BallStore& balls, Mode mode, double dt,
                        double deepest_overlap) {
  assert(mode == Mode::replay || balls.half_step.empty());
  source_.emplace(setup, balls.sphere.data(), balls.contact_motion(), balls.may_have_frozen,
                  setup.force_law->needs(), setup.law->reach());
  balls_ = &balls;
  history_width_ = setup.history_width;
  history_.reset(history_width_ * laws::kBatchSize);
  batch_.dt = dt;
  batch_.advances = mode == Mode::advance;
  deepest_overlap_ = deepest_overlap;
  trouble_ = {};
  count_ = remembered_ = 0;
}

template <class Contact>
void BatchRunner::evaluate(const Contact* contacts, std::size_t count, std::uint64_t remembered,
                           double* history) {
  std::uint64_t fresh = 0;
  for (std::size_t k = 0; !balls_->fresh.empty() && k < count; ++k)
    fresh |= std::uint64_t{has_fresh_ball(contacts[k], *balls_)} << k;
  batch_.size = count;
  batch_.remembered = remembered;
  batch_.history = history;
  load_batch(*source_, contacts, ~fresh, batch_, deepest_overlap_);
  batch_.live = batch_.in_reach;
  source_->setup.force_law->evaluate(batch_);
  assert((batch_.live & ~batch_.in_reach) == 0);

  for_each_bit(blown_up(batch_), [&](std::size_t k) {
    for (laws::VectorColumns* result : {&batch_.force, &batch_.torque_a, &batch_.torque_b})
      result->x[k] = result->y[k] = result->z[k] = 0;
    History{history + k, laws::kBatchSize}.clear(history_width_);
    // Any other has been reported by the step that is replayed.
    if (batch_.advances || (fresh >> k & 1) != 0) trouble_.add({.blow_up = key_of(contacts[k], *balls_)});
  });
}

const laws::ContactBatch& BatchRunner::run_word(Patch& patch, std::size_t word) {
  assert(batch_.advances);
  const std::size_t first = word * kWord;
  evaluate(&patch.candidates[first], std::min(kWord, patch.candidates.size() - first), patch.live[word],
           patch.history_of_word(word));
  // The law has written to the history of every lane that it went through.
  patch.live[word] = first_bits(std::min(kWord, batch_.size + kMostLanes));
  patch.set_live(word, batch_.live);
  return batch_;
}

const laws::ContactBatch& BatchRunner::run_added() {
  const std::size_t count = std::exchange(count_, 0);
  const std::size_t padded = (count + kMostLanes - 1) / kMostLanes * kMostLanes;
  std::fill(&histories_[count - 1] + 1, histories_.data() + padded, histories_[count - 1]);
  for (std::size_t column = 0; column < history_width_; ++column) {
    for (std::size_t k = 0; k < padded; ++k) history_[column * laws::kBatchSize + k] = histories_[k][column];
  }
  const auto run = [&](auto& contacts) {
    std::fill(contacts.data() + count, contacts.data() + padded, contacts[count - 1]);
    evaluate(contacts.data(), count, std::exchange(remembered_, 0), history_.data());
  };
  has_walls_ ? run(walls_) : run(pairs_);
  return batch_;
}

}  // namespace carom::dynamics
