// What a file's columns and numbers mean, and where that is in doubt.
#include <gtest/gtest.h>

#include "io/reading.hpp"

namespace carom::test {
namespace {

std::string dump_of(const std::string& columns, const std::string& row) {
  return "ITEM: NUMBER OF ATOMS\n1\nITEM: BOX BOUNDS ff ff ff\n0 9\n0 9\n0 9\nITEM: ATOMS " + columns + "\n" +
         row + "\n";
}

TEST(Columns, ThatCouldBeZKeepAnyFileFromBeingFlat) {
  for (const auto& [text, name] :
       {std::pair<std::string, std::string>{"x,y,h,r\n1,2,7,1\n", "h"},
        {dump_of("id x y c_z radius", "1 1 2 7 1"), "c_z"},
        {"1\nProperties=species:S:1:x:R:1:y:R:1:h:R:1:radius:R:1\nX 1 2 7 1\n", "h"},
        {"1\nkind x y h r\n1 1 2 7 1\n", "kind=-,h"}}) {
    EXPECT_TRUE(is_refused(text, "has no column z; say which it is with --columns"));
    EXPECT_EQ(read_bytes(text, {.columns = name + "=z"}).balls.z, Numbers{7});
    EXPECT_EQ(read_bytes(text, {.columns = name + "=-"}).balls.z, Numbers{0});
  }
  EXPECT_TRUE(
      is_refused("x,y,z,r\n1,2,3,4\n", "names the column \"h\", and there is none", {.columns = "h=vx"}));
}

TEST(Columns, MustHaveUnitsOfOneSystem) {
  const auto table = [](const std::string& one, const std::string& other) {
    return "x (mm),y,z,r," + one + "," + other + "\n1,2,3,4,5,6\n";
  };
  for (const auto& [one, other] : {std::pair{"vx (m/s)", "vy"},
                                   {"vx (mm/s)", "vy (mm/min)"},
                                   {"vx (mm/ms)", "wz (rad/s)"},
                                   {"density (kg/m^3)", "vx"},
                                   {"vx (mph)", "vy"}})
    EXPECT_TRUE(is_refused(table(one, other), "are in different units"));
  for (const char* spin :
       {"wz (rpm)", "wz [deg/s]", "wz (\xC2\xB0/s)", "wz (Hz)", "wz (1/min)", "wz (rev/s)"})
    EXPECT_TRUE(is_refused(table("vx", spin), "is not in radians"));
  for (const auto& [one, other] : {std::pair{"vx (mm/s)", "wz (rad/s)"},
                                   {"vx [MM s^-1]", "wz (1/sec)"},
                                   {"vx (-)", "rho (g/mm\xC2\xB3)"}})
    EXPECT_EQ(read_bytes(table(one, other)).balls.vx, Numbers{5});
  EXPECT_EQ(read_bytes(table("vx (m/s)", "vy"), {.geometry_only = true}).balls.x, Numbers{1});
}

TEST(Columns, ThatSayTheSameTwiceMustAgree) {
  EXPECT_TRUE(is_refused("x,y,z,r,diameter\n0,0,0,1,2\n3,0,0,3,1\n",
                         "balls:3: ball 1: its radius 3 and its diameter 1 disagree"));
  EXPECT_EQ(read_bytes("x,y,z,r,diameter\n3,0,0,3,1\n", {.columns = "r=-"}).balls.radius, Numbers{0.5});
  EXPECT_EQ(read_bytes("x,y,z,d,r\n3,0,0,0.6667,0.3333\n").balls.radius, Numbers{0.3333});
  EXPECT_TRUE(is_refused("x,y,z,r,mass,rho\n0,0,0,1,1,3\n", "its mass is 1, and its density gives 12.5664"));
  EXPECT_EQ(read_bytes("x,y,z,r,mass,rho\n0,0,0,1,12.57,3\n").balls.mass, Numbers{12.57});
}

TEST(Columns, WithoutNamesAreNotTakenForXWhereTheyCouldBeIds) {
  const std::string three = "1 0 0 0\n2 0 0 9\n3 0 0 18\n";
  EXPECT_TRUE(is_refused(three, "--columns id,x,y,z", {.radius = 0.5}));
  EXPECT_EQ(read_bytes(three, {.radius = 0.5, .columns = "id,x,y,z"}).balls.z, (Numbers{0, 9, 18}));
  std::string scattered;
  std::string in_a_row;
  for (int k = 0; k < 9; ++k) {
    scattered += std::to_string(k) + " 0." + std::to_string(k) + " 2 3\n";
    in_a_row += std::to_string(k) + " 0 0 0.5\n";
  }
  EXPECT_TRUE(is_refused(scattered, "could be x, or ids or types"));
  EXPECT_EQ(read_bytes(in_a_row).balls.x.back(), 8);
  EXPECT_TRUE(is_refused("17 0.1 0.2 0.3\n4 0.4 0.5 0.6\n", "could be x, or ids or types"));
  EXPECT_TRUE(is_refused("2 0.1 0.2 0\n1 0.4 0.5 0\n2 0.7 0.5 0\n", "could be x, or ids or types"));
  EXPECT_EQ(read_bytes("0 0 0 1\n1 1.732 0 1\n1 0.577 1.633 1\n").balls.x.back(), 1);
}

TEST(Columns, OfIdsThatAreNamesAreRefusedOrInASearchNoted) {
  const std::string text = "id,x,y,z,r\n5,0,0,0,1\nA7,1,2,3,4\n";
  EXPECT_TRUE(is_refused(text, "--columns id=-"));
  const io::BallFile file = read_bytes(text, {.geometry_only = true});
  EXPECT_TRUE(file.balls.id.empty());
  EXPECT_TRUE(contains(file.notes.at(0), "known by their rows"));
}

TEST(Columns, OfStateAreReadUnderOtherProgramsNames) {
  for (const std::string spin :
       {"angVel_x,angVel_y,angVel_z", "Angular Velocity.X,Angular Velocity.Y,Angular Velocity.Z",
        "omega[0],omega[1],omega[2]", "omega1,omega2,omega3"}) {
    const io::BallFile file =
        read_bytes("x,y,z,r," + spin + ",fixed\n0,0,0,1,4,5,6,TRUE\n3,0,0,1,0,0,0,no\n");
    EXPECT_EQ((Vec3{file.balls.wx.at(0), file.balls.wy.at(0), file.balls.wz.at(0)}), (Vec3{4, 5, 6})) << spin;
    EXPECT_EQ(file.balls.frozen, (std::vector<std::uint8_t>{1, 0}));
    EXPECT_TRUE(file.notes.empty());
  }
  const std::string xyz =
      "2\nProperties=species:S:1:pos:R:3:radius:R:1:momenta:R:3:masses:R:1:move_mask:L:1\n"
      "Type_3 1.5D+00 2 3 .5 2 4 6 2 F\n7 -4 5 6 2.5d-1 0 0 8 4 T\n";
  const Balls balls = read_bytes(xyz).balls;
  expect_the_two_balls(balls);
  EXPECT_EQ(balls.vz, (Numbers{3, 2}));
  EXPECT_EQ(balls.type, (std::vector<std::uint32_t>{3, 7}));
  EXPECT_EQ(balls.frozen, (std::vector<std::uint8_t>{1, 0}));
  EXPECT_TRUE(is_refused(replaced(xyz, "masses", "charge"), "no masses to turn them into velocities"));
  EXPECT_TRUE(read_bytes(replaced(xyz, "masses", "charge"), {.columns = "momenta=-"}).balls.vx.empty());
}

TEST(Columns, ThatARunPassesOverAreNamed) {
  for (const auto& [text, names] :
       {std::pair<std::string, std::string>{",x,y,z,r,u,Charge\n0,0,0,0,1,2,3\n",
                                            R"(passed over "u", "Charge";)"},
        {dump_of("id x y z xu radius v_x fx", "1 1 2 3 1 1 5 6"), R"(passed over "v_x", "fx";)"},
        {"2\nProperties=species:S:1:pos:R:3:r:R:1\nC 0 0 0 1\nO 3 0 0 1\n", R"(passed over "species";)"}}) {
    EXPECT_TRUE(contains(read_bytes(text).notes.at(0), names));
    EXPECT_TRUE(read_bytes(text, {.geometry_only = true}).notes.empty());
  }
}

TEST(Numbers, ThatCouldGroupThousandsNeedTheirDecimalMarkNamed) {
  for (const auto& [text, thousands, decimal] :
       {std::tuple{"x,y,z,r\n\"1,000\",0,0,400\n\"3,000\",0,0,400\n", "point", "comma"},
        {"x\ty\tz\tr\n1,000\t0\t0\t400\n3,000\t0\t0\t400\n", "point", "comma"},
        {"x\ty\tz\tr\n1.000\t0\t0\t400\n3.000\t0\t0\t400\n", "comma", "point"},
        {"x;y;z;r\n1.000;0;0;400\n3.000;0;0;400\n", "comma", "point"}}) {
    EXPECT_TRUE(is_refused(text, "balls:2: \"1"));
    EXPECT_TRUE(is_refused(text, "name the decimal mark with --decimal"));
    EXPECT_EQ(read_bytes(text, {.decimal = thousands}).balls.x, (Numbers{1000, 3000}));
    EXPECT_EQ(read_bytes(text, {.decimal = decimal}).balls.x, (Numbers{1, 3}));
  }
  EXPECT_EQ(read_bytes("x;y;z;r\n1,000;0;0;400\n3;0;0;0,500\n").balls.x, (Numbers{1, 3}));
  EXPECT_EQ(read_bytes("x,y,z,r\n1.000,0,0,400\n").balls.x, Numbers{1});
  for (const std::string number :
       {"-1.234.567,5", "-1,234,567.5", "-1 234 567,5", "-1\u00A0234\u00A0567,5", "-1'234'567.5"})
    EXPECT_EQ(read_bytes("x;y;z;r\n" + number + ";0;0;1\n").balls.x, Numbers{-1234567.5}) << number;
  EXPECT_EQ(read_bytes("x;y;z;r\n1.234,5;0;0;1\n2.000;0;0;1\n").balls.x, (Numbers{1234.5, 2000}));
  EXPECT_TRUE(is_refused("x;y;z;r\n2.000;0;0;1\n1.234,5;0;0;1\n", "another decimal mark"));
  EXPECT_TRUE(is_refused("x;y;z;r\n1 23;0;0;1\n", "is not a number"));
  EXPECT_EQ(read_bytes("x;y;z;r\n-1.234.567,5;0;0;1\n", {.decimal = "comma"}).balls.x, Numbers{-1234567.5});
  EXPECT_TRUE(is_refused("x;y;z;r\n1.5;0;0;1\n", "is not a number", {.decimal = "comma"}));
}

TEST(Rows, AreNeverTakenForTitlesOrComments) {
  const io::ReadOptions listed{.columns = "x,y,z,radius"};
  EXPECT_EQ(read_bytes("1 234,5;2 345,5;0,1;0,05\n3,5;0,2;0,1;0,05\n", listed).balls.x,
            (Numbers{1234.5, 3.5}));
  EXPECT_TRUE(is_refused("1.5,,,0.05\n1,2,3,4\n", "balls:1: column \"y\"", listed));
  for (const std::string error : {"#WERT!", "#NV", "#SPILL!", "########"}) {
    EXPECT_TRUE(is_refused("x;y;z;r\n0;0;0;1\n" + error + ";5;0;1\n", "balls:3: column \"x\""));
    EXPECT_TRUE(is_refused(error + ";5;0;1\n0;0;0;1\n", "balls:1: column \"x\""));
  }
  EXPECT_EQ(read_bytes("#X,Y,Z,R\n### 2 balls\n1,0,0,1\n#2,0,0,1\n").balls.x, Numbers{1});
}

TEST(Headers, AreNeverTakenForRowsOrComments) {
  EXPECT_TRUE(is_refused("0,1,2,3\n0.5,1.5,2.5,0.25\n", "the numbers that pandas gives"));
  EXPECT_EQ(read_bytes(",0,1,2,3\n0,0.5,1.5,2.5,0.25\n", {.columns = "-,x,y,z,r"}).balls.x, Numbers{0.5});
  EXPECT_EQ(read_bytes(",x,y,r\n0,0.5,1.5,0.25\n").balls.z, Numbers{0});
  for (const std::string header : {"# x_mm y_mm z_mm d_mm", "# x/mm y/mm z/mm diameter/mm",
                                   "x (mm) y (mm) z (mm) d (mm)", "# columns: x y z d"})
    EXPECT_EQ(read_bytes(header + "\n1.5 0 0 1\n").balls.radius, Numbers{0.5}) << header;
  EXPECT_TRUE(is_refused("# x_inch y_inch z_inch d_inch\n1.5 0 0 1\n", "does not name the columns"));
  EXPECT_TRUE(read_bytes("x,y,z,r,v0\n0,0,0,1,5\n").balls.vx.empty());
  EXPECT_TRUE(is_refused("x (\u00C5),y,z,r (nm)\n0,0,0,1\n", "different units"));
  EXPECT_TRUE(
      is_refused("x,y,z,r,vx,momentum_x,m\n0,0,0,1,7,100,2\n", "its velocity and its momentum disagree"));
}

}  // namespace
}  // namespace carom::test
