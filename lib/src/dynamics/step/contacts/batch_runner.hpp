#pragma once

#include <span>

#include "dynamics/step/contacts/batch_loader.hpp"
#include "dynamics/step/trouble.hpp"

namespace carom::dynamics {

/// One thread's batch, and the way of some contacts through a force law.
class BatchRunner {
 public:
  enum class Mode : std::uint8_t {
    /// The history grows by a step.
    advance,
    /// The latest step's forces are worked out again, from the velocities that it saw and the history
    /// that it left. Those of a fresh ball are worked out for the first time.
    replay,
  };

  /// Holds until the next call, and begins a new report.
  void start(const Setup& setup, const BallStore& balls, Mode mode, double dt, double deepest_overlap);

  /// Evaluates a word of the patch's candidates where they lie. Only for Mode::advance.
  const laws::LawBatch& run_word(Patch& patch, std::size_t word);
  /// These take at most a batch of contacts, by their numbers, and work on a copy of their history.
  /// Mode::advance writes it back for those that live on.
  const laws::LawBatch& run_pairs(Patch& patch, std::span<const std::uint32_t> contacts);
  const laws::LawBatch& run_walls(Patch& patch, std::size_t first, std::size_t count);
  /// Only for Mode::replay.
  const laws::LawBatch& run_pairs(std::span<const ContactPlace> contacts);

  /// Of the latest run_pairs().
  const Pair* pairs() const { return pairs_.data(); }

  // Since start().
  double peak_overlap() const { return deepest_overlap_; }
  const Trouble& trouble() const { return trouble_; }
  /// Only if events are recorded, and without their step.
  const std::vector<BondBreak>& breaks() const { return breaks_; }

 private:
  template <class Contact>
  void evaluate(const Contact* contacts, std::size_t count, std::uint64_t remembered, double* history);
  template <class Contact>
  void evaluate_copy(std::array<Contact, laws::kBatchSize>& contacts, std::size_t count,
                     std::uint64_t remembered, std::size_t stride);

  std::optional<BatchSource> source_;
  const BallStore* balls_ = nullptr;
  std::size_t history_width_ = 0;
  double deepest_overlap_ = 0;
  Trouble trouble_;
  std::vector<BondBreak> breaks_;

  std::array<Pair, laws::kBatchSize> pairs_{};
  std::array<WallContact, laws::kBatchSize> walls_;
  /// The first number of each contact's own history.
  std::array<double*, laws::kBatchSize> histories_;
  parallel::Buffer<double> history_;
  laws::LawBatch batch_;
};

}  // namespace carom::dynamics
