#include "command/command_test.hpp"

namespace carom::test {
namespace {

using CompareCommand = CommandTest;

TEST_F(CompareCommand, ShowsEveryPairTestedByBruteForceAndFewByTheOthers) {
  ASSERT_EQ(carom("generate uniform -n 1000 -o a.npy").status, 0);
  const auto expected = json_of("contacts a.npy --margin 0.1");
  const auto report = json_of("compare a.npy --margin 0.1");
  EXPECT_EQ(report.at("balls"), 1000);
  EXPECT_EQ(report.at("agree"), true);
  std::string names;
  for (const auto& row : report.at("methods")) {
    names += row.at("method").get<std::string>() + ' ';
    EXPECT_EQ(row.at("pairs"), expected.at("pairs"));
    EXPECT_EQ(row.at("digest"), expected.at("digest"));
    EXPECT_GT(row.at("milliseconds"), 0);
    const int tests = row.at("pair_tests");
    EXPECT_TRUE(row.at("method") == "brute" ? tests == 499'500 : tests < 100'000) << row;
  }
  EXPECT_EQ(names, "brute octree hash ");
}

TEST_F(CompareCommand, PrintsATableForBoxesToo) {
  folder().write("boxes.csv", "xmin,ymin,xmax,ymax\n0,0,2,2\n1,1,3,3\n5,5,6,6\n");
  const Outcome outcome = carom("compare boxes.csv");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_TRUE(contains(outcome.output, "method  pair tests  pairs  milliseconds"));
  EXPECT_TRUE(contains(outcome.output, "brute            3      1"));
  EXPECT_TRUE(contains(outcome.output, "boxes    3\nagree    yes\n"));
}

TEST_F(CompareCommand, SkipsBruteForceOnALargeSetAndSaysSo) {
  ASSERT_EQ(carom("generate dilute -n 50001 -o a.npy").status, 0);
  const auto report = json_of("compare a.npy");
  EXPECT_TRUE(contains(report.at("note").get<std::string>(), "1250025000 tests"));
  EXPECT_FALSE(report.at("methods").at(0).contains("pairs"));
  EXPECT_EQ(report.at("agree"), true);
}

TEST_F(CompareCommand, SaysWhyItRefuses) {
  folder().write("bad.csv", "xmin,ymin,xmax,ymax\n0,0,-1,1\n");
  expect_refusal("compare bad.csv", "carom: bad.csv:2: box 0: xmax is -1");
}

TEST_F(CompareCommand, SweepsOverCubesFromTheMiddleAndLeavesAMethodOut) {
  std::string lattice = "x,y,z,r\n";
  for (int k = 0; k < 7 * 7 * 7; ++k)
    lattice +=
        std::to_string(k % 7) + ',' + std::to_string(k / 7 % 7) + ',' + std::to_string(k / 49) + ",0.5\n";
  folder().write("lattice.csv", lattice);
  const auto report = json_of("compare lattice.csv --sizes 125,27 --skip Octree");
  std::string found;
  for (const auto& row : report.at("sizes"))
    found += row.at("method").get<std::string>() + ' ' + row.at("pairs").dump() + ' ';
  // A cube of n by n by n has 3 n^2 (n - 1) pairs.
  EXPECT_EQ(found, "brute 54 hash 54 brute 300 hash 300 ");
  EXPECT_EQ(json_of("compare lattice.csv -o plot.pdf").at("sizes").size(), 3U * 4);
  EXPECT_TRUE(folder().read("plot.pdf").starts_with("%PDF"));
  expect_refusal("compare lattice.csv --sizes 344", "asks for 344 balls, and there are 343");
  expect_refusal("compare lattice.csv --skip hash,brute --skip octree", "leaves no method");
}

}  // namespace
}  // namespace carom::test
