// Finds the cell in which a Lennard-Jones crystal has no pressure. The face-centered cubic lattice is one
// atom in a skewed cell, so all its neighbors are its own images. Lengths are in sigma, and energies in
// epsilon.
#include <array>
#include <carom/neighbor_list.hpp>
#include <cmath>
#include <cstdio>
#include <numbers>

namespace {

constexpr double kCutoff = 16;

struct Crystal {
  double energy;
  /// Three times the pressure, times the volume of an atom.
  double virial;
};

/// `spacing` is the distance of nearest neighbors.
Crystal crystal_at(double spacing, carom::NeighborList& list) {
  const double half = spacing / std::numbers::sqrt2;
  const std::array<double, 1> zero{};
  list.set_cell({{0, half, half}, {half, 0, half}, {half, half, 0}});
  list.update(carom::BallView::from_points(zero, zero, zero));

  // Beyond the cutoff, the atoms attract as if they were spread evenly.
  const double density = std::numbers::sqrt2 / std::pow(spacing, 3);
  const double tail = -8 * std::numbers::pi * density / (3 * std::pow(kCutoff, 3));
  Crystal crystal{tail, 6 * tail};
  for (const double distance : list.distances()) {
    if (distance > kCutoff) continue;  // It is in the skin.
    const double attraction = std::pow(distance, -6);
    crystal.energy += 4 * attraction * (attraction - 1);
    crystal.virial += 24 * attraction * (2 * attraction - 1);
  }
  return crystal;
}

}  // namespace

int main() {
  carom::NeighborList list({.skin = 0.5, .cutoff = kCutoff, .distances = true});
  double squeezed = 1;
  double stretched = 1.2;
  while (stretched - squeezed > 1e-7) {
    const double middle = 0.5 * (squeezed + stretched);
    (crystal_at(middle, list).virial > 0 ? squeezed : stretched) = middle;
  }
  std::printf("spacing %.4f, energy %.4f for each atom\n", squeezed, crystal_at(squeezed, list).energy);

  // The sums of 1/r^6 and 1/r^12 over this lattice, for a spacing of 1.
  constexpr double kSixth = 14.45392;
  constexpr double kTwelfth = 12.13188;
  std::printf("the lattice sums give %.4f and %.4f\n", std::pow(2 * kTwelfth / kSixth, 1.0 / 6),
              -kSixth * kSixth / (2 * kTwelfth));
}
