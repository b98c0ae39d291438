#pragma once

#include <gtest/gtest.h>

#include <map>

#include "carom/octree.hpp"
#include "geometry/vec3_math.hpp"
#include "scatter.hpp"

namespace carom::test {

/// Answers each query by looking at every ball, by ascending id.
struct EveryBall {
  std::map<Id, Sphere> balls;

  template <class Solid>
  std::vector<Id> overlapping(const Solid& solid, const SearchOptions& options) const {
    std::vector<Id> ids;
    for (const auto& [id, ball] : balls)
      if (touch(solid, ball, options)) ids.push_back(id);
    return ids;
  }

  template <class Path>
  std::vector<BallHit> all_hits(const Path& path) const {
    std::vector<BallHit> hits;
    for (const auto& [id, ball] : balls)
      if (const auto hit = first_hit(path, ball)) hits.push_back({id, hit->time, hit->point, hit->normal});
    std::ranges::sort(hits, {}, [](const BallHit& hit) { return std::pair(hit.time, hit.id); });
    return hits;
  }

  std::vector<NearBall> nearest(Vec3 point, std::size_t count, DistanceTo measure) const {
    std::vector<NearBall> near;
    near.reserve(balls.size());
    for (const auto& [id, ball] : balls)
      near.push_back({id, length(ball.center - point) - (measure == DistanceTo::surface ? ball.radius : 0)});
    std::ranges::sort(near, {}, [](const NearBall& ball) { return std::pair(ball.distance, ball.id); });
    near.resize(std::min(count, near.size()));
    return near;
  }
};

enum class QueryScene : unsigned char { cloud, lattice, flat, line, giants, coincident, strays };

/// Balls within about 8 units of `corner`, and queries among them. On a lattice, ties and grazes abound.
class QueryTrial {
 public:
  QueryTrial(QueryScene scene, double unit, Vec3 corner, const SearchOptions& rule, std::uint64_t seed = 7)
      : scene_(scene),
        unit_(unit),
        corner_(corner),
        rule_(rule),
        random_(seed),
        tree_({.split_above = 4, .merge_below = 2, .strict = rule.strict, .margin = rule.margin}) {
    for (int k = 0; k < 300; ++k) change(random_.below(400));
  }

  void check() {
    for (int k = 0; k < 25; ++k) {
      const Vec3 start = place();
      const Sphere ball{start, unit_ * number(2)};
      const Box box{start, start + unit_ * Vec3{number(3), number(3), number(3)}};
      EXPECT_EQ(tree_.overlapping(ball), every_.overlapping(ball, rule_));
      EXPECT_EQ(tree_.overlapping(box), every_.overlapping(box, rule_));
      check_path(segment(start, place()));
      check_path(Ray{start, {number(2) - 1, number(2) - 1, number(2) - 1}});
      check_path(Sweep{ball, place() - start, number(2)});
      const std::size_t count = k == 0 ? 1000 : random_.below(12);
      for (const DistanceTo measure : {DistanceTo::surface, DistanceTo::center})
        EXPECT_EQ(tree_.nearest(start, count, measure), every_.nearest(start, count, measure));
      change(random_.below(400));
    }
  }

 private:
  double number(double end) {
    const double value = random_.between(0, end);
    return scene_ == QueryScene::lattice ? std::floor(2 * value) / 2 : value;
  }

  Vec3 place() { return corner_ + unit_ * Vec3{number(8), number(8), number(8)}; }

  Sphere new_ball() {
    Sphere ball{place(), unit_ * number(0.7)};
    const bool rare = random_.below(20) == 0;
    if (scene_ == QueryScene::flat || scene_ == QueryScene::line) ball.center.z = corner_.z + 4 * unit_;
    if (scene_ == QueryScene::line) ball.center.x = corner_.x + 4 * unit_;
    if (scene_ == QueryScene::coincident && random_.below(2) == 0) ball = {corner_, 3 * unit_};
    if (scene_ == QueryScene::strays && rare)
      ball.center += unit_ * random_.log_between(1e3, 1e30) * random_.direction();
    if (scene_ == QueryScene::giants && rare) {
      ball.radius = unit_ * random_.log_between(1, 1e15);
      ball.center += ball.radius * random_.direction();
    }
    return ball;
  }

  void change(Id id) {
    if (every_.balls.erase(id) > 0) {
      tree_.remove(id);
    } else {
      tree_.insert(id, every_.balls[id] = new_ball());
    }
  }

  template <class Path>
  void check_path(const Path& path) const {
    const auto first_of = [](const std::vector<BallHit>& hits) {
      return hits.empty() ? std::nullopt : std::optional(hits.front());
    };
    std::vector<BallHit> hits = every_.all_hits(path);
    EXPECT_EQ(tree_.all_hits(path), hits);
    EXPECT_EQ(tree_.first_hit(path), first_of(hits));
    std::erase_if(hits, [](const BallHit& hit) { return hit.id % 3 != 0; });
    EXPECT_EQ(tree_.first_hit(path, [](Id id) { return id % 3 == 0; }), first_of(hits));
  }

  QueryScene scene_;
  double unit_;
  Vec3 corner_;
  SearchOptions rule_;
  Scatter random_;
  EveryBall every_;
  Octree tree_;
};

}  // namespace carom::test
