#pragma once

#include "laws/contact_batch.hpp"

namespace carom::dynamics {

/// What has been added up for one ball. It loads as two rows of four.
struct alignas(64) LoadSum {
  double padding;
  Load load;
  double terms;
};

/// The live contacts of a batch whose force would fling a ball past its partner within one step.
std::uint64_t blown_up(const laws::ContactBatch& batch);

/// Adds a batch's live contacts, in order, to the sums of the patch's balls. All else goes to the sum
/// after the last. `pairs` fill a whole word.
void add_loads(const laws::ContactBatch& batch, const Pair* pairs, const Patch& patch, LoadSum* sums);

}  // namespace carom::dynamics
