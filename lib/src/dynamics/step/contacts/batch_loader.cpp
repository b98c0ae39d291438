#include "dynamics/step/contacts/batch_loader.hpp"

#include "simd/target.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dynamics/step/contacts/batch_loader.cpp"
#include <hwy/foreach_target.h>

#include "geometry/images-inl.hpp"
#include "laws/contact_batch-inl.hpp"
#include "laws/movers-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace carom::dynamics::HWY_NAMESPACE {

using namespace laws::HWY_NAMESPACE;
using laws::LawBatch;

static_assert(kMostLanes % kLanes == 0);

HWY_INLINE Vectors unit(const Vectors& vector, const Vectors& otherwise, std::uint64_t wanted) {
  const Doubles size = hn::Sqrt(dot(vector, vector));
  return select(hn::And(size > all(0), mask_of(wanted)), (all(1) / size) * vector, otherwise);
}

/// Divides only where a record may be broken, which is soon seldom.
HWY_INLINE void note_overlaps(Doubles overlap, Doubles radius, double& deepest) {
  const Mask may_be_deeper = overlap > all(0.999 * deepest) * radius;
  if (HWY_LIKELY(hn::AllFalse(dd, may_be_deeper))) return;
  deepest =
      std::max(deepest, hn::GetLane(hn::MaxOfLanes(dd, hn::IfThenElseZero(may_be_deeper, overlap / radius))));
}

template <bool kMayBeFrozen>
HWY_INLINE void load_motions(const Motion* motions, const Pair* pairs, LawBatch& batch) {
  for (std::size_t first = 0, size = batch.size; first < size; first += kLanes) {
    Movers a = load_movers([=](std::size_t lane) { return &motions[pairs[first + lane].i]; });
    Movers b = load_movers([=](std::size_t lane) { return &motions[pairs[first + lane].j]; });
    Doubles mass = a.mass * b.mass / (a.mass + b.mass);
    if constexpr (kMayBeFrozen)
      mass = hn::IfThenElse(a.frozen, b.mass, hn::IfThenElse(b.frozen, a.mass, mass));
    store(mass, batch.reduced_mass, first);
    store(a.velocity - b.velocity, batch.velocity, first);
    store(a.spin, batch.spin_a, first);
    store(b.spin, batch.spin_b, first);
  }
}

/// Leaves each offset in place of the normal, and its square in place of the overlap.
template <bool kFlows>
HWY_INLINE void load_offsets(const BatchSource& source, const Pair* pairs, LawBatch& batch) {
  Images images(source.setup.cell);
  [[maybe_unused]] const std::array<Vec3, 3> flow = source.setup.cell.gradient().columns;
  const Sphere* const spheres = source.spheres;
  for (std::size_t first = 0, size = batch.size; first < size; first += kLanes) {
    auto [center_a, radius_a] =
        load_quads([=](std::size_t lane) { return &spheres[pairs[first + lane].i].center; });
    auto [center_b, radius_b] =
        load_quads([=](std::size_t lane) { return &spheres[pairs[first + lane].j].center; });
    store(radius_a, batch.radius_a, first);
    store(radius_b, batch.radius_b, first);
    store(radius_a * radius_b / (radius_a + radius_b), batch.reduced_radius, first);
    auto [offset, square] = images.shortest(center_b - center_a);
    store(offset, batch.normal, first);
    store(square, batch.overlap, first);
    if constexpr (kFlows) {
      const Vectors shift = offset - (center_b - center_a);
      store(load(batch.velocity, first) -
                ((shift.x * all(flow[0]) + shift.y * all(flow[1])) + shift.z * all(flow[2])),
            batch.velocity, first);
    }
  }
}

HWY_INLINE void find_normals(const BatchSource& source, std::uint64_t have_moved, LawBatch& batch,
                             double& deepest) {
  const Doubles margin = all(source.reach);
  const Doubles half_step = all(-0.5 * batch.dt);
  const bool has_mid_step = source.needs.mid_step_geometry;
  double record = deepest;
  std::uint64_t in_reach = 0;
  for (std::size_t first = 0, size = batch.size; first < size; first += kLanes) {
    Vectors offset = load(batch.normal, first);
    const Doubles square = load(batch.overlap, first);
    const Doubles radii = load(batch.radius_a, first) + load(batch.radius_b, first);
    in_reach |= bits_of(square < (radii + margin) * (radii + margin)) << first;
    const Doubles distance = hn::Sqrt(square);
    Vectors normal = (all(-1) / distance) * offset;
    if (HWY_UNLIKELY(!hn::AllTrue(dd, square > all(0))))
      normal = select(square > all(0), normal, all(Vec3{-1, 0, 0}));
    store(normal, batch.normal, first);
    store(radii - distance, batch.overlap, first);
    note_overlaps(radii - distance, hn::Min(load(batch.radius_a, first), load(batch.radius_b, first)),
                  record);
    if (!has_mid_step) continue;
    // Velocities are those of the middle of the step. Split by the normal of its end, they would make a slip
    // out of rolling, enough to hold a fine grain between two large ones (Vyas and others, 2025).
    store(unit(half_step * load(batch.velocity, first) - offset, normal, have_moved >> first),
          batch.mid_step_normal, first);
    store(distance / radii, batch.lever_share, first);
  }
  batch.live = in_reach & first_bits(batch.size);
  deepest = record;
}

