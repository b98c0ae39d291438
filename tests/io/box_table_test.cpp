#include <gtest/gtest.h>

#include "io/formats/read_shapes.hpp"
#include "io/reading.hpp"

namespace carom::test {
namespace {

io::Shapes shapes_in(std::string_view text) { return io::read_shapes(ScratchFolder().write("boxes", text)); }

std::vector<Box> boxes_in(std::string_view text) { return std::get<std::vector<Box>>(shapes_in(text)); }

testing::AssertionResult refuses_boxes(const std::string& text, std::string_view message) {
  return contains(error_message([&] { shapes_in(text); }), message);
}

TEST(BoxTable, IsReadInEveryFormOfATable) {
  const std::vector<Box> expected = {{{-1, 0, 1.5}, {2, 3, 4}}, {{5, 6, 7}, {5, 8, 9}}};
  for (const std::string_view text : {
           "xmin,ymin,zmin,xmax,ymax,zmax\n-1,0,1.5,2,3,4\n5,6,7,5,8,9\n",
           "\xEF\xBB\xBFRooms\r\n\r\nMin X;Min Y;Min Z;Max X;Max Y;Max "
           "Z\r\n-1;0;1,5;2;3;4\r\n;;\r\n5;6;7;5;8;9",
           "# xlo xhi ylo yhi zlo zhi\n-1 2 0 3 1.5 4\n5 5 6 8 7 9\n",
           "id,x,y,x_min (m),y_min,z_min,x_max "
           "(m),y_max,z_max\nA,0,0,-1,0,1.5,2,3,4\n\"B,\",0,0,5,6,7,5,8,9\n",
       })
    EXPECT_EQ(boxes_in(text), expected) << text;
}

TEST(BoxTable, MayHoldRectanglesOrNothing) {
  EXPECT_EQ(boxes_in("xmin,ymin,xmax,ymax\n1,2,3,4\n"), (std::vector<Box>{{{1, 2, 0}, {3, 4, 1}}}));
  EXPECT_TRUE(boxes_in("xmin,ymin,zmin,xmax,ymax,zmax\n").empty());
}

TEST(BoxTable, YieldsToCentersAndRadii) {
  const io::Shapes shapes = shapes_in("xmin,xmax,ymin,x,y,z,r\n0,0,0,1.5,2,3,0.5\n0,0,0,-4,5,6,0.25\n");
  expect_the_two_balls(std::get<io::BallFile>(shapes).balls);
}

TEST(BoxTable, NamesTheLineOfWhatItRefuses) {
  const std::string start = "xmin,ymin,zmin,xmax,ymax,zmax\n0,0,0,1,1,1\n";
  EXPECT_TRUE(
      refuses_boxes(start + "0,2,0,1,1,1\n", "boxes:3: box 1: ymax is 1, which is below its ymin of 2"));
  EXPECT_TRUE(refuses_boxes(start + "0,0,nan,1,1,1\n", "boxes:3: box 1: zmin is nan"));
  EXPECT_TRUE(refuses_boxes(start + "0,0,0,1,,1\n", "boxes:3: column \"ymax\": \"\" is not a number"));
  EXPECT_TRUE(refuses_boxes(start + "0,0,0,1,1\n", "boxes:3: the table has 6 columns"));
  EXPECT_TRUE(
      refuses_boxes("id,xmin,ymin,xmax,ymax\na,0,0,1,1\nTotal,0,0,1,1\n", "boxes:3: the row \"Total\""));
  EXPECT_TRUE(is_refused(start, "holds boxes"));
}

TEST(BoxTable, NeedsEachCornerOnceAndInOneUnit) {
  EXPECT_TRUE(refuses_boxes("xmin,ymin,zmin,xmax,ymax\n", "has no column zmax"));
  EXPECT_TRUE(refuses_boxes("xmin,ymin,bottom,xmax,ymax,top\n", "has no column zmin"));
  EXPECT_TRUE(refuses_boxes("xmin,ymin,xmax,ymax,min_x\n", "both give xmin"));
  EXPECT_TRUE(refuses_boxes("xmin (m),ymin,xmax (mm),ymax\n", "different units"));
}

}  // namespace
}  // namespace carom::test
