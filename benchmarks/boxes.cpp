#include <benchmark/benchmark.h>

#include <vector>

#include "carom/detector.hpp"
#include "carom/generate.hpp"
#include "geometry/vec3_math.hpp"
#include "suites.hpp"
#include "turns.hpp"

namespace carom::benchmarks {
namespace {

/// Two such cubes overlap as often as two balls of diameter 1 touch: (4 x this)^3 = 4 pi / 3.
constexpr double kCubeHalfWidth = 0.403;

Vec3 cube(std::size_t) { return {kCubeHalfWidth, kCubeHalfWidth, kCubeHalfWidth}; }

Vec3 parallel_needle(std::size_t) { return {100 * kCubeHalfWidth, kCubeHalfWidth / 10, kCubeHalfWidth / 10}; }

Vec3 crossed_needle(std::size_t row) {
  Vec3 half{0.01, 0.01, 0.01};
  half[row % 3] = 5;
  return half;
}

void boxes_beside_balls(benchmark::State& state, Vec3 (*half_widths)(std::size_t row)) {
  const Balls balls = generate("uniform", kManyBalls);
  std::vector<Box> boxes;
  for (std::size_t row = 0; row < balls.size(); ++row) {
    const Vec3 center{balls.x[row], balls.y[row], balls.z[row]};
    boxes.push_back({center - half_widths(row), center + half_widths(row)});
  }
  Detector detector;
  state.counters["ball_pairs"] = static_cast<double>(detector.pairs(balls).size());
  state.counters["box_pairs"] = static_cast<double>(detector.pairs(boxes).size());
  time_in_turns(state, [&] { detector.pairs(boxes); }, "balls", [&] { detector.pairs(balls); });
}

}  // namespace

void register_boxes() {
  for (const auto& [name, shape] :
       {std::pair("boxes/cubes", &cube), std::pair("boxes/parallel_needles", &parallel_needle),
        std::pair("boxes/crossed_needles", &crossed_needle)}) {
    benchmark::RegisterBenchmark(name, boxes_beside_balls, shape)->Iterations(8)->UseManualTime();
  }
}

}  // namespace carom::benchmarks
