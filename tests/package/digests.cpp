// Prints digests that must be the same for every compiler, flag and processor. The options are all literals,
// since this file is also built as a host with -ffast-math.
#include <carom/carom.hpp>
#include <cinttypes>
#include <cstdio>

int main() {
  for (const char* name : {"uniform", "packed", "graded"})
    std::printf("%s %016" PRIx64 "\n", name, carom::digest(carom::find_pairs(carom::generate(name, 20'000))));

  // These touch only where tiny numbers are not flushed to zero.
  const std::vector<double> x{0, 3e-160, 7e-160};
  std::printf("tiny %zu\n", carom::find_pairs({x, 0.0, 0.0, 1.6e-160}).size());

  const carom::Cone funnel{{0, 0, 0}, {0, 0, 4}, 1.5, 4};
  const carom::Mesh table{{{{{-9, -9, -1}, {9, -9, -2}, {0, 9, -1}}}}};
  for (const carom::Law& law : {carom::Law(carom::Reflect{}), carom::Law(carom::Impulse{0.3, 0.4}),
                                carom::Law(carom::Hooke{2e4, 6e3, 60, 20, 0.5}),
                                carom::Law(carom::Hertz{1e5, 1e5, 300, 0, 0.5, 0.1})}) {
    carom::World world(
        {.gravity = {0, 0, -30}, .law = law, .walls = {{funnel}, {.shape = table, .spin = {0, 0, 2}}}});
    world.fill({.region = funnel,
                .grains = {.sizes = carom::LogNormalSizes{0.3, 0.1}, .velocity_spread = 1},
                .count = 150});
    world.step(500);
    std::printf("law%zu %016" PRIx64 "\n", law.index(), world.digest());
  }
}
