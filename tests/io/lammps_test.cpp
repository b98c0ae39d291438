#include <gtest/gtest.h>

#include <numbers>

#include "carom/io/write.hpp"
#include "geometry/periodic_cell.hpp"
#include "io/reading.hpp"

namespace carom::test {
namespace {

constexpr std::string_view kDataFile = R"(Two grains

2 atoms  # both
2 atom types
-5 5 xlo xhi
0 6 ylo yhi
1 7 zlo zhi
0.5 -1 2 xy xz yz

Pair Coeffs

1 1.0 1.0

Atoms # sphere

9 2 1.0 6 1.5 2 3 1 0 -1
4 1 0.5 48 -4 5 6 0 0 0

Velocities

4 1 2 3 4 5 6
9 7 8 9 10 11 12
)";

std::string data_file_with(std::string_view old_text, std::string_view new_text) {
  return std::string(kDataFile).replace(kDataFile.find(old_text), old_text.size(), new_text);
}

TEST(LammpsData, GivesBallsInFileOrderWithVelocitiesMatchedById) {
  const Balls balls = read_bytes(kDataFile).balls;
  expect_the_two_balls(balls);
  EXPECT_EQ(balls.id, (std::vector<Id>{9, 4}));
  EXPECT_EQ(balls.type, (std::vector<std::uint32_t>{2, 1}));
  EXPECT_EQ(balls.vx, (Numbers{7, 1}));
  EXPECT_EQ(balls.wz, (Numbers{12, 6}));
  EXPECT_DOUBLE_EQ(balls.mass.at(0), std::numbers::pi);
  EXPECT_DOUBLE_EQ(balls.mass.at(1), std::numbers::pi);
}

TEST(LammpsData, KeepsItsBoxEvenWhenOnlyGeometryIsWanted) {
  const io::BallFile file = read_bytes(kDataFile, {.geometry_only = true});
  expect_the_two_balls(file.balls);
  EXPECT_TRUE(file.balls.vx.empty());
  EXPECT_EQ(file.cell, (Domain{{10, 6, 6}, {-5, 0, 1}, 0.5, -1, 2}));
}

TEST(LammpsData, IsRefusedWhenCutShort) {
  for (const std::string_view cut : {"Atoms #", "4 1 0.5", " 0 0 0\n", "9 7 8", " 11 12"})
    EXPECT_TRUE(is_refused(kDataFile.substr(0, kDataFile.find(cut)), "cut short")) << cut;
}

TEST(LammpsData, SaysThatItIsOpenSpaceAndWhatItPassesOver) {
  const std::vector<std::string> notes = read_bytes(data_file_with("11 12\n", "11 12")).notes;
  ASSERT_EQ(notes.size(), 3U);
  EXPECT_TRUE(contains(notes[0], "read as open space"));
  EXPECT_TRUE(contains(notes[1], "the section \"Pair Coeffs\""));
  EXPECT_TRUE(contains(notes[2], "has no line end after its last number"));
}

TEST(LammpsData, IsReadInEveryFormThatLammpsWrites) {
  const std::string labeled =
      data_file_with("Pair Coeffs\n\n1", "Atom Type Labels\n\n1 sand\n2 rock\n\nMasses\n\nsand");
  for (const std::string& text :
       {std::string(kDataFile) + "\ntemp # d_temp\n\n9 300\n4 310\n",
        data_file_with("# sphere", "# sphere/kk"),
        replaced(replaced(labeled, "9 2 1.0", "9 rock 1.0"), "4 1 0.5", "4 sand 0.5")}) {
    const Balls balls = read_bytes(text).balls;
    expect_the_two_balls(balls);
    EXPECT_EQ(balls.type, (std::vector<std::uint32_t>{2, 1}));
    EXPECT_EQ(balls.vx, (Numbers{7, 1}));
  }
  const Balls unnamed =
      read_bytes(replaced(replaced(std::string(kDataFile), "\n9 ", "\n0 "), "\n4 ", "\n0 ")).balls;
  EXPECT_TRUE(unnamed.id.empty());
  EXPECT_EQ(unnamed.vx, (Numbers{1, 7}));
}

TEST(LammpsData, MayHaveAGeneralTriclinicBox) {
  const std::string text = data_file_with("-5 5 xlo xhi\n0 6 ylo yhi\n1 7 zlo zhi\n0.5 -1 2 xy xz yz",
                                          "0 10 0 avec\n-6 0 0 bvec\n0 1 7 cvec\n1 2 3 abc origin");
  const ScratchFolder folder;
  const io::BallFile file = read_bytes(text);
  io::write_balls(folder.path("again.data"), file.balls, file.cell.value());
  for (const Domain& cell : {file.cell.value(), io::read_balls(folder.path("again.data")).cell.value()}) {
    EXPECT_EQ(cell.origin, (Vec3{1, 2, 3}));
    EXPECT_LT(length(PeriodicCell(cell).edge(1) - Vec3{-6, 0, 0}) +
                  length(PeriodicCell(cell).edge(2) - Vec3{0, 1, 7}),
              1e-14);
  }
}

TEST(LammpsData, RefusesWrongCountsStylesAndNumbers) {
  EXPECT_TRUE(is_refused(data_file_with("2 atoms", "1 atoms"), "balls:17: Atoms has more rows"));
  EXPECT_TRUE(is_refused(data_file_with("2 atoms", "3 atoms"), "it has 2 rows"));
  EXPECT_TRUE(is_refused(data_file_with("2 atoms", "1000000000000 atoms"), "limit"));
  EXPECT_TRUE(is_refused(data_file_with("# sphere", "# full"), "only sphere"));
  EXPECT_TRUE(is_refused(data_file_with("1.0 6", "1.0 0"), "positive density"));
  EXPECT_TRUE(is_refused(data_file_with("0.5 48", "0.5 -0.8"), "density is -0.8"));
  EXPECT_TRUE(is_refused(data_file_with("0.5 48", "-0.5 48"), "balls:17: ball 1: diameter is -0.5"));
  EXPECT_TRUE(is_refused(data_file_with("9 7 8", "5 7 8"), "not the id of an atom"));
  EXPECT_TRUE(is_refused(data_file_with("9 7 8", "4 7 8"), "id 4 is repeated"));
}

TEST(LammpsDump, UnscalesFractionsOfTheBoxWhoeverNamesTheColumns) {
  const std::string dump =
      "ITEM: NUMBER OF ATOMS\n1\nITEM: BOX BOUNDS xy xz yz pp pp pp\n0 10 2\n0 4 0\n0 2 0\n"
      "ITEM: ATOMS xs ys zs c_size\n0.5 0.5 0.5 1\n";
  EXPECT_EQ(BallView(read_bytes(dump, {.columns = "x,y,z,radius"}).balls).center(0), (Vec3{5, 2, 1}));
  EXPECT_TRUE(contains(error_message([&] { read_bytes(dump, {.columns = "y,x,z,radius"}); }),
                       "can only be read as x"));
  EXPECT_TRUE(is_refused(replaced(dump, "zs c_size", "z radius"), "all coordinates or none must be scaled"));
}

}  // namespace
}  // namespace carom::test
