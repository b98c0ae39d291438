#pragma once

/// @file
/// Detection, neighbor lists and queries for C, Fortran and any language that can call C. Programs that are
/// built against this header run with every later library. Use each handle from one thread at a time.

// NOLINTBEGIN(modernize-*): this is C.
#include <stddef.h>
#include <stdint.h>

#include "carom/export.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum carom_status {
  CAROM_OK = 0,
  CAROM_REFUSED = 1,  ///< Bad input, or more pairs than the limit.
  CAROM_OUT_OF_MEMORY = 2,
  CAROM_FAILED = 3  ///< Anything else.
} carom_status;

/// Why a call failed. Each call may be given NULL instead. After any failure its handle is still usable.
typedef struct carom_error {
  char message[512];
} carom_error;

typedef enum carom_method { CAROM_HASH = 0, CAROM_OCTREE = 1, CAROM_BRUTE = 2 } carom_method;

/// Whether balls are neighbors within the sum of their radii, or within the larger.
typedef enum carom_radii { CAROM_SUM = 0, CAROM_LARGER = 1 } carom_radii;

/// Start from `{sizeof(carom_options)}`: zero is the default of every other member. Later releases add
/// members only at the end, and know by `size` which a caller has.
typedef struct carom_options {
  uint64_t size;
  double margin;       ///< Balls count as touching across a gap of this width.
  double period[3];    ///< 0 leaves an axis open.
  double xy, xz, yz;   ///< The tilts of a triclinic cell.
  double skin;         ///< For a neighbor list: the extra gap across which balls are listed.
  uint64_t max_pairs;  ///< A longer list is refused. 0 stands for 2^29.
  int32_t strict;      ///< Not 0 to leave out balls that touch without overlapping.
  int32_t full;        ///< For a neighbor list: not 0 to list each pair at both its balls.
  int32_t method;      ///< A carom_method.
  int32_t threads;     ///< The most threads to use; 0 takes all.
  // The rest are for a neighbor list.
  double cutoff;   ///< If not 0, this takes the place of the sum of two radii.
  int32_t radii;   ///< A carom_radii.
  int32_t shifts;  ///< Not 0 to get each entry's shift. With this or the next two, a cell may be of any size.
  int32_t offsets;
  int32_t distances;
} carom_options;

/// One number for each ball, in the caller's memory.
typedef struct carom_column {
  const void* first;  ///< NULL for all zeros, as for z in a flat scene.
  ptrdiff_t stride;   ///< In bytes. With 0, every ball has the first number.
  int32_t is_float;   ///< Otherwise double.
} carom_column;

typedef struct carom_balls {
  size_t count;
  carom_column x, y, z, radius;
} carom_balls;

/// Two rows, counted from 0.
typedef struct carom_pair {
  uint32_t i, j;
} carom_pair;

typedef struct carom_detector carom_detector;

/// `options` may be NULL.
CAROM_API carom_status carom_detector_create(const carom_options* options, carom_detector** detector,
                                             carom_error* error);
/// Takes NULL too.
CAROM_API void carom_detector_destroy(carom_detector* detector);

/// The pairs that touch, with i < j, ascending. They are valid until the next call on this detector.
CAROM_API carom_status carom_detector_pairs(carom_detector* detector, const carom_balls* balls,
                                            const carom_pair** pairs, uint64_t* count, carom_error* error);
/// The same between two sets: i is a row of `first`, and j of `second`.
CAROM_API carom_status carom_detector_pairs_between(carom_detector* detector, const carom_balls* first,
                                                    const carom_balls* second, const carom_pair** pairs,
                                                    uint64_t* count, carom_error* error);

/// Only how many, without a limit.
CAROM_API carom_status carom_detector_count(carom_detector* detector, const carom_balls* balls,
                                            uint64_t* count, carom_error* error);
CAROM_API carom_status carom_detector_count_between(carom_detector* detector, const carom_balls* first,
                                                    const carom_balls* second, uint64_t* count,
                                                    carom_error* error);

typedef struct carom_neighbor_list carom_neighbor_list;

/// The neighbors of ball i are rows[starts[i]] up to but not including rows[starts[i + 1]], ascending. Some
/// do not touch it, so test each.
typedef struct carom_neighbors {
  const uint64_t* starts;
  const uint32_t* rows;
  int32_t rebuilt;  ///< Not 0 if this update searched again.
} carom_neighbors;

CAROM_API carom_status carom_neighbor_list_create(const carom_options* options, carom_neighbor_list** list,
                                                  carom_error* error);
CAROM_API void carom_neighbor_list_destroy(carom_neighbor_list* list);

