#include <gtest/gtest.h>

#include <new>

#include "carom/carom.h"
#include "failing_allocation.hpp"
#include "geometry/vec3_math.hpp"
#include "guest/jobs.hpp"

namespace carom::test {
namespace {

/// Fails each allocation of `work` in turn, or a sample of them, on a new object each time, and then checks
/// it.
template <class Make, class Work, class Check>
void fail_each_allocation(const Make& make, const Work& work, const Check& check) {
  for (long failing = 1;; failing += 1 + failing / 40) {
    auto object = make();
    allocations_until_failure = failing;
    try {
      work(object);
    } catch (const std::bad_alloc&) {
      allocations_until_failure = 0;
    }
    if (allocations_until_failure.exchange(0) > 0) {
      EXPECT_GT(failing, 1);
      return;
    }
    SCOPED_TRACE(failing);
    check(object);
  }
}

TEST(FailedAllocation, LeavesADetectorAndANeighborListUsable) {
  const Balls balls = generate("boulder", 9000);
  const std::vector<Pair> expected = find_pairs(balls);
  fail_each_allocation(
      [] { return Detector({.threads = 3}); }, [&](Detector& detector) { detector.pairs(balls); },
      [&](Detector& detector) { EXPECT_EQ(digest(detector.pairs(balls)), digest(expected)); });
  fail_each_allocation([] { return NeighborList(); }, [&](NeighborList& list) { list.update(balls); },
                       [&](NeighborList& list) {
                         list.update(balls);
                         EXPECT_EQ(list.rows().size(), expected.size());
                       });
}

TEST(FailedAllocation, LeavesAnOctreeWithJustTheBallsThatItSaysItHas) {
  const Balls balls = generate("uniform", 300);
  const BallView view = balls;
  const auto insert_missing = [&](Octree& tree) {
    for (Id row = 0; row < balls.size(); ++row) {
      if (!tree.contains(row)) tree.insert(row, {view.center(row), balls.radius[row]});
    }
  };
  const auto churn = [&](Octree& tree) {
    insert_missing(tree);
    for (Id row = 0; row < 280; ++row)
      row % 2 == 0 ? tree.move(row, {99, 0, 0.1 * static_cast<double>(row)}) : tree.remove(row);
  };
  fail_each_allocation([] { return Octree(); }, churn,
                       [&](Octree& tree) {
                         insert_missing(tree);
                         for (Id row = 0; row < balls.size(); ++row) tree.move(row, view.center(row));
                         EXPECT_EQ(tree.pairs(), Octree(balls).pairs());
                       });
}

TEST(FailedAllocation, LeavesBodiesUsable) {
  const auto insert_missing = [](Bodies& bodies) {
    for (Id id = 0; id < 60; ++id) {
      if (!bodies.contains(id)) bodies.insert(id, {Sphere{{}, 0.6}}, {{static_cast<double>(id), 0, 0}});
    }
  };
  const auto churn = [&](Bodies& bodies) {
    insert_missing(bodies);
    for (Id id = 0; id < 55; ++id) bodies.remove(id);
  };
  fail_each_allocation([] { return Bodies(); }, churn,
                       [&](Bodies& bodies) {
                         insert_missing(bodies);
                         EXPECT_EQ(bodies.pairs().size(), 59U);
                         EXPECT_EQ(bodies.all_hits(Ray{{-9, 0, 0}, {1, 0, 0}}).size(), 60U);
                       });
}

TEST(FailedAllocation, LeavesAWorldThatCanStepAndBeRestored) {
  for (const Law& law : every_law()) {
    WorldOptions options = plant(law);
    options.walls.erase(options.walls.begin());
    World original(options);
    original.step(650);
    const State state = original.state();
    original.step(50);
    const auto restored = [&] {
      World world(options);
      world.restore(state);
      return world;
    };
    fail_each_allocation(
        restored, [](World& world) { world.step(50); },
        [&](World& world) {
          world.step(2);
          EXPECT_EQ(world.balls().size(), world.size());
          world.restore(state);
          world.step(50);
          EXPECT_EQ(world.digest(), original.digest());
        });
  }
}

TEST(FailedAllocation, RemovesBallsFromAWorldWhollyOrNotAtAll) {
  const auto settled = [] {
    World world({.law = kSand, .record_events = true});
    world.add(gas(60, 5));
    world.step(3);
    return world;
  };
  World unbroken = settled();
  std::vector<Id> leaving = unbroken.balls().id;
  leaving.resize(20);
  World untouched = settled();
  unbroken.remove(leaving);
  for (World* world : {&unbroken, &untouched}) world->step(3);
  const std::array events = {unbroken.take_events(), untouched.take_events()};
  fail_each_allocation(
      settled, [&](World& world) { world.remove(leaving); },
      [&](World& world) {
        const bool has_all = world.size() == untouched.size();
        world.step(3);
        EXPECT_EQ(world.digest(), (has_all ? untouched : unbroken).digest());
        EXPECT_TRUE(world.take_events() == events[has_all ? 1 : 0]);
      });
}

TEST(FailedAllocation, InALookAtAWorldLosesNothing) {
  const auto grown = [](double x) {
    World world({.law = kSand, .walls = box_walls({{}, {7, 7, 7}})});
    world.add(gas(200, 7));
    world.step(3);
    world.add({.center = {3, 3, 3}, .radius = 0.3});
    world.set_center(world.balls().id[0], center_of(world.balls(), 0) + Vec3{x, 0, 0});
    return world;
  };
  const auto end_of = [](World& world) {
    world.remove(world.balls().id[5]);
    world.step(3);
    return world.digest();
  };
  // The first takes its new ball into the list, and the second needs a rebuild.
  for (const double x : {0.0, 1.0}) {
    World unseen = grown(x);
    const std::uint64_t expected = end_of(unseen);
    fail_each_allocation([&] { return grown(x); }, [](World& world) { world.contact_count(); },
                         [&](World& world) { EXPECT_EQ(end_of(world), expected); });
  }
}

TEST(FailedAllocation, IsAStatusInC) {
  carom_detector* detector = nullptr;
  allocations_until_failure = 1;
  EXPECT_EQ(carom_detector_create(nullptr, &detector, nullptr), CAROM_OUT_OF_MEMORY);
}

}  // namespace
}  // namespace carom::test
