#include <gtest/gtest.h>

#include <cstring>

#include "carom/contacts.hpp"
#include "carom/detector.hpp"
#include "carom/io/write.hpp"
#include "geometry/periodic_cell.hpp"
#include "io/reading.hpp"

namespace carom::test {
namespace {

std::string sample(const std::string& name) {
  std::ostringstream bytes;
  bytes << std::ifstream(CAROM_SAMPLES "/" + name).rdbuf();
  return bytes.str();
}

TEST(Formats, GiveTheSameBallsWithAnyLineEnds) {
  for (const char* name : {"frames.dump", "frames.xyz", "points.vtk", "table.csv", "sphere.data"}) {
    SCOPED_TRACE(name);
    expect_the_two_balls(read_bytes(sample(name)).balls);
    expect_the_two_balls(read_bytes(replaced(sample(name), "\n", "\r") + "\n").balls);
    expect_the_two_balls(read_bytes("\xEF\xBB\xBF" + replaced(sample(name), "\n", "\r\n") + "\r\n").balls);
  }
}

TEST(Dump, GivesItsCellItsFramesAndOnlyItsOwnColumns) {
  const io::BallFile first = read_bytes(sample("frames.dump"));
  EXPECT_EQ(first.domain, (Domain{{16, 8, 0}, {-8, 0, 0}, 4, -2, 0}));
  EXPECT_EQ(first.balls.id, (std::vector<Id>{9, 4}));
  EXPECT_EQ(first.balls.wz, (Numbers{1, 2}));
  EXPECT_TRUE(first.balls.vx.empty());
  EXPECT_EQ(first.time, 0.5);
  EXPECT_TRUE(contains(first.notes.back(), "--frame"));
  const io::BallFile second = read_bytes(sample("frames.dump"), {.frame = 1});
  EXPECT_EQ(second.balls.x, Numbers{21});
  EXPECT_EQ(second.step, 200U);
  EXPECT_EQ(read_bytes(sample("frames.dump"), {.frame = io::kLastFrame}).step, 200U);
  EXPECT_EQ(second.domain, Domain{});
  EXPECT_TRUE(
      contains(error_message([] { read_bytes(sample("frames.dump"), {.frame = 2}); }), "the last is 1"));
}

TEST(Dump, IsCheckedJustAsWellInAFrameThatIsNamed) {
  EXPECT_TRUE(is_refused(replaced(sample("frames.dump"), "77 4", "77 9"),
                         "balls:15: ball 1: id 9 is repeated", {.frame = 0}));
  EXPECT_TRUE(
      is_refused(sample("frames.dump") + "5 1 2 3 0 1\n", "balls:26: there are more rows", {.frame = 1}));
}

TEST(Dump, OfAFlatSystemIsNotPeriodicAcrossItsSlab) {
  const io::BallFile flat = read_bytes(
      "ITEM: NUMBER OF ATOMS\n1\nITEM: BOX BOUNDS pp pp pp\n0 9\n0 9\n-0.5 0.5\nITEM: ATOMS x y fx radius\n1 "
      "2 0 0.5\n");
  EXPECT_EQ(flat.domain.period, (Vec3{9, 9, 0}));
  EXPECT_TRUE(contains(flat.notes.back(), "read as flat"));
}

TEST(Xyz, GivesItsCellAndItsFrames) {
  const io::BallFile first = read_bytes(sample("frames.xyz"));
  EXPECT_EQ(first.domain, (Domain{{16, 8, 0}, {}, 4, -2, 0}));
  EXPECT_EQ(first.balls.vx, (Numbers{1, 2}));
  EXPECT_EQ(read_bytes(sample("frames.xyz"), {.frame = 1}).balls.x, Numbers{21});
  EXPECT_EQ(read_bytes("1\n\nC 1 2 3\n", {.radius = 4}).balls.z, Numbers{3});
  expect_the_two_balls(
      read_bytes("2\nhello\nC 1.5 2 3 1\nC -4 5 6 .5\n", {.columns = "-,x,y,z,diameter"}).balls);
}

TEST(Xyz, WithAnyCellKeepsItsPairs) {
  // The second ball is 0.9 from the first's image along the third edge.
  const io::BallFile turned = read_bytes(
      "3\nLattice=\"0 9 9 9 0 9 9 9 0\" Properties=pos:R:3:radius:R:1\n1 1 1 0.5\n10 10 1.9 0.5\n1 10 11.1 "
      "0.5\n");
  EXPECT_EQ(find_pairs(turned.balls, {.domain = turned.domain}), (std::vector<Pair>{{0, 1}, {1, 2}}));
  EXPECT_EQ(turned.balls.z, (Numbers{1, 1.9, 11.1}));
}

TEST(Xyz, WithATurnedCellStaysInItsOwnFrameAndIsWrittenSo) {
  const ScratchFolder folder;
  for (const std::string flags : {"T T T", "T F F", "F T F", "T F T"}) {
    const io::BallFile file =
        read_bytes("3\nLattice=\"0 10 0 -12 0 0 0 0 -14\" pbc=\"" + flags +
                   "\" Properties=pos:R:3:radius:R:1\n-1 2 5 0.5\n-1 12.9 5 0.5\n-13 1.1 5 0.5\n");
    std::vector<Pair> expected;
    if (flags[0] == 'T') expected.push_back({0, 1});
    if (flags[2] == 'T') expected.push_back({0, 2});
    ASSERT_EQ(find_pairs(file.balls, {.domain = file.domain}), expected) << flags;
    const Vec3 point = contacts_of(file.balls, expected, {.domain = file.domain}).point[0];
    EXPECT_LT(length(point - Vec3{-1, flags[0] == 'T' ? 2.45 : 1.55, 5}), 1e-14);
    for (const char* name : {"again.xyz", "again.dump"}) {
      io::write_balls(folder.path(name), file.balls, file.domain);
      const io::BallFile again = io::read_balls(folder.path(name));
      EXPECT_EQ(again.balls.y, file.balls.y);
      for (std::size_t axis = 0; axis < 3; ++axis)
        EXPECT_EQ(PeriodicCell(again.domain).edge(axis), PeriodicCell(file.domain).edge(axis))
            << flags << name;
    }
  }
}

TEST(Vtk, TakesTheAttributesOfPointsAndNotOfCells) {
  const io::BallFile file = read_bytes(sample("points.vtk"));
  EXPECT_EQ(file.balls.id, (std::vector<Id>{9, 4}));
  EXPECT_EQ(file.balls.vx, (Numbers{1, 2}));
  EXPECT_EQ(file.time, 0.5);
}

TEST(Vtk, PassesOverComponentsWithoutNamesAndTakesOtherNamesForArrays) {
  const std::string text = replaced(sample("points.vtk"), "1 0 0 2 0 0\n",
                                    "1 0 0 2 0 0\nMETADATA\nCOMPONENT_NAMES\n\nv\n\nINFORMATION 0\n\n");
  expect_the_two_balls(read_bytes(text).balls);
  expect_the_two_balls(read_bytes(replaced(text, "Diameter", "size"), {.columns = "size=diameter"}).balls);
  EXPECT_TRUE(
      is_refused(replaced(text, "Particle%20Identifier", "d"), "gives diameter, as an earlier one does"));
}

TEST(Xyzd, MayBeginAsAGzipStreamDoes) {
  const std::array<double, 4> numbers{std::bit_cast<double>(0x3FF0'0000'0008'8B1F), 2, 3, 1};
  const std::string bytes(reinterpret_cast<const char*>(numbers.data()), sizeof numbers);
  EXPECT_EQ(io::read_balls(ScratchFolder().write("a.xyzd", bytes)).balls.x, Numbers{numbers[0]});
}

TEST(Xyzd, IsToldByItsNameOrByTheOption) {
  const std::array<double, 8> numbers{1.5, 2, 3, 1, -4, 5, 6, 0.5};
  const std::string bytes(reinterpret_cast<const char*>(numbers.data()), sizeof numbers);
  expect_the_two_balls(io::read_balls(ScratchFolder().write("a.XYZD", bytes)).balls);
  expect_the_two_balls(read_bytes(bytes, {.format = "xyzd"}).balls);
  EXPECT_TRUE(is_refused(bytes, "--format xyzd"));
  EXPECT_TRUE(contains(error_message([&] { read_bytes(bytes.substr(1), {.format = "xyzd"}); }),
                       "cut short at ball 1"));
}

TEST(Columns, ReplaceAHeaderOrStandInForOne) {
  for (const std::string_view text :
       {"a 3 1.5 2 0.5\nb 6 -4 5 0.25\n", "name;up;east;north;size\na;3;1,5;2;0,5\nb;6;-4;5;0,25\n",
        "n,x,y,z,r\na,3,1.5,2,0.5\nb,6,-4,5,0.25\n"})
    expect_the_two_balls(read_bytes(text, {.columns = "-,z,x,Y,radius"}).balls);
  EXPECT_EQ(read_bytes("1 2 3\n", {.columns = "x,y,r"}).balls.radius, Numbers{3});
  EXPECT_TRUE(contains(error_message([] { read_bytes("1 2 3\n", {.columns = "x,y,size"}); }),
                       R"(--columns: "size")"));
}

TEST(Formats, RefuseDamageWithTheFileAndLine) {
  for (const auto& [name, right, wrong, message] : std::vector<std::array<std::string, 4>>{
           {"frames.dump", "ATOMS\n2", "ATOMS\n3",
            "balls:16: the frame is cut short: it has 2 rows, and states 3"},
           {"frames.dump", "ATOMS\n2", "ATOMS\n1", "balls:15: there are more rows than the 1 atoms"},
           {"frames.dump", "ATOMS\n2", "ATOMS\n1000000000000", "more than the limit"},
           {"frames.dump", "77 4", "77 9", "balls:15: ball 1: id 9 is repeated"},
           {"frames.dump", "pp fm", "p fm", "does not end in three boundaries"},
           {"sphere.data", "xlo xhi", "xlo xmax", "is no line of the header"},
           {"frames.dump", "diameter", "c_size", "--radius"},
           {"frames.dump", "0 8 -2", "0 8", "balls:11: expected 3 finite numbers"},
           {"frames.xyz", "2\nnote", "3\nnote", "balls:5: the frame is cut short"},
           {"frames.xyz", "2\nnote", "1\nnote", "balls:4: there are more rows"},
           {"frames.xyz", "2\nnote", "4000000000\nnote", "the frame is cut short"},
           {"frames.xyz", "2\nnote", "-1\nnote", R"(begins with its number of balls, and not with "-1")"},
           {"frames.xyz", "Properties", "Other", "--columns"},
           {"points.vtk", "POINTS 2", "POINTS 3", R"(balls:11: "METADATA" is not a number)"},
           {"points.vtk", "POINTS 2", "POINTS 1000000000000", "more than the limit"},
           {"points.vtk", "\n1 0.5", "\n1", "cut short"},
           {"points.vtk", "9 4", "9 9", "balls:33: ball 1: id 9 is repeated"},
           {"points.vtk", "Diameter", "Size", "--radius"},
           {"table.csv", "\n4,", "\n\n9,", "balls:6: ball 1: id 9 is repeated"},
           {"sphere.data", "\n4 1 0.5", "\n9 1 0.5", "balls:12: ball 1: id 9 is repeated"}}) {
    EXPECT_TRUE(is_refused(replaced(sample(name), right, wrong), message));
  }
}

TEST(Formats, ReadBackWhatIsWrittenToTheBit) {
  const Balls balls{.x = {0.1, 1e-300},
                    .y = {2, 5},
                    .z = {1.0 / 3, 6},
                    .radius = {0.5, 0.25},
                    .id = {~Id{0} - 1, 0},
                    .vx = {1, 2},
                    .vy = {3, 4},
                    .vz = {5, 6},
                    .wy = {7, 8},
                    .mass = {9, 10},
                    .type = {4, 0},
                    .frozen = {0, 1}};
  const Domain domain{{16, 8, 0}, {-8, 0, 0}, 4};
  const ScratchFolder folder;
  io::write_balls(folder.path("first.csv"), balls);
  for (const std::string name : {"a.xyz", "a.dump", "a.vtk"}) {
    io::write_balls(folder.path(name), balls, domain, 100, 0.5);
    const io::BallFile file = io::read_balls(folder.path(name));
    EXPECT_EQ(file.step, 100U);
    EXPECT_TRUE(file.notes.empty()) << file.notes[0];
    io::write_balls(folder.path("again.csv"), file.balls);
    EXPECT_EQ(folder.read("again.csv"), folder.read("first.csv")) << name;
    EXPECT_EQ(file.domain.period, name == "a.vtk" ? Vec3{} : domain.period);
  }
  io::write_balls(folder.path("a.data"), balls, domain);
  const Balls again = io::read_balls(folder.path("a.data")).balls;
  EXPECT_EQ(std::tie(again.id, again.z, again.wy, again.type, again.frozen),
            std::tie(balls.id, balls.z, balls.wy, balls.type, balls.frozen));
  EXPECT_DOUBLE_EQ(again.mass.at(1), 10);
}

}  // namespace
}  // namespace carom::test
