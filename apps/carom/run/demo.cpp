#include "run/demo.hpp"

#include <random>

namespace carom::command {
namespace {

// The balls start apart, on a lattice that fills the box to about a fifth of its volume.
constexpr int kAcross = 50;
constexpr int kLayers = 40;
constexpr double kSpacing = 1.375;
constexpr double kRadius = 0.5;

/// From -1 to 1. The standard fixes this engine's numbers, and not those of its distributions.
double random_speed(std::mt19937_64& random) { return static_cast<double>(random() >> 11) * 0x1p-52 - 1; }

Balls lattice_of_moving_balls() {
  Balls balls;
  std::mt19937_64 random(1);
  for (int ball = 0; ball < kAcross * kAcross * kLayers; ++ball) {
    const int column = ball % kAcross;
    const int row = ball / kAcross % kAcross;
    const int layer = ball / (kAcross * kAcross);
    balls.x.push_back((column + 0.5) * kSpacing);
    balls.y.push_back((layer + 0.5) * kSpacing);
    balls.z.push_back((row + 0.5) * kSpacing);
    balls.radius.push_back(kRadius);
    for (auto* speeds : {&balls.vx, &balls.vy, &balls.vz}) speeds->push_back(random_speed(random));
  }
  return balls;
}

}  // namespace

io::Scene demo_scene() {
  const Vec3 corner{kAcross * kSpacing, kLayers * kSpacing, kAcross * kSpacing};
  // Named, since g++ 12 destroys a nested {...} twice if an initializer after it throws.
  const WorldOptions options{
      .dt = 0.01, .gravity = {0, -0.1, 0}, .law = Reflect{}, .walls = box_walls({{}, corner})};
  return {.options = options, .balls = lattice_of_moving_balls(), .last_step = 1000};
}

}  // namespace carom::command
