#pragma once

#include <gtest/gtest.h>

#include <map>

#include "carom/bvh.hpp"
#include "geometry/lattice.hpp"
#include "query/kinds.hpp"
#include "scatter.hpp"

namespace carom::test {

inline BallView shapes_in(const std::vector<Sphere>& balls) { return view_of(balls); }
template <class Shape>
std::span<const Shape> shapes_in(const std::vector<Shape>& shapes) {
  return shapes;
}

/// Answers each query by looking at every shape, and in a periodic domain at its images up to `most_shift`.
template <class Shape>
struct EveryShape {
  std::vector<Shape> shapes;
  std::vector<Id> ids{};
  BvhOptions options{};
  int most_shift = 0;

  Bvh tree() const { return {shapes_in(shapes), ids, options}; }

  template <class Solid>
  std::vector<Id> overlapping(Solid solid) const {
    Vec3 anchor;
    if constexpr (std::same_as<Solid, Sphere>) anchor = to_origin(solid.center);
    std::vector<Id> found;
    for_each_image(anchor, [&](Id id, const Shape& shape) {
      if (touch(solid, shape, {.strict = options.strict, .margin = options.margin})) found.push_back(id);
    });
    query::sort_once_each(found);
    return found;
  }

  std::vector<BallHit> all_hits(Sweep sweep) const {
    const Vec3 anchor = to_origin(sweep.ball.center);
    std::vector<BallHit> hits;
    for_each_image(anchor, [&](Id id, const Shape& shape) {
      if (const auto hit = first_hit(sweep, shape))
        hits.push_back({id, hit->time, anchor + hit->point, hit->normal});
    });
    std::ranges::sort(hits, query::earlier);
    return hits;
  }

  std::vector<NearBall> nearest(Vec3 point, std::size_t count, DistanceTo to, double within) const {
    std::map<Id, double> least;
    for_each_image(to_origin(point), [&](Id id, const Shape& shape) {
      double& distance = least.try_emplace(id, HUGE_VAL).first->second;
      distance = std::min(distance, query::distance_between(point, shape, to));
    });
    std::vector<NearBall> near;
    for (const auto& [id, distance] : least)
      if (distance <= within) near.push_back({id, distance});
    std::ranges::sort(near, {}, [](const NearBall& ball) { return std::pair(ball.distance, ball.id); });
    near.resize(std::min(count, near.size()));
    return near;
  }

 private:
  Vec3 to_origin(Vec3& point) const { return most_shift > 0 ? std::exchange(point, {}) : Vec3{}; }

  static Vec3 image_of(Vec3 point, Vec3 shift, Vec3 anchor, const PeriodicCell& cell) {
    if constexpr (std::same_as<Shape, Triangle>) return Lattice(cell).moved_corner(point, shift) - anchor;
    return (((point - anchor) + shift.z * cell.edge(2)) + shift.y * cell.edge(1)) + shift.x * cell.edge(0);
  }

  template <class Visit>
  void for_each_image(Vec3 anchor, const Visit& visit) const {
    const PeriodicCell cell(options.domain);
    const auto most = [&](std::size_t edge) { return cell.repeats(edge) ? most_shift : 0; };
    for (std::size_t row = 0; row < shapes.size(); ++row) {
      const Vec3 nearest = -cell.shortest(center_of(shapes[row]) - anchor).edges;
      for (int a = -most(0); a <= most(0); ++a)
        for (int b = -most(1); b <= most(1); ++b)
          for (int c = -most(2); c <= most(2); ++c)
            visit(ids.empty() ? row : ids[row], moved(shapes[row], [&](Vec3 point) {
                    return image_of(point, nearest + Vec3{1.0 * a, 1.0 * b, 1.0 * c}, anchor, cell);
                  }));
    }
  }
};

enum class Layout : unsigned char { cloud, lattice, flat, giants, coincident, strays, nested, slivers };
inline constexpr std::array kEveryLayout{Layout::cloud,  Layout::lattice,    Layout::flat,
                                         Layout::giants, Layout::coincident, Layout::strays,
                                         Layout::nested, Layout::slivers};

/// Shapes within about 8 units of `corner`, and queries among them. On a lattice, ties and grazes abound.
template <class Shape>
class ShapeTrial {
 public:
  ShapeTrial(Layout layout, double unit, Vec3 corner, std::size_t count, std::uint64_t seed = 7)
      : layout_(layout), unit_(unit), corner_(corner), random_(seed) {
    for (std::size_t k = 0; k < count; ++k) every.shapes.push_back(new_shape());
  }

