#include <filesystem>

#include "command/command_test.hpp"

namespace carom::test {
namespace {

using PeriodicCommand = CommandTest;

// The second ball touches the first only across y, and only because of the tilt.
constexpr const char* kTiltedCell =
    "tilted\n\n2 atoms\n1 atom types\n1 11 xlo xhi\n1 11 ylo yhi\n0 5 zlo zhi\n3 0 0 xy xz yz\n\n"
    "Atoms # sphere\n\n1 1 1 1 2 1.25 1\n2 1 1 1 5 10.75 1\n";

TEST_F(PeriodicCommand, TakesPeriodsOrTheFilesOwnBox) {
  folder().write("tilted.data", kTiltedCell);
  EXPECT_EQ(json_of("contacts tilted.data", "read as open space; if it is periodic, give --periodic xyz")
                .at("pairs"),
            0);
  EXPECT_EQ(json_of("contacts tilted.data --periodic xy").at("pairs"), 1);
  EXPECT_EQ(json_of("contacts tilted.data --periodic 10,10,0").at("pairs"), 0);
  EXPECT_EQ(json_of("compare tilted.data --periodic 3,10,0").at("methods").at(2).at("pairs"), 1);
  folder().write("scene.toml",
                 "[balls]\nfile = \"tilted.data\"\n[world]\ndt = 1\nsteps = 1\nperiodic = \"xy\"\n");
  EXPECT_EQ(json_of("run scene.toml").at("contacts"), 1);
}

TEST_F(PeriodicCommand, RefusesWhatItCannotUse) {
  folder().write("two.csv", "x,y,z,r\n0,0,0,1\n3,0,0,1\n");
  expect_refusal("contacts two.csv --periodic xy", "two.csv: the file of balls states no box");
  expect_refusal("contacts two.csv --periodic 4,0,0", "two.csv: the periodic cell is too small");
  expect_refusal("contacts two.csv --periodic 4,4", "neither three periods", 2);
}

TEST_F(PeriodicCommand, CountsTheReferenceFiles) {
  const std::string data = CAROM_REFERENCE_DATA;
  if (!std::filesystem::exists(data)) GTEST_SKIP() << "no reference data at " << data;
  EXPECT_EQ(json_of("contacts '" + data + "/chute/data.chute.gz' --periodic 40,20,0").at("pairs"), 15752);
  EXPECT_EQ(json_of("contacts '" + data + "/files/lammps_triclinic.data' --periodic xyz").at("pairs"), 710);
}

}  // namespace
}  // namespace carom::test