/// Call whenever the balls have changed. `neighbors` is valid until the next call on this list.
CAROM_API carom_status carom_neighbor_list_update(carom_neighbor_list* list, const carom_balls* balls,
                                                  carom_neighbors* neighbors, carom_error* error);
/// The same for a row for each ball of `first`, that lists balls of `second`.
CAROM_API carom_status carom_neighbor_list_update_between(carom_neighbor_list* list, const carom_balls* first,
                                                          const carom_balls* second,
                                                          carom_neighbors* neighbors, carom_error* error);
/// Replaces the periods and tilts by nine numbers: the edges a, b and c. An edge of zeros is open.
CAROM_API carom_status carom_neighbor_list_set_cell(carom_neighbor_list* list, const double* edges,
                                                    carom_error* error);

/// Three numbers for each entry of `rows`, or one for a distance. NULL for what the options have not asked
/// for.
typedef struct carom_entries {
  const int32_t* shifts;  ///< How many of a, b and c to add to the neighbor's center.
  const double* offsets;  ///< From the row's center to that image.
  const double* distances;
} carom_entries;

/// As of the latest update, and valid until the next.
CAROM_API carom_status carom_neighbor_list_entries(const carom_neighbor_list* list, carom_entries* entries,
                                                   carom_error* error);

/// A tree that answers queries about a copy of some balls, boxes or triangles, which it names by their rows.
typedef struct carom_bvh carom_bvh;

/// Empty at first. Of the options, `margin`, the cell, `max_pairs`, `strict` and `threads` count.
CAROM_API carom_status carom_bvh_create(const carom_options* options, carom_bvh** tree, carom_error* error);
CAROM_API void carom_bvh_destroy(carom_bvh* tree);

/// Each replaces what the tree holds. With as many shapes of the same kind as before, that is a quick refit.
CAROM_API carom_status carom_bvh_update_balls(carom_bvh* tree, const carom_balls* balls, carom_error* error);
/// Six numbers for each box: its least corner, and its greatest.
CAROM_API carom_status carom_bvh_update_boxes(carom_bvh* tree, const double* corners, size_t count,
                                              carom_error* error);
/// Nine numbers for each triangle.
CAROM_API carom_status carom_bvh_update_triangles(carom_bvh* tree, const double* corners, size_t count,
                                                  carom_error* error);

/// A ball, or a ray if its radius is 0, whose center is at `origin + time * direction`.
typedef struct carom_path {
  double origin[3];
  double radius;
  double direction[3];
  double duration;       ///< The last time: INFINITY for an endless ray, and 0 for its start alone.
  int32_t skip_leaving;  ///< Not 0 to pass over touches that do not lead into a shape.
} carom_path;

typedef struct carom_hit {
  uint64_t row;  ///< UINT64_MAX for a miss, whose time is infinite.
  double time, point[3], normal[3];
} carom_hit;

typedef struct carom_near {
  uint64_t row;
  double distance;
} carom_near;

/// Query k has the items from starts[k] up to but not including starts[k + 1], in the one array that its kind
/// fills. They are valid until the next call that gives answers on this tree.
typedef struct carom_answers {
  const uint64_t* starts;
  const uint64_t* rows;
  const carom_near* nearest;
  const carom_hit* hits;
} carom_answers;

/// The `rows` that touch each ball or box, ascending.
CAROM_API carom_status carom_bvh_overlapping_balls(carom_bvh* tree, const carom_balls* balls,
                                                   carom_answers* answers, carom_error* error);
CAROM_API carom_status carom_bvh_overlapping_boxes(carom_bvh* tree, const double* corners, size_t count,
                                                   carom_answers* answers, carom_error* error);
/// Up to `most` of the `nearest` to each of `count` points of three numbers, none farther than `within`,
/// which may be INFINITY. Distances are to surfaces, or to centers if `to_centers` is not 0.
CAROM_API carom_status carom_bvh_nearest(carom_bvh* tree, const double* points, size_t count, size_t most,
                                         int32_t to_centers, double within, carom_answers* answers,
                                         carom_error* error);
/// The `hits` of each path, by time.
CAROM_API carom_status carom_bvh_all_hits(carom_bvh* tree, const carom_path* paths, size_t count,
                                          carom_answers* answers, carom_error* error);
/// These two write one answer for each path to the caller's array. Many threads may call them at once.
CAROM_API carom_status carom_bvh_first_hits(const carom_bvh* tree, const carom_path* paths, size_t count,
                                            carom_hit* hits, carom_error* error);
CAROM_API carom_status carom_bvh_any_hits(const carom_bvh* tree, const carom_path* paths, size_t count,
                                          int32_t* are_hit, carom_error* error);

#ifdef __cplusplus
}
#endif
// NOLINTEND(modernize-*)
