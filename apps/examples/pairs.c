/* Finds the grains that touch, from C: cc pairs.c $(pkg-config --cflags --libs carom-c) */
#include <carom/carom.h>
#include <stdio.h>

struct grain {
  float position[3];
  double radius;
};

int main(void) {
  const struct grain grains[] = {{{0, 0, 0}, 0.5}, {{0.9F, 0, 0}, 0.5}, {{9.5F, 0, 0}, 0.25}};
  const ptrdiff_t stride = sizeof grains[0];
  const carom_balls balls = {3,
                             {&grains[0].position[0], stride, 1},
                             {&grains[0].position[1], stride, 1},
                             {&grains[0].position[2], stride, 1},
                             {&grains[0].radius, stride, 0}};
  const carom_options options = {.size = sizeof options, .period = {10, 0, 0}};

  carom_detector* detector = NULL;
  const carom_pair* pairs = NULL;
  uint64_t count = 0;
  carom_error error;
  const int failed = carom_detector_create(&options, &detector, &error) != CAROM_OK ||
                     carom_detector_pairs(detector, &balls, &pairs, &count, &error) != CAROM_OK;
  if (failed) fprintf(stderr, "%s\n", error.message);
  for (uint64_t k = 0; k < count; ++k) printf("%u touches %u\n", pairs[k].i, pairs[k].j);
  carom_detector_destroy(detector);
  return failed;
}
