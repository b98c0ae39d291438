#include "flow.hpp"

#include "carom/world.hpp"
#include "numeric/random.hpp"

namespace carom::benchmarks {
namespace {

constexpr int kLength = 40;
constexpr int kWidth = 20;
constexpr int kLayers = 40;
constexpr double kSpacing = 1.1;

WorldOptions flow_options() {
  return {.dt = 1e-4,
          .gravity = {0.4383711467890774, 0, -0.898794046299167},
          .law = Hooke{.kn = 2e5, .kt = 2e5 * 2 / 7, .gamma_n = 50, .friction = 0.5},
          .domain = {.period = {kLength * kSpacing, kWidth * kSpacing, 0}}};
}

/// Staggered layers, sheared and shaken. The lowest is the frozen floor.
Balls stacked_bed() {
  World world;
  for (int k = 0; k < kLength * kWidth * kLayers; ++k) {
    const int layer = k / (kLength * kWidth);
    const double stagger = 0.5 * (layer % 2);
    const Vec3 center{kSpacing * (k % kLength + stagger), kSpacing * (k / kLength % kWidth + stagger),
                      0.72 * layer};
    const Vec3 shake = Random(1, k).normal_vector();
    world.add({.center = center,
               .radius = 0.5,
               .velocity = {0.2 * layer + shake.x, shake.y, shake.z},
               .frozen = layer == 0});
  }
  return world.balls();
}

/// Softer grains take longer steps, so the bed settles soft and is then stiffened by stages.
Balls settled_bed() {
  Balls balls = stacked_bed();
  for (const auto& [softness, steps] :
       {std::pair(8.0, 3000), std::pair(4.0, 600), std::pair(2.0, 600), std::pair(1.0, 1200)}) {
    WorldOptions options = flow_options();
    auto& law = std::get<Hooke>(options.law);
    options.dt = 4e-4 * softness;
    law = {.kn = law.kn / (softness * softness),
           .kt = law.kt / (softness * softness),
           .gamma_n = law.gamma_n / softness,
           .friction = law.friction};
    World world(options);
    world.add(balls);
    world.step(steps);
    balls = world.balls();
  }
  return balls;
}

}  // namespace

Flow granular_flow(int along, int across) {
  static const Balls bed = settled_bed();
  Flow flow{flow_options(), {}};
  const Vec3 period = flow.options.domain.period;
  flow.options.domain.period = {along * period.x, across * period.y, 0};
  Balls& balls = flow.balls;
  const auto append = [&](auto... columns) {
    ((balls.*columns).insert((balls.*columns).end(), (bed.*columns).begin(), (bed.*columns).end()), ...);
  };
  for (int copy = 0; copy < along * across; ++copy) {
    const int column = copy % along;
    const int row = copy / along;
    for (const double x : bed.x) balls.x.push_back(x + column * period.x);
    for (const double y : bed.y) balls.y.push_back(y + row * period.y);
    append(&Balls::z, &Balls::radius, &Balls::vx, &Balls::vy, &Balls::vz, &Balls::wx, &Balls::wy, &Balls::wz,
           &Balls::frozen);
  }
  return flow;
}

}  // namespace carom::benchmarks
