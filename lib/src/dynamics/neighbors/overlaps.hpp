#pragma once

#include <array>

#include "dynamics/neighbors/contact_set.hpp"

namespace carom::dynamics {

/// ContactSet::overlap_of, for a reader that goes through a patch's contacts in order. Where many touch, it
/// works out a whole word of them in vectors.
class Overlaps {
 public:
  Overlaps(const ContactSet& contacts, const Patch& patch) : contacts_(contacts), patch_(patch) {
    if (patch.is_dense()) parallel::fetch(&contacts.balls.sphere[patch.begin], patch.size());
  }

  [[gnu::always_inline]] Overlap of(std::size_t contact) {
    if (patch_.is_dense() && !patch_.is_wall(contact)) {
      if (contact / kWord != word_) measure(contact / kWord);
      if (const std::size_t k = contact % kWord; (measured_ >> k & 1) != 0)
        return {{columns_[0][k], columns_[1][k], columns_[2][k]}, columns_[3][k]};
    }
    return contacts_.overlap_of(patch_, contact);
  }

  /// The normal's x, y and z, and the depth.
  using Columns = std::array<std::array<double, kWord>, 4>;

 private:
  void measure(std::size_t word);

  alignas(parallel::kCacheLine) Columns columns_;
  ContactSet contacts_;
  const Patch& patch_;
  std::size_t word_ = SIZE_MAX;
  /// A bit for each candidate of that word whose columns hold.
  std::uint64_t measured_ = 0;
};

}  // namespace carom::dynamics
