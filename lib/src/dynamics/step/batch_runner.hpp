#pragma once

#include <span>

#include "dynamics/step/batch_loader.hpp"
#include "dynamics/step/trouble.hpp"

namespace carom::dynamics {

/// One thread's batch, and the way of some contacts through a force law.
class BatchRunner {
 public:
  enum class Mode : std::uint8_t {
    /// The history grows by a step.
    advance,
    /// The forces of the latest step are worked out again, from the velocities that it saw and the history
    /// that it
    /// left. Those of a fresh ball are worked out for the first time.
    replay,
  };

  /// Holds until the next call, and begins a new report.
  void start(const Setup& setup, const BallStore& balls, Mode mode, double dt, double deepest_overlap);

  /// Evaluates a word of the patch's candidates where they lie. Only for Mode::advance.
  const laws::ContactBatch& run_word(Patch& patch, std::size_t word);

  /// Adds a contact to the next batch, which then has only pairs or only walls. True if that is now full.
  bool add(const Patch& patch, std::size_t contact) {
    histories_[count_] = patch.history(contact);
    if (patch.is_wall(contact)) {
      walls_[count_] = patch.wall_contact(contact);
      remembered_ |= std::uint64_t{!walls_[count_].is_new} << count_;
    } else {
      pairs_[count_] = patch.candidates[contact];
      remembered_ |= std::uint64_t{patch.is_live(contact)} << count_;
    }
    has_walls_ = patch.is_wall(contact);
    return ++count_ == laws::kBatchSize;
  }
  bool has_any() const { return count_ > 0; }
  /// Evaluates those, with a copy of their history.
  const laws::ContactBatch& run_added();

  /// Of the latest batch.
  const Pair* pairs() const { return pairs_.data(); }
  ConstHistory history(std::size_t k) const { return {batch_.history + k, laws::kBatchSize}; }

  // Since start().
  double deepest_overlap() const { return deepest_overlap_; }
  const Trouble& trouble() const { return trouble_; }

 private:
  template <class Contact>
  void evaluate(const Contact* contacts, std::size_t count, std::uint64_t remembered, double* history);

  std::optional<BatchSource> source_;
  const BallStore* balls_ = nullptr;
  std::size_t history_width_ = 0;
  double deepest_overlap_ = 0;
  Trouble trouble_;

  std::size_t count_ = 0;
  bool has_walls_ = false;
  std::uint64_t remembered_ = 0;
  std::array<Pair, laws::kBatchSize> pairs_{};
  std::array<ConstHistory, laws::kBatchSize> histories_;
  std::array<WallContact, laws::kBatchSize> walls_;
  parallel::Buffer<double> history_;
  laws::ContactBatch batch_;
};

}  // namespace carom::dynamics
