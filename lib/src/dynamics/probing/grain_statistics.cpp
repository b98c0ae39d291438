#include "dynamics/probing/grain_statistics.hpp"

#include "geometry/mass.hpp"
#include "numeric/portable_math.hpp"
#include "parallel/merge_blocks.hpp"

namespace carom::dynamics {
namespace {

template <std::size_t kCount>
struct ExactSums {
  std::array<ExactSum, kCount> sums;

  void add(const std::array<double, kCount>& terms) {
    for (std::size_t k = 0; k < kCount; ++k) sums[k].add(terms[k]);
  }
  void add(const ExactSums& other) {
    for (std::size_t k = 0; k < kCount; ++k) sums[k].add(other.sums[k]);
  }
};

/// `visit(patch, sums)` adds terms.
template <std::size_t kCount, class Visit>
std::array<double, kCount> sums_over_patches(const SelectedBalls& selected, const Visit& visit) {
  const ExactSums<kCount> total = selected.setup.ranks->merged(parallel::merge_blocks(
      selected.contacts.patches.size(), 1, selected.setup.team, [&](std::size_t index, std::size_t) {
        ExactSums<kCount> sums;
        visit(selected.contacts.patches[index], sums);
        return sums;
      }));
  std::array<double, kCount> values{};
  std::ranges::transform(total.sums, values.begin(), &ExactSum::value);
  return values;
}

}  // namespace

Bulk bulk_of(const SelectedBalls& selected) {
  const BallStore& balls = selected.contacts.balls;
  const auto [grains, volume, mass, x, y, z] =
      sums_over_patches<6>(selected, [&](const Patch& patch, ExactSums<6>& sums) {
        for (Slot slot = patch.begin; slot < patch.end; ++slot) {
          if (!balls.is_free_grain(slot)) continue;
          const double own = balls.motion[slot].mass;
          const double room =
              balls.is_lead(slot) ? balls.body[slot].volume : ball_mass(balls.sphere[slot].radius);
          selected.selection.for_each_place(balls.grain_center(slot), balls.type[slot], [&](Vec3 place) {
            sums.add({1, room, own, own * place.x, own * place.y, own * place.z});
          });
        }
      });
  return {mass, mass > 0 ? std::optional(Vec3{x, y, z} / mass) : std::nullopt,
          grains > 0 ? 2 * portable::cbrt(volume / grains / ball_mass(1)) : 0};
}

std::optional<std::array<Vec3, 3>> fabric_of(const SelectedBalls& selected) {
  const BallStore& balls = selected.contacts.balls;
  const auto weight_of = [&](Slot slot) {
    return balls.motion[slot].frozen == 0
               ? selected.selection.presence_of({balls.sphere[slot].center, 0}, balls.type[slot]).centers
               : 0;
  };
  const auto [ends, xx, yy, zz, xy, xz, yz] =
      sums_over_patches<7>(selected, [&](const Patch& patch, ExactSums<7>& sums) {
        patch.for_each_live_pair([&](std::size_t contact) {
          const Pair pair = patch.candidates[contact];
          const double weight = patch.owns(contact) ? weight_of(pair.i) + weight_of(pair.j) : 0;
          if (weight == 0) return;
          const Vec3 n = selected.contacts.separation_of(pair).normal;
          const Vec3 w = weight * n;
          sums.add({weight, w.x * n.x, w.y * n.y, w.z * n.z, w.x * n.y, w.x * n.z, w.y * n.z});
        });
      });
  if (ends == 0) return std::nullopt;
  return std::array{Vec3{xx, xy, xz} / ends, Vec3{xy, yy, yz} / ends, Vec3{xz, yz, zz} / ends};
}

}  // namespace carom::dynamics