  void check(const Bvh& tree, int rounds) {
    for (int k = 0; k < rounds; ++k) {
      const bool is_open = every.most_shift == 0;
      Vec3 start = k % 2 == 0 ? place() : center_of(every.shapes[random_.below(every.shapes.size())]);
      if (k % 5 == 4 && is_open) start += unit_ * random_.log_between(10, 1e18) * random_.direction();
      const Sphere ball{start, unit_ * number(2)};
      const Box box{start, start + unit_ * Vec3{number(3), number(3), number(3)}};
      EXPECT_EQ(tree.overlapping(ball), every.overlapping(ball));
      if (is_open || k % 2 == 0) {
        EXPECT_EQ(tree.overlapping(box), every.overlapping(box));
      }
      const Vec3 way = is_open ? place() - start : place() - place();
      check_path(tree, as_sweep(Ray{start, way, 1}));
      check_path(tree, {{start, 0},
                        {number(2) - 1, number(2) - 1, number(2) - 1},
                        is_open ? HUGE_VAL : 3 * unit_,
                        k % 3 == 0});
      check_path(tree, {ball, way, number(1.2), k % 3 == 1});
      const std::size_t count = k == 0 ? 10'000 : random_.below(k == 1 ? 100 : 12);
      const double within = k % 3 == 2 ? unit_ * (number(3) - 0.5) : kAnyDistance;
      for (const DistanceTo to : {DistanceTo::surface, DistanceTo::center})
        EXPECT_EQ(tree.nearest(start, count, to, within), every.nearest(start, count, to, within));
    }
  }

  EveryShape<Shape> every;

 private:
  double number(double end) {
    const double value = random_.between(0, end);
    return layout_ == Layout::lattice ? std::floor(2 * value) / 2 : value;
  }
  Vec3 vector(double size) { return size * Vec3{number(2) - 1, number(2) - 1, number(2) - 1}; }
  Vec3 place() { return corner_ + unit_ * Vec3{number(8), number(8), number(8)}; }

  Shape shape_at(Vec3 center, double size) {
    if constexpr (std::same_as<Shape, Sphere>) return {center, size * (0.5 + number(1)) / 2};
    if constexpr (std::same_as<Shape, Box>) return grown({center, center}, sizes_of(vector(size)));
    if constexpr (std::same_as<Shape, Triangle>) {
      const Vec3 along = layout_ == Layout::slivers
                             ? 4 * size * Vec3{1, 0.7, center.z > corner_.z + 4 * unit_ ? 1.0 : -0.3}
                             : Vec3{};
      if (layout_ == Layout::slivers) size *= random_.log_between(1e-12, 0.1);
      return {center + vector(size) - along, center + vector(size), center + vector(size) + along};
    }
  }

  Shape new_shape() {
    Vec3 center = place();
    double size = unit_;
    const bool rare = random_.below(20) == 0;
    if (layout_ == Layout::flat) center.z = corner_.z + 4 * unit_;
    if (layout_ == Layout::coincident && !rare && !every.shapes.empty())
      return every.shapes[random_.below(every.shapes.size())];
    if (layout_ == Layout::strays && rare)
      center += unit_ * random_.log_between(1e3, 1e30) * random_.direction();
    if (layout_ == Layout::giants && rare) {
      size *= random_.log_between(1, 1e15);
      center += size * number(0.5) * static_cast<double>(random_.below(2)) * random_.direction();
    }
    if (layout_ == Layout::nested) {
      const double share = random_.log_between(1e-25, 1);
      center = corner_ + share * (center - corner_);
      size *= share;
    }
    return shape_at(center, size);
  }

  void check_path(const Bvh& tree, const Sweep& sweep) const {
    const auto first_of = [](const std::vector<BallHit>& hits) {
      return hits.empty() ? std::nullopt : std::optional(hits.front());
    };
    const auto is_third = [](Id id) { return id % 3 == 0; };
    std::vector<BallHit> hits = every.all_hits(sweep);
    EXPECT_EQ(tree.all_hits(sweep), hits);
    EXPECT_EQ(tree.first_hit(sweep), first_of(hits));
    std::erase_if(hits, [&](const BallHit& hit) { return !is_third(hit.id); });
    EXPECT_EQ(tree.first_hit(sweep, is_third), first_of(hits));
    EXPECT_EQ(tree.any_hit(sweep, is_third), !hits.empty());
  }

  Layout layout_;
  double unit_;
  Vec3 corner_;
  Scatter random_;
};

/// The side of a cylinder from the origin to `end`, as a CAD program cuts it: two long triangles to a side.
inline std::vector<Triangle> tube(Vec3 end, double radius, double end_radius, int sides) {
  const Vec3 first = separation(cross(end, {1, 0.1, 0}), true).normal;
  const Vec3 second = cross(end / length(end), first);
  const auto out = [&](int k) {
    const double angle = kRadiansPerTurn * (k % sides) / sides;
    return std::cos(angle) * first + std::sin(angle) * second;
  };
  std::vector<Triangle> triangles;
  for (int k = 0; k < sides; ++k) {
    triangles.push_back({radius * out(k), radius * out(k + 1), end + end_radius * out(k + 1)});
    triangles.push_back({radius * out(k), end + end_radius * out(k + 1), end + end_radius * out(k)});
  }
  return triangles;
}

}  // namespace carom::test
