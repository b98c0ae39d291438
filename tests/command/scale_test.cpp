#include "command/command_test.hpp"

namespace carom::test {
namespace {

using ScaleCommand = CommandTest;

TEST_F(ScaleCommand, ReportsEachStageForEachThreadCountWithOneDigest) {
  ASSERT_EQ(carom("generate uniform -n 3000 -o balls.npy").status, 0);
  const auto report = json_of("scale balls.npy --threads 3 -o plot.svg");
  EXPECT_EQ(report.at("strong").size(), 3U * 4);
  EXPECT_EQ(report.at("strong").back().at("digest"), json_of("contacts balls.npy").at("digest"));
  EXPECT_EQ(report.at("agree"), true);
  EXPECT_EQ(report.at("weak").back().at("balls"), 9000);
  EXPECT_EQ(report.at("projection").back().at("cores"), 128);
  EXPECT_TRUE(contains(folder().read("plot.svg"), "projection, ignoring memory bandwidth"));
}

TEST_F(ScaleCommand, StepsAScene) {
  ASSERT_EQ(carom("generate uniform -n 1500 -o balls.npy").status, 0);
  folder().write("scene.toml",
                 "[balls]\nfile = \"balls.npy\"\n[world]\ndt = 0.01\nsteps = 5\ngravity = [0, -1, "
                 "0]\nperiodic = [14, 0, 0]\n");
  const auto report = json_of("scale scene.toml --threads 2");
  EXPECT_EQ(report.at("strong").back().at("digest"), json_of("run scene.toml").at("digest"));
  EXPECT_EQ(report.at("weak").back().at("balls"), 3000);
  expect_refusal("scale scene.toml --margin 1", "do not apply to a scene");
}

}  // namespace
}  // namespace carom::test
