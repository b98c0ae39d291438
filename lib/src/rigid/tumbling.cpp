#include "rigid/tumbling.hpp"

#include "rigid/own_eigen.hpp"

namespace carom::rigid {

[[gnu::flatten]] Attitude attitude_of(const Inertia& inertia, Vec3 momentum) {
  const Matrix3d axes = to_eigen(inertia.axes).toRotationMatrix();
  return {{{}, {plain(axes.col(0)), plain(axes.col(1)), plain(axes.col(2))}},
          plain(axes * (axes.transpose() * to_eigen(momentum)).cwiseQuotient(to_eigen(inertia.moments)))};
}

[[gnu::flatten]] bool tumble(Vec3 momentum, double dt, Inertia& inertia) {
  // In radians. The phase of a tumble is then right to about 1e-4.
  constexpr double kLongestPart = 1.0 / 32;
  // Of the spin. The energy drifts by about this in each radian.
  constexpr double kTolerance = 1e-12;
  constexpr int kMostRounds = 16;
  Quaterniond axes = to_eigen(inertia.axes);
  const auto [a, b, c] = inertia.moments;
  const Vector3d mobility(1 / a, 1 / b, 1 / c);
  Vector3d spin = (axes.conjugate() * to_eigen(momentum)).cwiseProduct(mobility);
  double square = dt * dt * spin.squaredNorm();
  if (!(square <= kMostTumble * kMostTumble)) return false;
  int parts = 1;
  for (; square > kLongestPart * kLongestPart; parts *= 2)
    std::tie(square, dt) = std::pair(0.25 * square, 0.5 * dt);
  // The last factor makes up for the tangent in Cayley's angle.
  const double half = 0.5 * dt * (1 + square * (1.0 / 12));
  const Vector3d coupling = half * Vector3d(b - c, c - a, a - b).cwiseProduct(mobility);
  const double settled = kTolerance * kTolerance * spin.squaredNorm();
  for (; parts > 0; --parts) {
    Vector3d middle = spin;
    for (int round = 0; round < kMostRounds; ++round) {
      const Vector3d next =
          spin + coupling.cwiseProduct(
                     Vector3d(middle.y() * middle.z(), middle.z() * middle.x(), middle.x() * middle.y()));
      // Each round gains a factor of the angle.
      const bool is_settled = (next - middle).squaredNorm() * square <= settled;
      middle = next;
      if (is_settled) break;
    }
    axes = axes * Quaterniond(1, half * middle.x(), half * middle.y(), half * middle.z());
    spin = 2 * middle - spin;
  }
  axes.coeffs() *= 1 / axes.norm();
  inertia.axes = plain(axes);
  return true;
}

}  // namespace carom::rigid
