#include "rigid/ball_union.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>
#include <vector>

#include "geometry/separation.hpp"
#include "numeric/portable_math.hpp"
#include "rigid/tensor.hpp"

namespace carom::rigid {
namespace {

using std::numbers::pi;

/// What another ball takes of a unit ball: all that lies beyond `height` along `normal`.
struct Cap {
  Vector3d normal;
  double height;

  double rim() const { return std::sqrt(1 - height * height); }
  /// These compare the angle between two caps with the sum and the difference of their own.
  bool is_clear_of(const Cap& other) const {
    return height + other.height >= 0 &&
           normal.dot(other.normal) <= height * other.height - rim() * other.rim();
  }
  bool lies_in(const Cap& other) const {
    return height >= other.height &&
           normal.dot(other.normal) >= height * other.height + rim() * other.rim() - 1e-14;
  }
};

/// The integrals of 1, x and x x^T.
struct Moments {
  double volume = 0;
  Vector3d first = Vector3d::Zero();
  Matrix3d second = Matrix3d::Zero();

  void add(double weight, const Moments& other) {
    volume += weight * other.volume;
    first += weight * other.first;
    second += weight * other.second;
  }
};

Moments moments_of(const Cap& cap) {
  std::array<double, 6> integrals{};
  double power = 1;
  for (std::size_t k = 1; k < integrals.size(); ++k)
    integrals[k] = pi * (1 - (power *= cap.height)) / static_cast<double>(k);
  const double along = integrals[3] - integrals[5];
  const double across = 0.25 * (integrals[1] - 2 * integrals[3] + integrals[5]);
  return {integrals[1] - integrals[3], (integrals[2] - integrals[4]) * cap.normal,
          across * Matrix3d::Identity() + (along - across) * cap.normal * cap.normal.transpose()};
}

/// For each ball, in its radii. A ball that lies inside another has one cap of height -1.
std::vector<std::vector<Cap>> caps_of(std::span<const Sphere> balls) {
  std::vector<std::vector<Cap>> caps(balls.size());
  std::vector<std::size_t> order(balls.size());
  std::iota(order.begin(), order.end(), 0);
  const auto start_of = [&](std::size_t k) { return balls[k].center.x - balls[k].radius; };
  std::ranges::sort(order, {}, [&](std::size_t k) { return std::pair(start_of(k), k); });
  const auto cut = [&](std::size_t own, std::size_t other) {
    const double radius = balls[own].radius;
    const auto [normal, distance] =
        separation((balls[other].center - balls[own].center) / radius, own < other);
    const double ratio = balls[other].radius / radius;
    const double height = distance > 0 ? 0.5 * (distance + (1 - ratio * ratio) / distance)
                          : std::pair(ratio, own) > std::pair(1.0, other) ? -1
                                                                          : 1;
    if (distance < 1 + ratio && height < 1) caps[own].push_back({to_eigen(normal), std::max(height, -1.0)});
  };
  for (auto a = order.begin(); a != order.end(); ++a) {
    for (auto b = a + 1; b != order.end() && start_of(*b) < balls[*a].center.x + balls[*a].radius; ++b) {
      cut(*a, *b);
      cut(*b, *a);
    }
  }
  for (std::vector<Cap>& own : caps) {
    std::ranges::sort(own, {}, [](const Cap& cap) {
      return std::tuple(cap.height, cap.normal.x(), cap.normal.y(), cap.normal.z());
    });
    std::vector<Cap> kept;
    for (const Cap& cap : own) {
      if (std::ranges::none_of(kept,
                               [&](const Cap& larger) { return larger.height == -1 || cap.lies_in(larger); }))
        kept.push_back(cap);
    }
    own = std::move(kept);
  }
  return caps;
}

/// A chord of the unit ball, through `foot` along `axis`, as caps cut it. It keeps the integrals of 1, z and
/// z^2.
struct Chord {
  Chord(const Vector3d& foot, const Vector3d& axis, double half, std::span<const Cap> caps) {
    double low = -half;
    double high = half;
    for (const Cap& cap : caps) {
      const double slope = cap.normal.dot(axis);
      const double rise = cap.height - cap.normal.dot(foot);
      const double cut = slope != 0 ? std::clamp(rise / slope, -half, half) : rise < 0 ? -half : half;
      twice_taken += slope >= 0 ? between(cut, half) : between(-half, cut);
      slope >= 0 ? high = std::min(high, cut) : low = std::max(low, cut);
    }
    left = between(low, std::max(low, high));
    twice_taken += left - between(-half, half);
  }

  static Vector3d between(double from, double to) {
    return {to - from, 0.5 * (to * to - from * from), (to * to * to - from * from * from) / 3};
  }

