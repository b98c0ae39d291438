#include <filesystem>

#include "command/command_test.hpp"

namespace carom::test {
namespace {

class ContactsCommand : public CommandTest {
 protected:
  /// Along a line: an overlap, an exact touch, and a gap of 0.5.
  ContactsCommand() {
    folder().write("row.csv", "x,y,z,radius\n0,0,0,1\n1,0,0,0.5\n2,0,0,0.5\n3.5,0,0,0.5\n");
  }
};

TEST_F(ContactsCommand, WritesThePairsAndReportsThem) {
  const auto report = json_of("contacts row.csv --repeat 3 -o pairs.csv");
  EXPECT_EQ(folder().read("pairs.csv"), "i,j\n0,1\n1,2\n");
  EXPECT_EQ(report.at("balls"), 4);
  EXPECT_EQ(report.at("pairs"), 2);
  EXPECT_EQ(report.at("digest").get<std::string>().size(), 16U);
  EXPECT_TRUE(report.at("milliseconds").is_number());
}

TEST_F(ContactsCommand, PassesOnItsOptions) {
  EXPECT_EQ(json_of("contacts row.csv --strict").at("pairs"), 1);
  EXPECT_EQ(json_of("contacts row.csv --margin 0.5").at("pairs"), 4);
  EXPECT_EQ(json_of("contacts row.csv --radius 2").at("pairs"), 6);
  const auto counted = json_of("contacts row.csv --count");
  EXPECT_EQ(counted.at("pairs"), 2);
  EXPECT_FALSE(counted.contains("digest"));
}

TEST_F(ContactsCommand, GivesOneDigestForAnyFormatMethodAndThreadCount) {
  ASSERT_EQ(carom("generate graded -n 2e3 --seed 5 -o a.npy").status, 0);
  ASSERT_EQ(carom("generate graded -n 2000 --seed 5 -o a.csv").status, 0);
  ASSERT_EQ(carom("generate graded -n 2000 --seed 6 -o b.npy").status, 0);
  const auto expected = json_of("contacts a.npy --method brute --threads 1").at("digest");
  EXPECT_EQ(json_of("contacts a.csv --threads 7").at("digest"), expected);
  EXPECT_NE(json_of("contacts b.npy").at("digest"), expected);
}

TEST_F(ContactsCommand, FindsTheBoxesThatOverlapOrTouch) {
  folder().write("boxes.csv", "xmin,ymin,zmin,xmax,ymax,zmax\n0,0,0,2,2,2\n1.5,1,2.5,3,3,4\n1,1,2,2,2,3\n");
  EXPECT_EQ(json_of("contacts boxes.csv -o pairs.csv").at("boxes"), 3);
  EXPECT_EQ(folder().read("pairs.csv"), "i,j\n0,2\n1,2\n");
  EXPECT_EQ(json_of("contacts boxes.csv --strict --count").at("pairs"), 1);
  EXPECT_EQ(json_of("contacts boxes.csv --margin 0.5").at("pairs"), 3);
  expect_refusal("contacts boxes.csv --radius 1", "boxes.csv:1: the table holds boxes");
}

TEST_F(ContactsCommand, AcceptsZeroBalls) {
  ASSERT_EQ(carom("generate uniform -n 0 -o none.npy").status, 0);
  EXPECT_EQ(json_of("contacts none.npy -o pairs.npy").at("pairs"), 0);
}

TEST_F(ContactsCommand, SaysWhyItRefuses) {
  folder().write("bad.csv", "x,y,z,radius\n0,0,0,1\n0,0,0,-1\n");
  expect_refusal("contacts bad.csv", "carom: bad.csv:3: ball 1: radius is -1");
  expect_refusal("contacts lost.csv", "lost.csv: cannot open");
  expect_refusal("contacts row.csv --margin -1", "margin is -1");
  expect_refusal("contacts row.csv -o ./row.csv", "would overwrite");
  expect_refusal("contacts row.csv -o /dev/full", "No space left");
  expect_refusal("contacts row.csv >/dev/full", "standard output");
}

TEST_F(ContactsCommand, FindsTheKnownPairsOfLammpssChute) {
  const std::string chute = CAROM_REFERENCE_DATA "/chute/data.chute.gz";
  if (!std::filesystem::exists(chute)) GTEST_SKIP() << chute << " is absent";
  const auto report = json_of("contacts '" + chute + "'", "open space");
  EXPECT_EQ(report.at("balls"), 32000);
  EXPECT_EQ(report.at("pairs"), 15217);
}

}  // namespace
}  // namespace carom::test
