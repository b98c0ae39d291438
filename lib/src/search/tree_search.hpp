#pragma once

#include "carom/detector.hpp"
#include "hash/pair_collector.hpp"
#include "hash/source.hpp"

namespace carom {

/// Method::octree: builds a tree of the members' bounding boxes, and asks the rule about those that meet.
template <hash::Shape S>
void search_by_tree(const hash::Source<S>& source, const hash::Members& rows, hash::PairCollector& collector,
                    SearchStats& stats);

}  // namespace carom
