#pragma once

#include <span>
#include <vector>

#include "dynamics/neighbors/patch.hpp"

namespace carom::dynamics {

/// The patches that cover a process's slots, and the memory of their pairs.
class PatchSet {
 public:
  explicit PatchSet(std::size_t history_width) : history_width_(history_width) {}

  /// For the patches that are made from now on.
  void set_history_width(std::size_t width) { history_width_ = width; }

  std::span<Patch> all() { return {patches_.data(), count_}; }
  std::span<const Patch> all() const { return {patches_.data(), count_}; }
  /// The slots below this have a patch.
  std::size_t end() const { return count_ == 0 ? 0 : patches_[count_ - 1].end; }

  std::size_t index_of(Slot slot) const {
    assert(slot < end());
    std::size_t index = first_in_block_[slot / kLookupBlock];
    while (patches_[index].end <= slot) ++index;
    return index;
  }

  /// Of the candidates and their history.
  std::size_t bytes_of_pairs() const {
    return storage_.candidates.size() * sizeof(Pair) + storage_.history.size() * sizeof(double);
  }

  /// Changes whenever the candidates do.
  std::uint64_t version() const { return version_; }

  void clear() { count_ = 0; }
  /// The same, and gives the memory of the pairs back.
  void release();
  /// Covers the slots from end() up to `end` with about equal patches, which have no candidates yet.
  void extend(std::size_t end, std::size_t threads);

  // A new list is made in two stages, so that the search can give its memory back between them.

  /// Gives each patch room for so many candidates, which the caller fills and may then shorten.
  void make_room(std::span<const std::size_t> candidates);
  /// Gives all candidates their history, which is unspecified until start_history().
  void make_history();
  /// Pads the candidates, and makes none of them a contact.
  static void start_history(Patch& patch);

  /// Adds pairs of slots, in any order, to the patches of both balls. The others keep their history.
  void insert(std::span<const Pair> pairs, const BallStore& balls, const parallel::Team& team);

  /// The patches that have any of these balls, in a slot or in a candidate, with their flags set to say so.
  std::vector<std::size_t> mark_around(std::span<const Slot> slots, const parallel::Team& team);
  void mark_all();

 private:
  static constexpr std::size_t kLookupBlock = 64;

  std::size_t history_width_;
  /// Those past the count keep their buffers warm.
  std::vector<Patch> patches_;
  std::size_t count_ = 0;
  std::uint64_t version_ = 0;
  /// For each block of slots: the patch of its first.
  std::vector<std::uint32_t> first_in_block_;
  PairStorage storage_;
};

}  // namespace carom::dynamics
