#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <random>
#include <span>
#include <vector>

#include "carom/balls.hpp"
#include "carom/pair.hpp"
#include "carom/search_options.hpp"

namespace carom::test {

inline constexpr std::array kEveryMethod{Method::hash, Method::octree, Method::brute};

/// Builds seeded scenes, a ball at a time.
class Scatter {
 public:
  explicit Scatter(std::uint64_t seed) : random_(seed) {}

  double between(double low, double high) {
    return low + (high - low) * static_cast<double>(random_() >> 11) * 0x1p-53;
  }
  double log_between(double low, double high) { return std::exp(between(std::log(low), std::log(high))); }
  std::size_t below(std::size_t end) { return random_() % end; }

  Vec3 direction() {
    const double z = between(-1, 1);
    const double angle = between(0, 6.283185307179586);
    return {std::sqrt(1 - z * z) * std::cos(angle), std::sqrt(1 - z * z) * std::sin(angle), z};
  }

  Vec3 in_cube(Vec3 corner, double side) {
    return {corner.x + between(0, side), corner.y + between(0, side), corner.z + between(0, side)};
  }

  void add(Vec3 center, double radius) {
    balls.x.push_back(center.x);
    balls.y.push_back(center.y);
    balls.z.push_back(center.z);
    balls.radius.push_back(radius);
  }

  /// Equal balls with about one pair each.
  void add_cloud(std::size_t count, Vec3 corner, double radius) {
    const double side = 2.4 * radius * std::cbrt(static_cast<double>(count));
    for (std::size_t k = 0; k < count; ++k) add(in_cube(corner, side), radius);
  }

  Balls balls;

 private:
  std::mt19937_64 random_;
};

inline Vec3 nearest_image(Vec3 d, const Domain& domain) {
  const auto [lx, ly, lz] = domain.period;
  if (lz > 0) {
    const double n = std::nearbyint(d.z / lz);
    d = {d.x - domain.xz * n, d.y - domain.yz * n, d.z - lz * n};
  }
  if (ly > 0) {
    const double n = std::nearbyint(d.y / ly);
    d = {d.x - domain.xy * n, d.y - ly * n, d.z};
  }
  if (lx > 0) d.x -= lx * std::nearbyint(d.x / lx);
  return d;
}

/// The contact rule as the manual states it, sharing no code with the library.
inline std::vector<Pair> pairs_by_definition(const Balls& b, const SearchOptions& options = {}) {
  std::vector<Pair> pairs;
  for (Row i = 0; i < b.size(); ++i) {
    for (Row j = i + 1; j < b.size(); ++j) {
      const Vec3 d = nearest_image({b.x[j] - b.x[i], b.y[j] - b.y[i], b.z[j] - b.z[i]}, options.domain);
      const double squared = (d.x * d.x + d.y * d.y) + d.z * d.z;
      const double reach = (b.radius[i] + b.radius[j]) + options.margin;
      if (options.strict ? squared < reach * reach : squared <= reach * reach) pairs.push_back({i, j});
    }
  }
  return pairs;
}

/// Names the first difference, where printing two long lists would hide it.
inline testing::AssertionResult same_pairs(std::span<const Pair> found, std::span<const Pair> expected) {
  const auto [f, e] = std::ranges::mismatch(found, expected);
  if (f == found.end() && e == expected.end()) return testing::AssertionSuccess();
  auto failure = testing::AssertionFailure() << found.size() << " pairs, expected " << expected.size();
  if (f != found.end()) failure << "; found (" << f->i << ", " << f->j << ")";
  if (e != expected.end()) failure << "; expected (" << e->i << ", " << e->j << ")";
  return failure;
}

}  // namespace carom::test
