#include "parallel/openmp_places.hpp"

#ifdef __linux__
#include <sched.h>
#include <unistd.h>

#include <vector>

// Null unless the host has linked OpenMP.
extern "C" {
[[gnu::weak, gnu::visibility("default")]] int omp_get_num_places();
[[gnu::weak, gnu::visibility("default")]] int omp_get_place_num_procs(int place);
[[gnu::weak, gnu::visibility("default")]] void omp_get_place_proc_ids(int place, int* cpus);
}
#endif

namespace carom::parallel {

int on_all_openmp_places(FunctionRef<int()> look) {
#ifdef __linux__
  const int places = omp_get_num_places != nullptr ? omp_get_num_places() : 0;
  cpu_set_t bound;
  if (places > 1 && sched_getaffinity(getpid(), sizeof bound, &bound) == 0) {
    cpu_set_t all = bound;
    for (int place = 0; place < places; ++place) {
      std::vector<int> cpus(omp_get_place_num_procs(place));
      omp_get_place_proc_ids(place, cpus.data());
      for (const int cpu : cpus) CPU_SET(cpu, &all);
    }
    sched_setaffinity(getpid(), sizeof all, &all);
    const int seen = look();
    sched_setaffinity(getpid(), sizeof bound, &bound);
    return seen;
  }
#endif
  return look();
}

}  // namespace carom::parallel