  Vector3d left;
  Vector3d twice_taken = Vector3d::Zero();
};

/// Evenly over the unit disk, as a sunflower's seeds are.
std::vector<std::array<double, 3>> feet_and_half_chords() {
  constexpr int kChords = 2048;
  std::vector<std::array<double, 3>> chords;
  for (int k = 0; k < kChords; ++k) {
    const double square = (k + 0.5) / kChords;
    const auto [sine, cosine] = portable::sin_cos(k * std::numbers::phi);
    chords.push_back({std::sqrt(square) * cosine, std::sqrt(square) * sine, std::sqrt(1 - square)});
  }
  return chords;
}

/// Of a unit ball. Where caps overlap, chords add up whichever is smaller: what is left, or what was taken
/// twice.
Moments moments_left_by(std::span<const Cap> caps) {
  Moments by_caps = moments_of({Vector3d::UnitZ(), -1});
  bool are_apart = true;
  for (const Cap& cap : caps) {
    by_caps.add(-1, moments_of(cap));
    are_apart =
        are_apart && std::all_of(caps.data(), &cap, [&](const Cap& other) { return cap.is_clear_of(other); });
  }
  if (are_apart) return by_caps;
  // Slanted to the caps, and fixed by them, so that the error does not depend on how the clump is turned.
  const Vector3d across = caps[0].normal.cross(caps[1].normal);
  const Vector3d axis = (caps[0].normal + 0.618 * caps[1].normal + 0.37 * across).normalized();
  const Vector3d u = across.norm() > 1e-9 ? caps[0].normal.cross(axis).normalized() : axis.unitOrthogonal();
  const Vector3d v = axis.cross(u);
  static const std::vector<std::array<double, 3>> kFeet = feet_and_half_chords();
  Moments left;
  Moments twice_taken;
  for (const auto& [along_u, along_v, half] : kFeet) {
    const Vector3d foot = along_u * u + along_v * v;
    const Chord chord(foot, axis, half, caps);
    const auto add_to = [&](Moments& sum, const Vector3d& line) {
      if (line[0] < 1e-12) return;
      const Vector3d first = line[0] * foot + line[1] * axis;
      sum.add(
          pi / static_cast<double>(kFeet.size()),
          {line[0], first, first * foot.transpose() + (line[1] * foot + line[2] * axis) * axis.transpose()});
    };
    add_to(left, chord.left);
    add_to(twice_taken, chord.twice_taken);
  }
  if (left.volume < twice_taken.volume) return left;
  by_caps.add(1, twice_taken);
  return by_caps;
}

}  // namespace

Solid union_of(std::span<const Sphere> balls, std::span<const double> masses, Flatness flatness) {
  const std::vector<std::vector<Cap>> caps = caps_of(balls);
  const Vec3 origin = balls.front().center;
  Solid solid;
  Moments whole;
  for (std::size_t k = 0; k < balls.size(); ++k) {
    const auto [volume, first, second] = moments_left_by(caps[k]);
    const double radius = balls[k].radius;
    const Vector3d center = to_eigen(balls[k].center - origin);
    const Vector3d moment = volume * center + radius * first;
    solid.volume += volume * radius * radius * radius;
    whole.add(masses[k] / ball_mass(1),
              {volume, moment,
               moment * center.transpose() + radius * (center * first.transpose() + radius * second)});
  }
  const Vector3d center = whole.first / whole.volume;
  const Matrix3d second = whole.second - whole.first * center.transpose();
  solid.mass = whole.volume;
  solid.center = flatness.in_plane(origin + plain(center));
  const Vector3d normal = to_eigen(flatness.normal());
  const double moment = second.trace() - normal.dot(second * normal);
  solid.inertia = flatness.is_flat() ? Inertia{{}, {moment, moment, moment}} : inertia_from(second);
  return solid;
}

double area_of_union(std::span<const Sphere> balls, Flatness flatness) {
  constexpr int kChords = 128;
  const Vector3d axis = to_eigen(flatness.in_plane({1, 0.618, 0.37})).normalized();
  const Vector3d across = to_eigen(flatness.normal()).cross(axis);
  const std::vector<std::vector<Cap>> caps = caps_of(balls);
  double area = 0;
  for (int chord = 0; chord < kChords; ++chord) {
    const auto [half, place] = portable::sin_cos((chord + 0.5) / (2 * kChords));
    for (std::size_t k = 0; k < balls.size(); ++k)
      area += balls[k].radius * balls[k].radius * half * Chord(place * across, axis, half, caps[k]).left[0];
  }
  return area * pi / kChords;
}

}  // namespace carom::rigid
