#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "bodies/body.hpp"
#include "carom/pair.hpp"
#include "octree/tree.hpp"

namespace carom::bodies {

/// Bodies in rows without gaps, with their hulls both in an array for pairing and in a tree for rays. A
/// body's row is its item in the tree.
class BodySet {
 public:
  explicit BodySet(double margin);

  /// These throw Error as "body 7: ...", and then have changed nothing.
  void insert(Id id, std::vector<Part> parts, const Pose& pose);
  void move(Id id, const Pose& pose);
  void remove(Id id);
  const Body& at(Id id) const { return bodies_[row_of(id)]; }

  bool contains(Id id) const { return rows_.contains(id); }
  const Body& operator[](Row row) const { return bodies_[row]; }
  std::span<const Box> hulls() const { return hulls_; }
  const octree::Tree& tree() const { return tree_; }

 private:
  Row row_of(Id id) const;
  void update_hull(Row row);

  double margin_;
  std::vector<Body> bodies_;
  std::vector<Box> hulls_;
  std::unordered_map<Id, Row> rows_;
  octree::Tree tree_;
};

}  // namespace carom::bodies
