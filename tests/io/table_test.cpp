#include <gtest/gtest.h>
#include <zlib.h>

#include <numbers>
#include <utility>

#include "io/reading.hpp"

namespace carom::test {
namespace {

TEST(Table, GivesTheSameBallsHoweverItWasSaved) {
  for (const std::string_view text : {
           "x,y,z,radius\n1.5,2,3,0.5\n-4,5,6,0.25\n",
           "\xEF\xBB\xBFX,Y,Z,R\r\n1.5,2,3,0.5\r\n-4,5,6,0.25",
           "x,y,z,radius\r1.5,2,3,0.5\r-4,5,6,0.25\r",
           "sep=;\nx;y;z;radius;;\n1,5;2;3;0,5;;\n;;;;;\n-4;5;6;0,25;;\n",
           "x\ty\tnote\tz\tr\n1.5\t2\t\t3\t0.5\n-4\t5\ta b\t6\t0.25\n",
           "  x   y  z  r\n  +1.5  2\t3  .5\n\n -4.  5  6e0  25E-2  \n",
           "\"x\",\"y\",\"z\",\"r\"\n\"1,5\",\"2\",\"3\",\"0,5\"\n\"-4\",\"5\",\"6\",\"0,25\"\n",
           "100 atoms\nExported 2024-05-01, by me\n\nx, y, z, r\n1.5, 2, 3, 0.5\n# gone\n-4, 5, 6, 0.25\n",
           "# x y z diameter\n1.5,2,3,1\n-4,5,6,0.5\n",
           "# a packing\n1.5 2 3 0.5\n-4 5 6 0.25\n",
           "1,5;2;3;0,5\n-4;5;6;0,25\n",
           "1,5 2 3 0,5\n-4 5 6 0,25\n",
           "x,y,z,R,G,B,diameter\n1.5,2,3,255,0,0,1\n-4,5,6,9,9,9,0.5\n",
           ",Diameter (mm),Pos Z (mm),pos_y,Position.X\n0,1,3,2,1.5\n1,0.5,6,5,-4\n",
           "Points:0,Points:1,Points:2,radius,diameter\n1.5,2,3,0.5,1\n-4,5,6,0.25,0.5\n",
           "note,x,y,z,r\n\"a, \"\"b\"\"\nc\",1.5,2,3,0.5\nd,-4,5,6,0.25\n",
       }) {
    SCOPED_TRACE(text);
    expect_the_two_balls(read_bytes(text).balls);
  }
}

TEST(Table, RefusesWhatItCannotBeSureOf) {
  for (const auto& [text, message] : std::vector<std::pair<std::string_view, std::string_view>>{
           {"", "balls: the file is empty"},
           {"x,y,z,r\n1,2,3,4\n1,1.2.3,3,4\n", R"(balls:3: column "y": "1.2.3" is not a number)"},
           {"x,y,z,r\n1,2,3,4\n\n1,2,3,-0.5\n", "balls:4: ball 1: radius is -0.5"},
           {"x,y,z,r\n1,NaN,3,4\n", "balls:2: ball 0: y is nan"},
           {"x,y,z,r\n1,2,-inf,4\n", "ball 0: z is -inf"},
           {"x,y,z,r\n1,2,3,4\n1,2", "balls:3: the table has 4 columns, but this row has 2"},
           {"x,y,z,r\n1,5,2,3,4\n", "decimal commas need quotes"},
           {"x,y,z,r\n1,,3,4\n", R"(column "y": "" is not a number)"},
           {"x,y,z,r\n#N/A,2,3,4\n", "\"#N/A\" is not a number"},
           {"name,x,y,z,r\n#1,1,2,3,4\n", "may be a comment or a row"},
           {"x;y;z;r\n1,234;2;3;0.5\n", "another decimal mark"},
           {"x,y,z,r\nmm,mm,mm,mm\n1,2,3,4\n",
            "balls:2: this row below the header has no numbers; if it holds units"},
           {"x,y,z\n1,2,3\n", "--radius"},
           {"1 2 3\n", "--radius"},
           {"<?xml version=\"1.0\"?>\n", "XML is not read"},
           {"1 2 3 4 5\n", "5 columns without names"},
           {"x,y,height,r\n1,2,3,4\n", "has no column z"},
           {"a,b,c,d\n1,2,3,4\n", "balls:1: \"a,b,c,d\" does not name the columns"},
           {"# east north up diameter\n1 2 3 4\n", "does not name the columns"},
           {"x,y,z,r,radius\n1,2,3,4,5\n", "both give radius"},
           {"x [m],y [m],z [m],r [mm]\n1,2,3,4\n", "different units"},
           {"id,x,y,z,r\n1.5,1,2,3,4\n", "not a whole number"},
           {"x,y,z,r,note\n1,2,3,4,\"open\n1,2,3,4,b\n", "balls:2: a quote is never closed"},
           {std::string_view("\xFF\xFEx\0,\0y\0", 8), "UTF-16"},
       }) {
    EXPECT_TRUE(is_refused(text, message));
  }
}

TEST(Table, MayHaveNoRows) { EXPECT_EQ(read_bytes("x,y,z,radius\n").balls.size(), 0U); }

TEST(Table, IsFlatWithoutZ) { EXPECT_EQ(read_bytes("x,y,r\n1,2,3\n").balls.z, Numbers{0}); }

TEST(Table, TakesOneRadiusForAll) {
  for (const std::string_view text : {"x,y,z\n1,2,3\n", "1 2 3\n", "x,y,z,r\n1,2,3,4\n"})
    EXPECT_EQ(read_bytes(text, {.radius = 7}).balls.radius, Numbers{7});
}

TEST(Table, KeepsOnlyTheColumnsThatItHasAndThatAreWanted) {
  const std::string_view text = "id,x,y,z,r,vy,density\n18446744073709551615,1,2,3,3,4,0.5\n";
  const Balls all = read_bytes(text).balls;
  EXPECT_EQ(all.id, std::vector<Id>{~Id{0}});
  EXPECT_EQ(all.vy, Numbers{4});
  EXPECT_TRUE(all.vx.empty());
  EXPECT_DOUBLE_EQ(all.mass.at(0), 18 * std::numbers::pi);
  const Balls geometry = read_bytes(text, {.geometry_only = true}).balls;
  EXPECT_EQ(geometry.id, all.id);
  EXPECT_EQ(read_bytes("id,x,y,z,r\nA1,1,2,3,4\n2,1,2,3,4\n", {.geometry_only = true}).balls.id.size(), 0U);
  EXPECT_TRUE(geometry.vy.empty() && geometry.mass.empty());
}

TEST(Table, IsReadThroughGzipUnlessThatIsCutShortOrDamaged) {
  constexpr int kRows = 150'000;  // More than one buffer of text.
  const ScratchFolder folder;
  gzFile packed = gzopen(folder.path("packed").c_str(), "wb1");
  Numbers expected;
  for (int row = 0; row < kRows; ++row) {
    gzputs(packed, (std::to_string(row) + ",2,3,0.5\n").c_str());
    expected.push_back(row);
  }
  gzclose(packed);
  std::string bytes = folder.read("packed");
  EXPECT_TRUE(read_bytes(bytes).balls.x == expected);
  EXPECT_TRUE(is_refused(bytes.substr(0, bytes.size() - 1), "cut short"));
  bytes[bytes.size() - 6] ^= 1;
  EXPECT_TRUE(is_refused(bytes, "damaged"));
}

}  // namespace
}  // namespace carom::test
