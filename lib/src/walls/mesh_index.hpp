#pragma once

#include <span>

#include "bvh/tree.hpp"
#include "geometry/facet.hpp"

namespace carom::walls {

/// Which of a mesh's facets are near a place, and which share an edge.
class MeshIndex {
 public:
  /// `facets` must outlive it.
  MeshIndex(std::span<const Facet> facets, const parallel::Team& team);

  /// With a row for each facet.
  const bvh::Tree<Triangle>& tree() const { return tree_; }

  /// True only if a facet's closest point to `center` lies on an edge, beyond which another comes closer.
  bool is_outdone(std::uint32_t facet, Vec3 center) const;

 private:
  void pair_edges(const parallel::Team& team);

  std::span<const Facet> facets_;
  bvh::Tree<Triangle> tree_;
  /// Three to a facet, by each edge's first corner: the normal of another facet that has the edge, turned as
  /// if that ran along it the same way. Zero if there is none.
  parallel::Buffer<std::array<float, 3>> neighbors_;
};

}  // namespace carom::walls
