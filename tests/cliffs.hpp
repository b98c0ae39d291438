// Inputs with few pairs, on which a search could take quadratic time.
#pragma once

#include <string>

#include "carom/detector.hpp"
#include "scatter.hpp"

namespace carom::test {

struct Cliff {
  std::string name;
  Balls first;
  /// Empty for one set.
  Balls second{};
  SearchOptions options{};

  std::vector<Pair> expected() const {
    SearchOptions brute = options;
    brute.method = Method::brute;
    return second.size() > 0 ? find_pairs_between(first, second, brute) : find_pairs(first, brute);
  }
};

inline std::vector<Cliff> cliffs(std::size_t count) {
  Scatter cloud(1), tiny(2), points(3), spots(4), shells(5);
  cloud.add_cloud(count, {-1, -1, -1}, 0.5);
  tiny.add_cloud(count, {}, 0.5e-155);
  points.add({}, 1);
  for (std::size_t k = 0; k < count; ++k) {
    points.add({}, 0);
    // Two spots, each in a shell. A few of the shells' balls come near enough.
    const double x = k % 2 == 0 ? 0 : 2.5;
    const Vec3 out = shells.direction();
    const double distance = k < 10 ? 1.1 : 1.2;
    spots.add(spots.in_cube({x, 0, 0}, 0.01), 1);
    shells.add({x + distance * out.x, distance * out.y, distance * out.z}, 0.1);
  }
  Scatter with_stray = cloud;
  with_stray.add({1, 1, 6e29}, 0.5);
  return {{"a stray in a huge period", with_stray.balls, {}, {.domain = {.period = {20, 20, 1e30}}}},
          {"a huge period", cloud.balls, {}, {.domain = {.period = {20, 20, 1e30}}}},
          {"three huge periods", cloud.balls, {}, {.domain = {.period = {1e15, 1e15, 1e15}}}},
          {"a tiny scale", tiny.balls},
          {"points in one place", points.balls, {}, {.strict = true}},
          {"spots and shells", spots.balls, shells.balls},
          {"shells and spots", shells.balls, spots.balls}};
}

}  // namespace carom::test
