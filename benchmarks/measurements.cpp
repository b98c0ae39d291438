// What probes and fields add to the steps of a dense bed.

#include <benchmark/benchmark.h>

#include "beds.hpp"
#include "carom/world.hpp"
#include "suites.hpp"
#include "turns.hpp"

namespace carom::benchmarks {
namespace {

struct Measuring {
  const char* name;
  std::vector<Probe> probes{};
  std::optional<std::array<std::uint32_t, 3>> bins{};
};

/// A sample and a row of the log come once in so many steps by default.
void beside_plain_steps(benchmark::State& state, const Measuring& measuring) {
  constexpr int kSteps = 100;
  static const Flow bed = relaxed(kDenseBed);
  WorldOptions options = bed.options;
  // Too weak to matter, but a heap needs an up.
  options.gravity.z = -1e-9;
  World plain(options);
  options.probes = measuring.probes;
  if (measuring.bins) options.fields = {{.box = {{}, options.domain.period}, .bins = *measuring.bins}};
  World measured(options);
  for (World* world : {&plain, &measured}) {
    world->add(bed.balls);
    world->step(kSteps);
  }
  const auto step = [](World& world) {
    world.step(kSteps);
    benchmark::DoNotOptimize(world.probes());
  };
  time_in_turns(state, [&] { step(measured); }, "baseline", [&] { step(plain); });
}

}  // namespace

void register_measurements() {
  using enum Observable;
  for (const Measuring& measuring : std::vector<Measuring>{{"region", {{.region = Box{{}, {20, 20, 20}}}}},
                                                           {"flow", {{.plane = Plane{{9, 9, 9}, {0, 0, 1}}}}},
                                                           {"fabric", {{.measure = {fabric}}}},
                                                           {"mixing_index", {{.measure = {mixing_index}}}},
                                                           {"heap_angle", {{.measure = {heap_angle}}}},
                                                           {"line", {}, {{1, 1, 40}}},
                                                           {"grid", {}, {{20, 20, 20}}}})
    benchmark::RegisterBenchmark((std::string("measurements/") + measuring.name).c_str(), beside_plain_steps,
                                 measuring)
        ->Iterations(6)
        ->UseManualTime();
}

}  // namespace carom::benchmarks
