#include "dynamics/probing/bin_means.hpp"

#include <algorithm>

#include "numeric/least_squares.hpp"

namespace carom::dynamics {
namespace {

constexpr std::size_t kVelocity = BinLayout::kFirstVelocity;

/// Of the symmetric matrix whose rows are `packed` from the diagonal on.
double entry(std::span<const double> packed, std::size_t size, std::size_t row, std::size_t column) {
  const auto [i, j] = std::minmax(row, column);
  return packed[i * size - i * (i + 1) / 2 + j];
}

/// The share of the balls' random motion that is left once a flow with so many terms has been fitted to it.
/// For n whole grains that is (n - terms) / n. Each is taken to have the same share of the energy.
double share_left(std::span<const double> sums, double volume, std::size_t terms) {
  LeastSquares<2 * kVelocity> weights;
  for (std::size_t i = 0; i < terms; ++i) {
    for (std::size_t j = 0; j < terms; ++j) {
      weights.sums[i][j] = entry(sums, BinLayout::kVariables, i, j);
      weights.sums[i][kVelocity + j] = entry(sums.subspan(BinLayout::kSquaredShares), kVelocity, i, j);
    }
  }
  weights.fit(terms);
  double fitted = 0;
  for (std::size_t k = 0; k < terms; ++k) fitted += weights.sums[k][kVelocity + k];
  return 1 - fitted / (sums[BinLayout::kGrains] * volume);
}

/// The sums of mass times the products of the velocity's fluctuations, without bias. Those count from the
/// linear flow that fits the bin best, or shear across it would pass for temperature. Too few balls for that
/// give only a mean.
std::array<double, 9> fluctuations(std::span<const double> sums, double volume) {
  constexpr double kLeastLeftBySlopes = 0.1;
  constexpr double kLeastLeft = 1e-6;
  std::array<double, 9> products{};
  const double left_by_slopes = share_left(sums, volume, kVelocity);
  const std::size_t terms = left_by_slopes > kLeastLeftBySlopes ? kVelocity : 1;
  const double left = terms == 1 ? share_left(sums, volume, 1) : left_by_slopes;
  if (!(left > kLeastLeft)) return products;
  LeastSquares<BinLayout::kVariables> motion;
  for (std::size_t i = 0; i < BinLayout::kVariables; ++i) {
    for (std::size_t j = 0; j < BinLayout::kVariables; ++j)
      motion.sums[i][j] = entry(sums, BinLayout::kVariables, i, j);
  }
  motion.fit(terms);
  for (std::size_t k = 0; k < 9; ++k) products[k] = motion.sums[kVelocity + k / 3][kVelocity + k % 3] / left;
  return products;
}

}  // namespace

FieldBin mean_of(std::span<const double> sums, double samples, double volume, double dimensions) {
  const double mass = sums[0];
  FieldBin bin{.density = mass / samples, .packing_fraction = sums[BinLayout::kRoom] / samples};
  if (mass > 0) bin.velocity = Vec3{sums[kVelocity], sums[kVelocity + 1], sums[kVelocity + 2]} / mass;
  const std::array<double, 9> of_motion = mass > 0 ? fluctuations(sums, volume) : std::array<double, 9>{};
  for (std::size_t k = 0; k < 9; ++k) {
    bin.stress[k / 3][k % 3] = (of_motion[k] + sums[BinLayout::kContacts + k]) / samples;
    if (k % 4 == 0 && mass > 0) bin.granular_temperature += std::max(of_motion[k], 0.0) / (dimensions * mass);
  }
  return bin;
}

}  // namespace carom::dynamics
