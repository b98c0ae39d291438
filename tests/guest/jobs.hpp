#pragma once

#include "carom/carom.hpp"
#include "equipment/plant.hpp"

namespace carom::test {

/// A search and a short run, each large enough for several threads.
inline std::uint64_t digest_of_job(int threads = 0) {
  World world({.law = Hooke{.kn = 10}, .threads = threads});
  world.add(generate("uniform", 6000));
  world.step(3);
  return world.digest() ^ digest(find_pairs(generate("graded", 30'000), {.threads = threads}));
}

}  // namespace carom::test
