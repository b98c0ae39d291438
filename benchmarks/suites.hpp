#pragma once

#include <cstdint>

namespace carom::benchmarks {

inline constexpr std::int64_t kFewBalls = 10'000;
inline constexpr std::int64_t kManyBalls = 1'000'000;

/// pairs/SCENE/METHOD: a warm Detector, from the caller's arrays to the sorted list.
void register_detection();

/// awkward/SCENE and costs/CASE: in turns with a baseline. cold/SCENE: the first call, and memory.
void register_costs();

/// huge/uniform: as cold, for a hundred million balls. It needs 9 GB, so only a filter that names it gets it.
void register_huge();

/// threads/KIND/CASE/threads:N: searches, steps under each law and a host's loop, in turns with one thread.
void register_threads();

/// projection/CASE: the same kinds of work, projected to many cores.
void register_projections();

/// versus_lammps/SCENE: its neighbor build. A run throws if the counts of pairs differ.
void register_versus_lammps();

/// steps/REGIME: whole granular runs, in turns with LAMMPS. A run throws if the results differ. steps/hopper:
/// the example.
void register_steps();

/// hosts/REGIME/HOST: single steps with a host's work between them, in turns with many steps in one call.
void register_hosts();

/// measurements/KIND: steps with a probe or a field, in turns with the same steps without.
void register_measurements();

/// The search of moving balls beside one at rest, and hard balls beside soft ones.
void register_swept();

/// boxes/SHAPE: a million boxes, in turns with the balls of `uniform`.
void register_boxes();

/// equipment/mesh: a drum of triangles, in turns with a cylinder. equipment/fill: a million balls.
void register_equipment();

/// walls/CASE: steps among meshes, many walls or many outlets, in turns with plainer equipment.
void register_wall_costs();

/// read/FORMAT: `uniform`, from a file in the page cache.
void register_reading();

/// ranks/speed: two ranks in turns with two threads and LAMMPS. ranks/traffic and ranks/clusters: counts, for
/// more ranks than cores.
void register_ranks();

/// octree_update: moving the balls of an Octree a little, beside building it anew.
void register_octree();

/// queries/KIND: batches on a Bvh of `uniform`, in turns with an Octree. bvh_refit/SCENE: in turns with a
/// build. bvh_scenes/SCENE: queries in turns with those in `uniform`. bvh_threads/WORK: in turns with one
/// thread.
void register_queries();

/// bvh_versus/WORK/SCENE and bvh_versus_mesh/HOW: one thread, in turns with nanoflann or Embree. A run throws
/// if the answers differ.
void register_versus_query_peers();

/// versus_nanoflann/SCENE and octree_versus_nanoflann: a method and nanoflann in turns. A run throws if their
/// pairs differ.
void register_versus_nanoflann();

/// lists_versus_nanoflann/CASE: full neighbor lists of points, in turns. A run throws if their rows differ.
void register_lists();

}  // namespace carom::benchmarks
