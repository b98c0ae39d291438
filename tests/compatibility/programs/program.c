// C is promised an ABI too, so this also pins where each member lies, on a 64-bit machine.
#undef NDEBUG
#include <assert.h>
#include <carom/carom.h>

static_assert(CAROM_OK == 0 && CAROM_REFUSED == 1 && CAROM_OUT_OF_MEMORY == 2 && CAROM_FAILED == 3,
              "statuses");
static_assert(CAROM_HASH == 0 && CAROM_OCTREE == 1 && CAROM_BRUTE == 2, "methods");
static_assert(sizeof(carom_error) == 512 && sizeof(carom_pair) == 8 && offsetof(carom_pair, j) == 4,
              "results");
static_assert(offsetof(carom_column, stride) == 8 && offsetof(carom_column, is_float) == 16, "columns");
static_assert(offsetof(carom_balls, x) == 8 && offsetof(carom_balls, y) == 32 &&
                  offsetof(carom_balls, z) == 56 && offsetof(carom_balls, radius) == 80 &&
                  sizeof(carom_balls) == 104,
              "balls");
static_assert(offsetof(carom_neighbors, rows) == 8 && offsetof(carom_neighbors, rebuilt) == 16 &&
                  sizeof(carom_neighbors) == 24,
              "neighbors");
static_assert(offsetof(carom_options, margin) == 8 && offsetof(carom_options, period) == 16 &&
                  offsetof(carom_options, xy) == 40 && offsetof(carom_options, xz) == 48 &&
                  offsetof(carom_options, yz) == 56 && offsetof(carom_options, skin) == 64 &&
                  offsetof(carom_options, max_pairs) == 72 && offsetof(carom_options, strict) == 80 &&
                  offsetof(carom_options, full) == 84 && offsetof(carom_options, method) == 88 &&
                  offsetof(carom_options, threads) == 92,
              "options");

static const double kPlaces[] = {0, 0.75, 1.75, 9.5};
static const float kRadius = 0.5F;
static const carom_balls kBalls = {.count = 4,
                                   .x = {.first = kPlaces, .stride = sizeof(double)},
                                   .radius = {.first = &kRadius, .is_float = 1}};
// The size that a program built against this release passes.
static const carom_options kOptions = {
    .size = 96, .period = {10, 0, 0}, .skin = 0.125, .full = 1, .method = (carom_method)CAROM_OCTREE};

static void use_detector(void) {
  carom_detector* detector = NULL;
  carom_error error;
  const carom_pair* pairs = NULL;
  uint64_t count = 0;
  const carom_status status = carom_detector_create(&kOptions, &detector, &error);
  assert(status == CAROM_OK);
  assert(carom_detector_pairs(detector, &kBalls, &pairs, &count, &error) == CAROM_OK && count == 3 &&
         pairs[1].i == 0 && pairs[1].j == 3);
  assert(carom_detector_count(detector, &kBalls, &count, NULL) == CAROM_OK && count == 3);
  assert(carom_detector_pairs_between(detector, &kBalls, &kBalls, &pairs, &count, NULL) == CAROM_OK &&
         count == 10);
  assert(carom_detector_count_between(detector, &kBalls, &kBalls, &count, NULL) == CAROM_OK && count == 10);
  assert(carom_detector_count(detector, NULL, &count, &error) == CAROM_REFUSED && error.message[0] != 0);
  carom_detector_destroy(detector);
}

static void use_neighbor_list(void) {
  carom_neighbor_list* list = NULL;
  carom_neighbors neighbors;
  assert(carom_neighbor_list_create(&kOptions, &list, NULL) == CAROM_OK);
  assert(carom_neighbor_list_update(list, &kBalls, &neighbors, NULL) == CAROM_OK);
  assert(neighbors.rebuilt && neighbors.starts[4] == 6 && neighbors.rows[1] == 3);
  carom_neighbor_list_destroy(list);
}

static void use_small_cell(void) {
  const carom_options options = {.size = 120,
                                 .cutoff = 1.25,
                                 .radii = (carom_radii)CAROM_SUM,
                                 .shifts = 1,
                                 .offsets = 1,
                                 .distances = 1};
  const double edges[9] = {0, 1, 0};
  carom_neighbor_list* list = NULL;
  carom_neighbors neighbors;
  carom_entries entries;
  static_assert(
      CAROM_LARGER == 1 && offsetof(carom_options, cutoff) == 96 && offsetof(carom_options, distances) == 116,
      "options");
  assert(carom_neighbor_list_create(&options, &list, NULL) == CAROM_OK);
  assert(carom_neighbor_list_set_cell(list, edges, NULL) == CAROM_OK);
  assert(carom_neighbor_list_update_between(list, &kBalls, &kBalls, &neighbors, NULL) == CAROM_OK);
  assert(carom_neighbor_list_entries(list, &entries, NULL) == CAROM_OK && neighbors.starts[1] == 6);
  assert(neighbors.rows[3] == 1 && entries.shifts[9] == -1 && entries.offsets[10] == -1 &&
         entries.distances[3] == 1.25);
  carom_neighbor_list_destroy(list);
}

static void use_tree(void) {
  const double box[6] = {1, -1, -1, 2, 1, 1};
  const double triangle[9] = {5, -1, -1, 5, 1, -1, 5, 0, 1};
  const carom_path path = {
      .origin = {3, 0, 0}, .radius = 0.5, .direction = {1, 0, 0}, .duration = 20, .skip_leaving = 1};
  carom_bvh* tree = NULL;
  carom_answers answers;
  carom_hit hit;
  int32_t is_hit = 0;
  static_assert(sizeof(carom_path) == 72 && offsetof(carom_path, duration) == 56 && sizeof(carom_hit) == 64 &&
                    sizeof(carom_near) == 16 && offsetof(carom_answers, hits) == 24,
                "queries");
  assert(carom_bvh_create(&kOptions, &tree, NULL) == CAROM_OK);
  assert(carom_bvh_update_balls(tree, &kBalls, NULL) == CAROM_OK &&
         carom_bvh_update_balls(tree, &kBalls, NULL) == CAROM_OK);
  assert(carom_bvh_nearest(tree, path.origin, 1, 2, 0, 1, &answers, NULL) == CAROM_OK &&
         answers.starts[1] == 1 && answers.nearest[0].row == 2 && answers.nearest[0].distance == 0.75);
  assert(carom_bvh_overlapping_boxes(tree, box, 1, &answers, NULL) == CAROM_OK && answers.rows[1] == 2);
  assert(carom_bvh_update_boxes(tree, box, 1, NULL) == CAROM_OK);
  assert(carom_bvh_overlapping_balls(tree, &kBalls, &answers, NULL) == CAROM_OK && answers.starts[4] == 2);
  assert(carom_bvh_update_triangles(tree, NULL, 1, NULL) == CAROM_REFUSED);
  assert(carom_bvh_any_hits(tree, &path, 1, &is_hit, NULL) == CAROM_OK && is_hit);
  assert(carom_bvh_update_triangles(tree, triangle, 1, NULL) == CAROM_OK);
  assert(carom_bvh_first_hits(tree, &path, 1, &hit, NULL) == CAROM_OK && hit.time == 1.5 &&
         hit.point[0] == 5 && hit.normal[0] == -1);
  assert(carom_bvh_all_hits(tree, &path, 1, &answers, NULL) == CAROM_OK && answers.hits[1].time == 11.5);
  carom_bvh_destroy(tree);
}

int main(void) {
  use_tree();
  use_small_cell();
  use_detector();
  use_neighbor_list();
  return 0;
}
