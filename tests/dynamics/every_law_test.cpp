#include <gtest/gtest.h>

#include "dynamics/gas.hpp"

namespace carom::test {
namespace {

struct GoldenLaw {
  const char* name;
  Law law;
  std::vector<Material> materials;
  /// A change here changes every user's results.
  std::uint64_t digest;
};

void PrintTo(const GoldenLaw& law, std::ostream* out) { *out << law.name; }

const std::vector<Material> kTwoMaterials{{1, 40, 0.3, 0.6, 0.4, 0.1}, {2, 90, 0.2, 0.8, 0.2, 0.05}};
const std::vector<GoldenLaw> kGoldenLaws{
    {"reflect", Reflect{}, {}, 0x460E96E3A94864D6},
    {"impulse", Impulse{0.7, 0.3}, {}, 0xEEC3E10B4D863FB7},
    {"hooke", Hooke{10, 3, 1, 0.5, 0.4, 0.1}, {}, 0x11AA95C3BDB50809},
    {"hertz", Hertz{}, kTwoMaterials, 0x8BCF74CE3437AC64},
};

constexpr std::uint64_t kLawSteps = 25;

class EveryLaw : public testing::TestWithParam<GoldenLaw> {
 protected:
  /// Three patches of balls, in a cell that is periodic and tilted, between a floor and a ceiling.
  static WorldOptions options() {
    return {.dt = 0.01,
            .gravity = {0.5, 0, -1},
            .law = GetParam().law,
            .materials = GetParam().materials,
            .walls = {{Plane{{}, {0, 0, 1}}}, {Plane{{0, 0, 15}, {0, 0, -1}}, 2}},
            .domain = {.period = {15, 15, 0}, .xy = 2}};
  }

  static Balls balls() {
    Balls balls = gas(2100, 15);
    for (std::size_t row = 0; row < balls.size(); ++row) balls.type.push_back(1 + row % 2);
    return balls;
  }

  static std::uint64_t digest_at_end(World world) {
    world.step(kLawSteps - world.steps());
    return world.digest();
  }
};

TEST_P(EveryLaw, HasOneDigestForAnyThreadsMethodAndSkin) {
  const auto expect_golden = [](int threads, Method method, std::optional<double> skin) {
    WorldOptions varied = options();
    std::tie(varied.threads, varied.method, varied.skin) = std::tie(threads, method, skin);
    EXPECT_EQ(digest_at_end(world_of(balls(), varied)), GetParam().digest) << threads << " threads";
  };
  expect_golden(1, Method::hash, {});
  expect_golden(2, Method::hash, 0);
  expect_golden(3, Method::octree, 0.3);
  expect_golden(7, Method::brute, 100);
  expect_golden(16, Method::hash, 0.05);
}

TEST_P(EveryLaw, GoesOnFromAStateInAnotherOrderOfRowsToTheSameBits) {
  World first = world_of(world_of(balls(), options()).balls(), options());
  for (int step = 0; step < 9; ++step) first.step();
  first.remove(first.add({.center = {1, 1, 7}, .radius = 0.5}));
  World second(options());
  second.restore(first.state());
  EXPECT_EQ(second.measure().stress, first.measure().stress);
  EXPECT_EQ(digest_at_end(std::move(second)), GetParam().digest);
  EXPECT_EQ(digest_at_end(std::move(first)), GetParam().digest);
}

TEST_P(EveryLaw, GoesOnWhenEveryBallHasLeft) {
  World world = world_of(balls(), options());
  world.step();
  world.remove(world.balls().id);
  world.step(2);
  EXPECT_TRUE(world.contacts().empty());
  // The crowd starts with deep overlaps, which is no fault of the step.
  for (const std::string& warning : world.warnings())
    EXPECT_TRUE(warning.starts_with("grains have overlapped"));
  EXPECT_EQ(world.measure().packing_fraction, 0);
}

INSTANTIATE_TEST_SUITE_P(Laws, EveryLaw, testing::ValuesIn(kGoldenLaws),
                         [](const auto& law) { return law.param.name; });

}  // namespace
}  // namespace carom::test
