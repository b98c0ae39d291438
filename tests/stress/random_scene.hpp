#pragma once

#include <algorithm>
#include <cmath>

#include "hard_places.hpp"
#include "stress/rounds.hpp"

namespace carom::test {

/// Draws options, and then a scene for them: a few pieces of awkward kinds, at any scale and distance.
class RandomScene {
 public:
  RandomScene(Scatter& random, std::size_t most_balls) : random_(random), is_large_(most_balls > 10'000) {
    if (one_in(random, 3)) unit_ = random.log_between(is_large_ ? 1e-100 : 1e-160, 1e100);
    options.strict = one_in(random, 2);
    options.threads = random_threads(random);
    if (one_in(random, 3) && !is_large_) options.margin = unit_ * random.log_between(1e-6, 1);
    if (one_in(random, 3) && unit_ > 1e-150) {
      // Tilts narrow a cell, and two radii and the margin must stay under half of what is left.
      options.domain = random_domain(random, 16 * unit_, 200 * unit_);
      largest_radius_ = unit_;
    }
    for (std::size_t pieces = 1 + random.below(4); pieces > 0; --pieces)
      add_piece(is_large_ ? random.below(most_balls / 2) : count_up_to(random, most_balls / 2));
    if (is_periodic()) scatter_over_images();
    if (one_in(random, 6)) std::ranges::fill(random.balls.z, 0.0);
  }

  bool is_periodic() const { return options.domain.period != Vec3{}; }
  double unit() const { return unit_; }

  SearchOptions options;

 private:
  void add_piece(std::size_t count) {
    const double distance =
        one_in(random_, 2) ? 10 : random_.log_between(1, is_periodic() || is_large_ ? 1e3 : 1e18);
    const Vec3 corner = one_in(random_, 3) ? Vec3{} : random_.in_cube({}, unit_ * distance);
    const double size = unit_ * (one_in(random_, 2) ? 0.5 : random_.log_between(1e-6, 1));
    switch (random_.below(6)) {
      case 0:
        return add_lattice(count, corner, size);
      case 1:
        return add_pile(std::min<std::size_t>(count, 400), corner, size);
      case 2:
        return add_giants(std::min<std::size_t>(count, 30), corner, size);
      case 3:
        return add_clump_at_border(random_, count,
                                   std::exp2(std::round(std::log2(unit_ * random_.log_between(4, 64)))),
                                   unit_ * random_.log_between(1e-5, 1e-2));
      default:
        return add_grazing_cloud(count, corner, size);
    }
  }

  void add_grazing_cloud(std::size_t count, Vec3 corner, double size) {
    const double ratio = one_in(random_, 2) ? 1 : random_.log_between(1, 1e4);
    const double side = size * std::cbrt(static_cast<double>(count)) * random_.log_between(0.7, 10);
    const auto radius = [&] { return one_in(random_, 50) ? 0 : size * random_.log_between(1 / ratio, 1); };
    for (std::size_t k = 0; k < count; k += 2) {
      random_.add(random_.in_cube(corner, side), radius());
      add_grazing_partner(random_, radius(), options.margin);
    }
  }

  void add_lattice(std::size_t count, Vec3 corner, double radius) {
    const std::size_t width = 1 + random_.below(30);
    const std::size_t depth = 1 + random_.below(30);
    const auto at = [&](std::size_t index) {
      return (2 * radius + options.margin) * static_cast<double>(index);
    };
    for (std::size_t k = 0; k < count; ++k)
      random_.add(
          {corner.x + at(k % width), corner.y + at(k / width % depth), corner.z + at(k / width / depth)},
          radius);
  }

  void add_pile(std::size_t count, Vec3 center, double radius) {
    const double spread = one_in(random_, 2) ? 0 : radius * random_.log_between(1e-15, 3);
    for (std::size_t k = 0; k < count; ++k) random_.add(random_.in_cube(center, spread), radius);
  }

  void add_giants(std::size_t count, Vec3 corner, double size) {
    for (std::size_t k = 0; k < count; ++k) {
      random_.add(random_.in_cube(corner, 20 * size), size);
      add_grazing_partner(random_, std::min(largest_radius_, size * random_.log_between(1, 1e18)),
                          options.margin);
    }
  }

  void scatter_over_images() {
    const double periods = one_in(random_, 3) ? random_.log_between(1, 1e8) : 1;
    Balls& balls = random_.balls;
    for (std::size_t row = 0; row < balls.size(); ++row) {
      const Vec3 image = random_image(random_, BallView(balls).center(row), options.domain, periods);
      std::tie(balls.x[row], balls.y[row], balls.z[row]) = std::tuple(image.x, image.y, image.z);
    }
  }

  Scatter& random_;
  /// Then all balls must not touch, as they do under a wide margin or where rounding merges their centers.
  bool is_large_;
  double unit_ = 1;
  double largest_radius_ = HUGE_VAL;
};

}  // namespace carom::test