// In three loops, since each alone is short enough for the processor to overlap many turns of it.
void load_pairs(const BatchSource& source, const Pair* pairs, std::uint64_t have_moved, LawBatch& batch,
                double& deepest) {
  source.may_have_frozen ? load_motions<true>(source.motions, pairs, batch)
                         : load_motions<false>(source.motions, pairs, batch);
  source.setup.cell.flows() ? load_offsets<true>(source, pairs, batch)
                            : load_offsets<false>(source, pairs, batch);
  find_normals(source, have_moved, batch, deepest);

  const auto materials = static_cast<std::uint32_t>(source.setup.materials.size());
  for (std::size_t k = 0; materials > 1 && k < hwy::RoundUpTo(batch.size, kLanes); ++k)
    batch.material_pair[k] =
        source.motions[pairs[k].i].material * materials + source.motions[pairs[k].j].material;
}

void load_walls(const BatchSource& source, const WallContact* walls, std::uint64_t have_moved,
                LawBatch& batch, double& deepest) {
  for (std::size_t first = 0; first < batch.size; first += kLanes) {
    const WallContact* const lanes = walls + first;
    auto [normal, depth] = load_quads([=](std::size_t lane) { return &lanes[lane].normal; });
    const Doubles radius =
        load_quads([&](std::size_t lane) { return &source.spheres[lanes[lane].slot].center; }).fourth;
    Movers a = load_movers([&](std::size_t lane) { return &source.motions[lanes[lane].slot]; });
    store(normal, batch.normal, first);
    store(depth, batch.overlap, first);
    store(radius, batch.radius_a, first);
    store(all(0), batch.radius_b, first);
    store(radius, batch.reduced_radius, first);
    store(a.mass, batch.reduced_mass, first);
    store(a.velocity - load_quads([=](std::size_t lane) { return &lanes[lane].velocity; }).vector,
          batch.velocity, first);
    store(a.spin, batch.spin_a, first);
    store(load_quads([=](std::size_t lane) { return &lanes[lane].spin; }).vector, batch.spin_b, first);
    note_overlaps(depth, radius, deepest);
    if (!source.needs.mid_step_geometry) continue;
    Vectors earlier = load_quads([=](std::size_t lane) { return &lanes[lane].earlier_normal; }).vector;
    store(unit(normal + earlier, normal, have_moved >> first), batch.mid_step_normal, first);
    store(all(1), batch.lever_share, first);
  }
  batch.live = first_bits(batch.size);
  for (std::size_t k = 0; source.setup.has_free_walls && k < hwy::RoundUpTo(batch.size, kLanes); ++k)
    batch.reduced_mass[k] /= 1 + batch.reduced_mass[k] * walls[k].mobility;

  const laws::Materials& materials = source.setup.materials;
  for (std::size_t k = 0; materials.size() > 1 && k < hwy::RoundUpTo(batch.size, kLanes); ++k) {
    batch.material_pair[k] =
        source.motions[walls[k].slot].material * static_cast<std::uint32_t>(materials.size()) +
        materials.of_wall(walls[k].wall);
  }
}

}  // namespace carom::dynamics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace carom::dynamics {

void load_batch(const BatchSource& source, const Pair* pairs, std::uint64_t have_moved, laws::LawBatch& batch,
                double& deepest) {
  CAROM_KERNEL(load_pairs)(source, pairs, have_moved, batch, deepest);
}

void load_batch(const BatchSource& source, const WallContact* walls, std::uint64_t have_moved,
                laws::LawBatch& batch, double& deepest) {
  CAROM_KERNEL(load_walls)(source, walls, have_moved, batch, deepest);
}

}  // namespace carom::dynamics
#endif
