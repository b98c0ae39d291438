#pragma once

// The C library's versions of these functions differ from one machine to the next. These use only + - * /
// and exact scaling by powers of two, so they give the same bits everywhere. Changing one changes results.

namespace carom::portable {

/// Within 2 ulps. Special values are as for std::exp, std::log and std::cbrt.
double exp(double x);
double log(double x);
double cbrt(double x);

/// For a base that is not negative. The error is within 2 + 3 |exponent * log(base)| ulps.
double pow(double base, double exponent);

/// The angle of the point (x, y), neither of which is negative. Within 2^-50.
double atan2(double y, double x);

struct SinCos {
  double sine;
  double cosine;
};

/// Of an angle in whole turns, so that quarter turns are exact. Within 2^-52.
SinCos sin_cos(double turns);

}  // namespace carom::portable
