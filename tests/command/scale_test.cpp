#include <algorithm>

#include "command/command_test.hpp"

namespace carom::test {
namespace {

class ScaleCommand : public CommandTest {
 protected:
  nlohmann::json study(const std::string& arguments) const {
    return json_of("scale " + arguments, "median ms");
  }

  void write_scene(const std::string& more) const {
    ASSERT_EQ(carom("generate uniform -n 1500 -o balls.npy").status, 0);
    folder().write("scene.toml",
                   "[balls]\nfile = 'balls.npy'\n[world]\ndt = 0.01\nsteps = 8\ngravity = [0, -1, "
                   "0]\nperiodic = [14, 0, 0]\n" +
                       more);
  }
};

std::vector<int> thread_counts_in(const nlohmann::json& rows) {
  std::vector<int> counts;
  for (const auto& row : rows) {
    if (row.at("stage") == "total") counts.push_back(row.at("threads"));
  }
  return counts;
}

TEST_F(ScaleCommand, ReportsEachStageForEachThreadCountWithOneDigest) {
  ASSERT_EQ(carom("generate uniform -n 3000 -o balls.npy").status, 0);
  const auto report = study("balls.npy --threads 3");
  EXPECT_EQ(thread_counts_in(report.at("strong")), (std::vector{1, 2, 3}));
  EXPECT_EQ(report.at("strong").size(), 3U * 4);
  EXPECT_EQ(report.at("strong").back().at("digest"), json_of("contacts balls.npy").at("digest"));
  EXPECT_EQ(report.at("agree"), true);
  EXPECT_FALSE(report.contains("weak"));
  EXPECT_EQ(report.at("projection").back().at("cores"), 128);
  // Each ball is read as four doubles, and each pair is written, read and written again.
  const double pairs = json_of("contacts balls.npy").at("pairs");
  EXPECT_GT(report.at("projected_stages").back().at("megabytes"), 1e-6 * (32 * 3000 + 24 * pairs));
  EXPECT_LT(study("balls.npy --threads 1 --bandwidth 1e-6").at("projection").back().at("bounded_speedup"), 1);
}

TEST_F(ScaleCommand, GivesEverySampleWithItsMedianAndSpread) {
  ASSERT_EQ(carom("generate uniform -n 3000 -o balls.npy").status, 0);
  const auto report = study("balls.npy --threads 5,2,5 --repeat 3 --weak --pin --no-projection -o all.json");
  EXPECT_EQ(nlohmann::json::parse(folder().read("all.json")), report);
  EXPECT_EQ(thread_counts_in(report.at("weak")), (std::vector{2, 5}));
  EXPECT_EQ(report.at("weak").back().at("balls"), 15'000);
  const nlohmann::json& samples = report.at("samples");
  ASSERT_EQ(samples.size(), 12U);
  std::vector<double> times{samples[3].at("milliseconds"), samples[4].at("milliseconds"),
                            samples[5].at("milliseconds")};
  std::ranges::sort(times);
  const nlohmann::json& total = report.at("strong").back();
  EXPECT_EQ(total.at("milliseconds"), times[1]);
  EXPECT_EQ(samples[3].at("median_milliseconds"), times[1]);
  EXPECT_DOUBLE_EQ(total.at("spread"), (times[2] - times[0]) / times[1]);
  EXPECT_DOUBLE_EQ(total.at("speedup"), 2 * samples[0].at("median_milliseconds").get<double>() / times[1]);
}

TEST_F(ScaleCommand, TimesAScenesStepsAfterItsWarmUpOrACheckpoints) {
  write_scene("");
  const auto digest_at = [&](int step) {
    return json_of("run scene.toml --steps " + std::to_string(step)).at("digest");
  };
  // Half the scene, one step that is not timed, and a sample.
  EXPECT_EQ(study("scene.toml --threads 2").at("strong").back().at("digest"), digest_at(4 + 1 + 8));
  const auto report = study("scene.toml --threads 2 --warmup 3 --steps 2 --repeat 1 --weak");
  EXPECT_EQ(report.at("strong").back().at("digest"), digest_at(6));
  EXPECT_EQ(report.at("weak").back().at("balls"), 3000);
  ASSERT_EQ(carom("run scene.toml --checkpoint run.h5").status, 0);
  EXPECT_EQ(study("run.h5 --threads 2 --steps 2 --repeat 2").at("strong").back().at("digest"), digest_at(11));
}

TEST_F(ScaleCommand, SaysWhyItRefusesBeforeItMeasures) {
  write_scene("[[outlet]]\nbox = {min = [-99, -99, -99], max = [99, 99, 99]}\n");
  expect_refusal("scale scene.toml --margin 1", "do not apply to a scene");
  expect_refusal("scale scene.toml --weak", "--weak needs copies");
  expect_refusal("scale scene.toml", "there are no balls after a warm-up of 4 steps");
  expect_refusal("scale balls.npy --warmup 1", "need a checkpoint, or a scene");
  expect_refusal("scale balls.npy -o plot.jpg", "must end in .svg");
  expect_refusal("scale balls.npy --bandwidth 0", "--bandwidth is 0");
  expect_refusal("scale balls.npy --threads 1,,2", "is not a whole number", 2);
  folder().write("balls.csv", "x,y,z,r\n0,0,0,1\n");
  folder().write("table.toml", "[balls]\nfile = 'balls.csv'\n[world]\ndt = 1\n");
  for (const char* input : {"balls.csv", "table.toml"})
    expect_refusal(std::string("scale -o balls.csv ") + input, "input");
}

}  // namespace
}  // namespace carom::test
