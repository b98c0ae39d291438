// A flat dam break by weakly compressible SPH. One list has the pairs within the water, and another those
// with the tank, which never moves and so is binned only once. The depth, gravity and the density are all 1.
#include <algorithm>
#include <carom/neighbor_list.hpp>
#include <cmath>
#include <cstdio>
#include <numbers>
#include <vector>

namespace {

struct Particle {
  double x, y;
  double vx = 0, vy = 0;
  double density = 1;
  /// Rates of change.
  double ax = 0, ay = 0, compression = 0;
};

constexpr int kDeep = 16;
constexpr double kSpacing = 1.0 / kDeep;
constexpr double kMass = kSpacing * kSpacing;
constexpr double kSmoothing = 1.4 * kSpacing;
constexpr double kSound = 15;
constexpr double kViscosity = 0.02;
constexpr double kStep = 0.25 * kSmoothing / kSound;
/// The water stands from here to the dam at 0.
constexpr int kBack = -5;

double pressure_of(const Particle& particle) { return kSound * kSound * std::max(particle.density - 1, 0.0); }
double density_at_rest(double y) { return 1 + (1 - y) / (kSound * kSound); }

/// The slope of Wendland's kernel over the distance. It is negative, and 0 from twice the smoothing length
/// on.
double slope_at(double distance) {
  const double rest = std::max(1 - 0.5 * distance / kSmoothing, 0.0);
  return -35 / (4 * std::numbers::pi * std::pow(kSmoothing, 4)) * rest * rest * rest;
}

carom::BallView points_of(const std::vector<Particle>& particles) {
  return carom::BallView::from_points({particles, &Particle::x}, {particles, &Particle::y}, 0.0);
}

/// Adds what each particle's neighbors do to it. `other_of(own, row, offset)` gives a neighbor.
template <class OtherOf>
void interact(std::vector<Particle>& water, const carom::NeighborList& list, double viscosity,
              const OtherOf& other_of) {
  const auto starts = list.starts();
  const auto rows = list.rows();
  const auto offsets = list.offsets();
  const auto distances = list.distances();
  for (std::size_t i = 0; i < water.size(); ++i) {
    Particle& own = water[i];
    for (std::size_t k = starts[i]; k < starts[i + 1]; ++k) {
      const Particle other = other_of(own, rows[k], offsets[k]);
      const double weight = -kMass * slope_at(distances[k]);
      const double approach = (own.vx - other.vx) * offsets[k].x + (own.vy - other.vy) * offsets[k].y;
      const double drag = viscosity * kSound * kSmoothing * approach /
                          (distances[k] * distances[k] + 0.01 * kSmoothing * kSmoothing);
      const double push = (pressure_of(own) + pressure_of(other)) / (own.density * other.density) + drag;
      own.ax -= weight * push * offsets[k].x;
      own.ay -= weight * push * offsets[k].y;
      own.compression += weight * approach;
    }
  }
}

}  // namespace

int main() {
  std::vector<Particle> water;
  std::vector<Particle> tank;
  for (int column = kBack * kDeep - 3; column < 9 * kDeep; ++column) {
    for (int row = -3; row < kDeep + 3; ++row) {
      const Particle particle{.x = (column + 0.5) * kSpacing,
                              .y = (row + 0.5) * kSpacing,
                              .density = density_at_rest((row + 0.5) * kSpacing)};
      if (row < 0 || column < kBack * kDeep) {
        tank.push_back(particle);
      } else if (column < 0 && row < kDeep) {
        water.push_back(particle);
      }
    }
  }

  const carom::NeighborListOptions options{
      .skin = 0.5 * kSpacing, .full = true, .cutoff = 2 * kSmoothing, .offsets = true, .distances = true};
  carom::NeighborList within(options);
  carom::NeighborList with_tank(options);
  // The tank pushes back with the pressure that the water would have in its place.
  const auto tank_beside = [](const Particle& own, carom::Row, carom::Vec3 offset) {
    return Particle{.x = 0, .y = 0, .density = own.density - offset.y / (kSound * kSound)};
  };
  for (double time = 0; time < 4; time += kStep) {
    within.update(points_of(water));
    with_tank.update_between(points_of(water), points_of(tank));
    const auto find_rates = [&] {
      for (Particle& particle : water) particle.ax = particle.ay = particle.compression = 0;
      interact(water, within, kViscosity,
               [&](const Particle&, carom::Row row, carom::Vec3) { return water[row]; });
      interact(water, with_tank, 0, tank_beside);
    };
    // The density follows the new velocities, or sound waves would grow.
    find_rates();
    for (Particle& particle : water) {
      particle.vx += kStep * particle.ax;
      particle.vy += kStep * (particle.ay - 1);
    }
    find_rates();
    for (Particle& particle : water) {
      particle.density = std::max(particle.density + kStep * particle.compression, 1.0);
      particle.x += kStep * particle.vx;
      particle.y += kStep * particle.vy;
    }
  }

  // By Ritter's solution for shallow water, 8/27 flows past the dam, at a depth of 4/9, until the wave comes
  // back.
  constexpr double kWindow = 1;
  double volume = 0;
  double momentum = 0;
  for (const Particle& particle : water) {
    if (std::abs(particle.x) > 0.5 * kWindow) continue;
    volume += kMass;
    momentum += kMass * particle.vx;
  }
  std::printf("at the dam, the flow is %.2f of Ritter's and the depth %.2f\n",
              momentum / kWindow / (8.0 / 27), volume / kWindow / (4.0 / 9));
}
