#pragma once

#include "carom/detector.hpp"
#include "geometry/contact_rule.hpp"
#include "hash/pair_collector.hpp"

namespace carom::octree {

/// Method::octree: builds a tree of the problem's bounding boxes, and asks the rule about those that meet.
/// Throws Error for the first row with a number out of range.
template <class View>
void search_by_tree(const Problem<View>& problem, const ContactRule& rule, hash::PairCollector& collector,
                    SearchStats& stats);

}  // namespace carom::octree
