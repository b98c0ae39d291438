#include "walls/mesh_index.hpp"

#include <bit>

#include "geometry/limits.hpp"
#include "numeric/mix.hpp"
#include "parallel/key_sort.hpp"

namespace carom::walls {
namespace {

std::uint64_t hash_of(Vec3 point) {
  // Adding zero turns -0 into 0.
  const auto [x, y, z] = std::bit_cast<std::array<std::uint64_t, 3>>(point + Vec3{});
  return mix(x + mix(y + mix(z)));
}

}  // namespace

MeshIndex::MeshIndex(std::span<const Facet> facets, const parallel::Team& team)
    : facets_(facets), tree_(facets.size(), [&](std::size_t row) { return facets[row].corners; }, team) {
  if (3 * facets.size() <= kMostRows) pair_edges(team);
}

bool MeshIndex::is_outdone(std::uint32_t facet, Vec3 center) const {
  if (neighbors_.empty()) return false;
  const Vec3 normal = facets_[facet].normal;
  // Without a branch, since none could be foreseen.
  const auto at_edge = [&, first = &neighbors_[3 * std::size_t{facet}]](std::size_t k, Vec3 from, Vec3 to) {
    const Vec3 edge = to - from;
    const Vec3 moment = cross(edge, center - from);
    const double along = dot(edge, center - from);
    const double square = dot(edge, edge);
    const double rounding = 0x1p-20 * sum_of_sizes(moment) + 0x1p-46 * square;
    const double beyond = dot({first[k][0], first[k][1], first[k][2]}, moment) - rounding;
    return std::min(std::min(-dot(normal, moment), beyond), std::min(along, square - along));
  };
  const auto& [a, b, c] = facets_[facet].corners;
  return std::max(std::max(at_edge(0, a, b), at_edge(1, b, c)), at_edge(2, c, a)) > 0;
}

/// An edge that it misses costs only time.
void MeshIndex::pair_edges(const parallel::Team& team) {
  const auto ends_of = [&](std::size_t edge) {
    const Triangle& corners = facets_[edge / 3].corners;
    return std::pair(corners[edge % 3], corners[(edge + 1) % 3]);
  };
  const auto key_of = [&](std::size_t edge) {
    return (hash_of(ends_of(edge).first) + hash_of(ends_of(edge).second)) >> 32;
  };
  parallel::KeySort sorter;
  const std::span<const std::uint32_t> order = sorter.order(3 * facets_.size(), key_of, team);
  neighbors_.reset(order.size());
  parallel::for_each_row(order.size(), team, [&](std::size_t k) {
    const auto [from, to] = ends_of(order[k]);
    Vec3 normal;
    for (const std::size_t other : {k - 1, k + 1}) {
      if (other >= order.size() || sorter.keys()[other] != sorter.keys()[k]) continue;
      if (ends_of(order[other]) == std::pair(from, to)) normal = facets_[order[other] / 3].normal;
      if (ends_of(order[other]) == std::pair(to, from)) normal = -facets_[order[other] / 3].normal;
    }
    neighbors_[order[k]] = {static_cast<float>(normal.x), static_cast<float>(normal.y),
                            static_cast<float>(normal.z)};
  });
}

}  // namespace carom::walls
