#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <stdexcept>
#include <string>

#include "carom/neighbor_list.hpp"
#include "geometry/vec3_math.hpp"
#include "peers/nanoflann_pairs.hpp"
#include "resident.hpp"
#include "suites.hpp"
#include "turns.hpp"

namespace carom::benchmarks {
namespace {

struct ListCase {
  const char* name;
  const char* points;
  /// Gives 30 or 72 neighbors in the mean, among a million points.
  float cutoff;
};

/// nanoflann works in floats, and may judge a pair otherwise if that is within their rounding of the cutoff.
void check_rows(const NeighborList& list, std::vector<std::vector<Row>>& theirs, const BallView& points,
                const ListCase& listed) {
  for (std::size_t row = 0; row < theirs.size(); ++row) {
    std::ranges::sort(theirs[row]);
    std::vector<Row> disputed;
    std::ranges::set_symmetric_difference(list.neighbors(row), theirs[row], std::back_inserter(disputed));
    for (const Row other : disputed) {
      if (std::abs(length(points.center(other) - points.center(row)) - listed.cutoff) > 1e-6)
        throw std::runtime_error(std::string(listed.name) + ": row " + std::to_string(row) +
                                 " differs from nanoflann's");
    }
  }
}

void list_beside_nanoflann(benchmark::State& state, const ListCase& listed) {
  std::vector<Point> points = point_set(listed.points, state.range(0));
  const auto count = static_cast<double>(points.size());
  const double resident = resident_bytes();
  NeighborList list({.full = true, .cutoff = listed.cutoff});
  list.update(view_of(points));
  const auto list_bytes = static_cast<double>(list.starts().size_bytes() + list.rows().size_bytes());
  state.counters["bytes_beyond_list"] = (resident_bytes() - resident - list_bytes) / count;

  std::vector<std::vector<Row>> theirs;
  nanoflann_rows(points, listed.cutoff, theirs);
  // A list would notice that the points are the same as before, and keep their bins.
  const auto move_one = [&] { points[0][0] = std::nextafter(points[0][0], 0.F); };
  time_in_turns(
      state, [&] { list.update(view_of(points)); }, "nanoflann",
      [&] { move_one(), nanoflann_rows(points, listed.cutoff, theirs); });
  if (list.stats().binned_balls != points.size()) throw std::runtime_error("the list was not made anew");
  check_rows(list, theirs, view_of(points), listed);
  state.counters["neighbors"] = static_cast<double>(list.rows().size()) / count;
  state.counters["bin_ms"] = 1e3 * list.stats().bin_seconds;
}

}  // namespace

void register_lists() {
  for (const std::int64_t count : {kFewBalls, kManyBalls}) {
    for (const ListCase& listed :
         {ListCase{"sorted_30", "cube", 2}, ListCase{"sorted_72", "cube", 2.595F},
          ListCase{"shuffled_30", "shuffled", 2}, ListCase{"pool_30", "pool", 2.045F}}) {
      benchmark::RegisterBenchmark(("lists_versus_nanoflann/" + std::string(listed.name)).c_str(),
                                   list_beside_nanoflann, listed)
          ->ArgName("balls")
          ->Arg(count)
          ->Iterations(5)
          ->UseManualTime();
    }
  }
}

}  // namespace carom::benchmarks
