#include "numeric/portable_math.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace carom::portable {
namespace {

// The sum of these is log(2). The first has so few bits that its product with any exponent is exact.
constexpr double kLn2High = 0x1.62e42fee00000p-1;
constexpr double kLn2Low = 0x1.a39ef35793c76p-33;

}  // namespace

double exp(double x) {
  if (std::isnan(x)) return x;
  x = std::clamp(x, -750.0, 710.0);  // The result is already 0 or infinite there.
  const double twos = std::floor(x * std::numbers::log2e + 0.5);
  const double rest = (x - twos * kLn2High) - twos * kLn2Low;
  // Since |rest| < 0.35, later terms of the Taylor series are below 2^-57.
  double series = 1;
  for (int n = 13; n >= 1; --n) series = 1 + series * (rest / n);
  return std::ldexp(series, static_cast<int>(twos));
}

double log(double x) {
  if (x == 0) return -std::numeric_limits<double>::infinity();
  if (x < 0) return std::numeric_limits<double>::quiet_NaN();
  if (!std::isfinite(x)) return x;
  int twos = 0;
  double fraction = std::frexp(x, &twos);
  if (fraction < std::numbers::sqrt2 / 2) {
    fraction *= 2;
    --twos;
  }
  // log(1 + f) = 2 atanh(s) = f - s (f - 2 s^2/3 - 2 s^4/5 - ...), which leads with the exact term f.
  const double f = fraction - 1;
  const double s = f / (2 + f);
  double series = 0;
#pragma GCC unroll 10  // Turns the divisions into constants.
  for (int n = 21; n >= 3; n -= 2) series = (series + 2.0 / n) * (s * s);
  return twos * kLn2High + (f - (s * (f - series) - twos * kLn2Low));
}

double cbrt(double x) {
  if (x == 0 || !std::isfinite(x)) return x;
  int twos = 0;
  const double fraction = std::frexp(std::abs(x), &twos);
  const double cube = std::ldexp(fraction, twos % 3);
  // The cube lies in [1/8, 4). Two of Halley's steps from 1 reach 2%, and four of Newton's the last bit.
  double root = 1;
  for (int step = 0; step < 2; ++step) {
    const double guess = root * root * root;
    root *= (guess + 2 * cube) / (2 * guess + cube);
  }
  for (int step = 0; step < 4; ++step) root -= (root - cube / (root * root)) / 3;
  return std::copysign(std::ldexp(root, twos / 3), x);
}

double pow(double base, double exponent) {
  if (base == 1 || exponent == 0) return 1;
  return exp(exponent * log(base));
}

double atan2(double y, double x) {
  if (y == 0) return 0;
  if (y > x) return 0.5 * std::numbers::pi - atan2(x, y);
  // Halving the angle twice leaves a tangent under 0.2, whose later terms are below 2^-59.
  double tangent = y / x;
  for (int half = 0; half < 2; ++half) tangent /= 1 + std::sqrt(1 + tangent * tangent);
  double series = 0;
  for (int n = 23; n >= 1; n -= 2) series = 1.0 / n - series * (tangent * tangent);
  return 4 * tangent * series;
}

SinCos sin_cos(double turns) {
  turns -= std::trunc(turns);
  const double quarters = std::floor(4 * turns + 0.5);
  const double x = (2 * std::numbers::pi) * (turns - 0.25 * quarters);
  // Since |x| < 0.79, later terms of the Taylor series are below 2^-58.
  double sine = 1;
  double cosine = 1;
  for (int n = 16; n >= 2; n -= 2) {
    sine = 1 - sine * (x * x / (n * (n + 1)));
    cosine = 1 - cosine * (x * x / (n * (n - 1)));
  }
  sine *= x;
  const double quadrant = quarters - 4 * std::floor(0.25 * quarters);
  if (quadrant == 0) return {sine, cosine};
  if (quadrant == 1) return {cosine, -sine};
  return quadrant == 2 ? SinCos{-sine, -cosine} : SinCos{-cosine, sine};
}

}  // namespace carom::portable
