#pragma once

#include <span>

#include "hash/grid.hpp"
#include "hash/settle.hpp"

namespace carom::hash {

/// Tests each of `seekers` against `sought`, where the members of one or both overlap by the hundred. Cells
/// as wide as their reach cannot part those, and between two sets they may still have few pairs. So the two
/// are halved in turn, and each half drops the members of the other that do not reach it.
template <Shape S>
void scan_crowds(std::span<const Copy<S>> seekers, std::span<const Copy<S>> sought, Settler<S>& settler);

}  // namespace carom::hash
