#include <gtest/gtest.h>

#include <vector>

#include "carom/detector.hpp"
#include "error_message.hpp"
#include "pair_lists.hpp"
#include "scatter.hpp"

namespace carom::test {
namespace {

/// Boxes of the sizes that `size_of` draws. Every other one starts within an ulp of where the last one ends.
template <class SizeOf>
void expect_exact_boxes(int seeds, const SizeOf& size_of) {
  for (int seed = 0; seed < seeds; ++seed) {
    Scatter random(seed);
    const double unit = seed % 3 == 0 ? random.log_between(1e-170, 1e120) : 1;
    const double offset = seed % 4 == 1 ? unit * random.log_between(1, 1e17) : 0;
    SearchOptions options{
        .strict = seed % 2 == 1, .margin = seed % 5 == 2 ? 0.25 * unit : 0, .threads = 1 + seed % 3};
    std::vector<Box> boxes(1200);
    for (std::size_t k = 0; k < boxes.size(); ++k) {
      Box& box = boxes[k];
      box.min = random.in_cube({offset, -offset, 0}, 30 * unit);
      if (k % 2 == 1) {
        const std::size_t axis = random.below(3);
        box.min = boxes[k - 1].min;
        box.min[axis] = boxes[k - 1].max[axis] + options.margin;
        box.min[axis] =
            std::nextafter(box.min[axis], box.min[axis] + unit * (static_cast<double>(random.below(3)) - 1));
      }
      const Vec3 size = size_of(random);
      for (std::size_t axis = 0; axis < 3; ++axis) box.max[axis] = box.min[axis] + unit * size[axis];
    }
    const std::vector<Pair> expected = overlaps_by_definition(boxes, options);
    for (const Method method : kEveryMethod) {
      options.method = method;
      ASSERT_TRUE(same_pairs(find_pairs(boxes, options), expected)) << "seed " << seed;
    }
  }
}

TEST(Boxes, TouchingCountsUnlessStrict) {
  const std::vector<Box> boxes{
      {{0, 0, 0}, {2, 2, 2}}, {{1.5, 1, 2.5}, {3, 3, 4}}, {{2, 2, 2}, {2.5, 2.5, 3}}};
  EXPECT_TRUE(same_pairs(find_pairs(boxes), std::vector<Pair>{{0, 2}, {1, 2}}));
  EXPECT_TRUE(same_pairs(find_pairs(boxes, {.strict = true}), std::vector<Pair>{{1, 2}}));
}

TEST(Boxes, RodsThroughAPileAreExact) {
  for (int seed = 0; seed < 20; ++seed) {
    Scatter random(seed);
    std::vector<Box> boxes(1000);
    for (std::size_t k = 0; k < boxes.size(); ++k) {
      const Vec3 center = random.in_cube({}, k % 2 == 1 ? 1e-3 : 3);
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const double half = 0.06 * (random.below(8) == 0 ? random.log_between(1e-3, 1e3) : 1);
        boxes[k].min[axis] = center[axis] - half;
        boxes[k].max[axis] = center[axis] + half;
      }
    }
    ASSERT_TRUE(same_pairs(find_pairs(boxes), overlaps_by_definition(boxes, {}))) << "seed " << seed;
  }
}

TEST(Boxes, CubesAreExact) {
  expect_exact_boxes(15, [](Scatter&) { return Vec3{1, 1, 1}; });
}

TEST(Boxes, NeedlesAlongEveryAxisAreExact) {
  expect_exact_boxes(15, [](Scatter& random) {
    Vec3 size{0.05, 0.05, 0.05};
    size[random.below(3)] = 20;
    return size;
  });
}

TEST(Boxes, FlatHugeAndTinyOnesAreExactTogether) {
  expect_exact_boxes(20, [](Scatter& random) {
    const auto side = [&] {
      const std::size_t kind = random.below(40);
      return kind == 0 ? random.log_between(1, 1e25) : kind < 5 ? 0 : random.log_between(1e-3, 2);
    };
    return Vec3{side(), side(), side()};
  });
}

TEST(Boxes, AnInvertedOneIsNamed) {
  const std::vector<Box> boxes{{{0, 0, 0}, {1, 1, 1}}, {{0, 2, 0}, {1, 1, 1}}};
  for (const Method method : kEveryMethod) {
    EXPECT_EQ(error_message([&] { find_pairs(boxes, {.method = method}); }),
              "box 1: ymax is 1, which is below its ymin of 2");
  }
}

}  // namespace
}  // namespace carom::test
