#include <carom/bodies.hpp>
#include <carom/box.hpp>
#include <carom/bvh.hpp>
#include <carom/octree.hpp>
#include <carom/pose.hpp>
#include <carom/ray.hpp>
#include <carom/results/answers.hpp>
#include <carom/shapes.hpp>

#include "check.hpp"

namespace {

using Ids = std::vector<carom::Id>;

constexpr carom::Sphere kBall{.center = {0, 0, 0}, .radius = 1};
constexpr carom::Box kBox{.min = {-1, -1, -1}, .max = {1, 1, 1}};
// Both reach the ball and the box at time 2.
constexpr carom::Ray kRay{.origin = {-3, 0, 0}, .direction = {1, 0, 0}, .duration = 20};
constexpr carom::Sweep kSweep{.ball = {{-4, 0, 0}, 1}, .velocity = {1, 0, 0}, .duration = 20};

void use_two_shapes() {
  check(!carom::first_hit(carom::Ray{.direction = {1, 0, 0}, .skip_leaving = true},
                          carom::Sphere{{-1, 0, 0}, 1}));
  const carom::Box above{{0, 2, 0}, {1, 3, 1}};
  check(carom::touch(kBall, kBall) && carom::touch(kBox, kBall) && !carom::touch(kBall, above));
  check(carom::touch(kBox, above, {.margin = 1}) &&
        carom::separating_axis(kBox, above, {.strict = true}) == 1U);
  const carom::Hit hit{.time = 2, .point = {-1, 0, 0}, .normal = {-1, 0, 0}};
  check(carom::first_hit(kRay, kBall) == hit && carom::first_hit(kRay, kBox) == hit);
  check(carom::first_hit(kSweep, kBall) == hit && carom::first_hit(kSweep, kBox) == hit);
  check(carom::segment({1, 0, 0}, {3, 0, 0}).direction.x == 2);
  const std::vector<carom::Vec3> points{kBox.min, kBox.max};
  const std::vector<double> ends{-1, 1};
  check(carom::bounding_box(points) == kBox && carom::bounding_box(ends, ends, ends) == kBox);
  check(carom::bounding_ball(points) == carom::bounding_ball(ends, ends, ends));
}

/// An Octree and Bodies answer alike. Each holds id 7 at the origin, and id 9 behind it.
template <class Targets, class Path, class Hit>
void use_paths(const Targets& targets, const Path& path, const Hit& first) {
  const typename Targets::Filter not_first = [](carom::Id id) { return id != 7; };
  const typename Targets::BatchFilter none = [](std::size_t query, carom::Id) { return query > 0; };
  const std::vector<Path> paths{path};
  check(targets.first_hit(path) == first && targets.first_hit(path, not_first).value_or(first).id == 9);
  check(targets.first_hit(paths)[0] == first && !targets.first_hit(paths, none)[0]);
  check(targets.all_hits(path).size() == 2 && targets.all_hits(paths)[0][0] == first);
}

void use_octree() {
  const carom::OctreeOptions options{.split_above = 8,
                                     .merge_below = 4,
                                     .max_depth = 9,
                                     .strict = false,
                                     .margin = 0,
                                     .threads = 1,
                                     .max_pairs = 9};
  const std::vector<double> x{0};
  check(carom::Octree().size() == 0 && carom::Octree({x, 0.0, 0.0, 1.0}, options).contains(0));
  carom::Octree tree({x, 0.0, 0.0, 1.0}, Ids{7}, options);
  tree.insert(8, kBall);
  tree.insert(9, kBall);
  tree.remove(8);
  tree.replace(9, {{}, 0.5});
  tree.move(9, {1.5, 0, 0});
  check(tree.ball(9) == carom::Sphere{{1.5, 0, 0}, 0.5} && tree.options().max_depth == 9);
  check(tree.pairs() == std::vector{carom::IdPair{.a = 7, .b = 9}} && tree.potential_pairs() == tree.pairs());
  check(tree.near_wall({.point = {-0.5, 0, 0}, .normal = {1, 0, 0}}) == Ids{7});
  tree.visit_cubes([](const carom::OctreeCube& cube) {
    check(cube.bounds.max.x >= 2 && cube.depth == 0 && cube.children == 0 && cube.balls.size() == 2);
  });
  check(tree.overlapping(kBall) == Ids{7, 9} && tree.overlapping(std::vector{kBall})[0] == Ids{7, 9});
  check(tree.overlapping(kBox) == Ids{7, 9} && tree.overlapping(std::vector{kBox})[0] == Ids{7, 9});
  check(tree.nearest({0, 0, 0}, 1, carom::DistanceTo::surface)[0] ==
        carom::NearBall{.id = 7, .distance = -1});
  check(tree.nearest(std::vector<carom::Vec3>(1), 2, carom::DistanceTo::center)[0][1].distance == 1.5);
  const carom::BallHit first{.id = 7, .time = 2, .point = {-1, 0, 0}, .normal = {-1, 0, 0}};
  use_paths(tree, kRay, first);
  use_paths(tree, kSweep, first);
}

void use_bvh() {
  const carom::BvhOptions options{.strict = false, .margin = 0, .domain = {}, .threads = 1, .max_pairs = 9};
  const std::vector<double> x{0, 1.5};
  const std::vector<double> radii{1, 0.5};
  carom::Bvh tree({x, 0.0, 0.0, radii}, Ids{7, 9}, options);
  check(!tree.refit({x, 0.0, 0.0, radii}) && tree.size() == 2 && tree.options().max_pairs == 9);
  check(tree.overlapping(kBall) == Ids{7, 9} && tree.overlapping(kBox) == Ids{7, 9});
  const carom::Answers<carom::Id> answers = tree.overlapping(std::vector{kBall, kBall});
  check(answers.size() == 2 && answers[1][1] == 9 && answers.starts()[2] == answers.items().size());
  for (const std::span<const carom::Id> ids : answers) check(ids.size() == 2);
  check(std::ranges::distance(answers.begin(), answers.end()) == 2);
  check(tree.nearest({0, 0, 0}, 2, carom::DistanceTo::center, 1).size() == 1);
  check(tree.nearest(std::vector<carom::Vec3>(1), 2, carom::DistanceTo::center, carom::kAnyDistance)[0][1]
            .distance == 1.5);
  use_paths(tree, kRay, carom::BallHit{.id = 7, .time = 2, .point = {-1, 0, 0}, .normal = {-1, 0, 0}});
  const carom::Bvh::Filter second = [](carom::Id id) { return id == 9; };
  const carom::Bvh::BatchFilter none = [](std::size_t, carom::Id) { return false; };
  check(tree.any_hit(kSweep, second) && !tree.any_hit(std::vector{kRay}, none)[0]);

  const std::vector<carom::Triangle> triangles{{{{0, -1, -1}, {0, 1, -1}, {0, 0, 1}}}};
  check(carom::Bvh(triangles).first_hit(kRay).value().time ==
        carom::first_hit(kRay, triangles[0]).value().time);
  check(carom::touch(kBall, triangles[0]) && carom::Bvh(std::vector{kBox}).any_hit(kRay));
}

void use_bodies() {
  const carom::Pose pose{.position = {1.5, 0, 0},
                         .rotation = carom::Quaternion{.w = 1, .x = 0, .y = 0, .z = 1}};
  carom::Bodies bodies({.threads = 1});
  bodies.insert(7, std::vector<carom::Part>{kBall});
  bodies.insert(8, {kBall}, pose);
  bodies.insert(9, {kBox});
  bodies.remove(8);
  bodies.move(9, pose);
  check(bodies.size() == 2 && bodies.contains(9) && bodies.pose(9) == pose && bodies.hull(9).max.x >= 2.5);
  check(std::get<carom::Box>(bodies.parts(9)[0]) == kBox);
  check(bodies.pairs() == std::vector{carom::PartPair{.a = 7, .b = 9, .part_a = 0, .part_b = 0}});
  const carom::PartHit first{.id = 7, .part = 0, .time = 2, .point = {-1, 0, 0}, .normal = {-1, 0, 0}};
  use_paths(bodies, kRay, first);
  use_paths(bodies, kSweep, first);
}

}  // namespace

void use_shapes() {
  use_two_shapes();
  use_octree();
  use_bvh();
  use_bodies();
}
