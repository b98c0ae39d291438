#pragma once

#include <array>

#include "carom/column.hpp"
#include "hash/source.hpp"

namespace carom::hash {

template <Shape S>
using Columns = std::array<Column, kFields<S>>;

/// Fills `block` with members [begin, end) and their numbers, exactly as the caller's columns have them.
/// The rest of the block is zero.
template <Shape S>
void widen(const Columns<S>& first, const Columns<S>& second, const Members& members, std::size_t begin,
           std::size_t end, Block<S>& block);

}  // namespace carom::hash
