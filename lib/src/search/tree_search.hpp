#pragma once

#include "carom/detector.hpp"
#include "hash/source.hpp"
#include "reduce/pair_collector.hpp"

namespace carom {

/// Method::octree: builds a tree of the members' bounding boxes, and asks the rule about those that meet.
template <hash::Shape S>
void search_by_tree(const hash::Source<S>& source, const hash::Members& rows,
                    reduce::PairCollector& collector, SearchStats& stats);

}  // namespace carom
