#include "carom/io/write.hpp"

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <iterator>
#include <random>

#include "carom/io/checkpoint.hpp"
#include "carom/io/trajectory.hpp"
#include "io/formats/writable.hpp"
#include "io/reading.hpp"
#include "io/stream/output_file.hpp"

namespace carom::test {
namespace {

TEST(Write, AStateFileReadsBackToTheSameBits) {
  const std::array columns = {&Balls::x,  &Balls::y,  &Balls::z,  &Balls::radius, &Balls::vx,  &Balls::vy,
                              &Balls::vz, &Balls::wx, &Balls::wy, &Balls::wz,     &Balls::mass};
  std::mt19937_64 random(1);
  Balls balls;
  for (int exponent = -1100; exponent < 400; ++exponent) {
    for (const auto column : columns)
      (balls.*column).push_back(std::ldexp(static_cast<double>(random()), exponent - 64));
    balls.id.push_back(random());
    balls.type.push_back(static_cast<std::uint32_t>(random()));
    balls.frozen.push_back(random() % 2);
  }
  const ScratchFolder folder;
  io::write_balls(folder.path("state.csv"), balls);
  EXPECT_TRUE(folder.read("state.csv").starts_with("id,x,y,z,radius,vx,vy,vz,wx,wy,wz,mass,type,frozen\n"));
  const Balls back = io::read_balls(folder.path("state.csv")).balls;
  for (const auto column : columns) EXPECT_EQ(back.*column, balls.*column);
  EXPECT_TRUE(back.id == balls.id && back.type == balls.type && back.frozen == balls.frozen);
}

TEST(Write, AStateWithoutBallsHasTheWholeHeader) {
  const ScratchFolder folder;
  io::write_balls(folder.path("none.csv"), {});
  EXPECT_EQ(folder.read("none.csv"), "id,x,y,z,radius,vx,vy,vz,wx,wy,wz,mass,type,frozen\n");
}

TEST(Write, AnArrayOfBallsReadsBack) {
  const ScratchFolder folder;
  io::write_balls(folder.path("two.npy"), {.x = {1.5, -4}, .y = {2, 5}, .z = {3, 6}, .radius = {0.5, 0.25}});
  expect_the_two_balls(io::read_balls(folder.path("two.npy")).balls);
}

TEST(Write, PairsAreTheBytesThatNumpyWouldSave) {
  const ScratchFolder folder;
  const std::vector<Pair> pairs = {{1, 258}};
  io::write_pairs(folder.path("pairs.csv"), pairs);
  io::write_pairs(folder.path("pairs.npy"), pairs);
  EXPECT_EQ(folder.read("pairs.csv"), "i,j\n1,258\n");
  std::string header("\x93NUMPY\1\0v\0", 10);
  header += "{'descr': '<u4', 'fortran_order': False, 'shape': (1, 2), }";
  header.resize(127, ' ');
  EXPECT_EQ(folder.read("pairs.npy"), header + std::string("\n\1\0\0\0\2\1\0\0", 9));
}

TEST(Write, AFailureIsAnErrorAndLosesNothing) {
  const ScratchFolder folder;
  EXPECT_TRUE(contains(error_message([] { io::write_pairs("/dev/full", {}); }), "No space left"));
  EXPECT_TRUE(
      contains(error_message([&] { io::OutputFile::check(folder.path("no/a.csv")); }), "cannot write"));
  EXPECT_TRUE(contains(error_message([&] { io::check_extension(folder.path("a.xlsx"), io::Content::balls); }),
                       ".csv or .npy"));
  const auto old = folder.write("old.csv", "kept");
  io::OutputFile::check(old);
  EXPECT_TRUE(contains(error_message([&] { io::write_balls(old, {.radius = {1}}); }), "column x has 0 rows"));
  EXPECT_EQ(folder.read("old.csv"), "kept");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

TEST(Write, AReplacedFileKeepsItsPermissions) {
  constexpr auto kPrivate = std::filesystem::perms::owner_read | std::filesystem::perms::owner_write;
  const ScratchFolder folder;
  for (const char* name : {"state.csv", "run.h5"})
    std::filesystem::permissions(folder.write(name, "old"), kPrivate);
  io::write_balls(folder.path("state.csv"), {});
  io::write_checkpoint(folder.path("run.h5"), World());
  for (const char* name : {"state.csv", "run.h5"}) {
    EXPECT_NE(folder.read(name), "old");
    EXPECT_EQ(std::filesystem::status(folder.path(name)).permissions(), kPrivate) << name;
  }
}

TEST(Write, ANewFileHasTheUsualPermissionsAndALinkStaysOne) {
  const ScratchFolder folder;
  std::filesystem::create_symlink("target.csv", folder.path("link.csv"));
  io::write_balls(folder.path("link.csv"), {});
  EXPECT_TRUE(std::filesystem::is_symlink(folder.path("link.csv")));
  EXPECT_EQ(std::filesystem::status(folder.path("target.csv")).permissions(),
            std::filesystem::status(folder.write("usual", "")).permissions());
}

TEST(Trajectory, KeepsABallsNumberInADumpAfterBallZeroHasLeft) {
  const ScratchFolder folder;
  const auto ball = [](Id id) { return Balls{.x = {0}, .y = {0}, .z = {0}, .radius = {1}, .id = {id}}; };
  io::Trajectory(folder.path("a.dump")).add(ball(0), {}, 0, 0);
  io::Trajectory(folder.path("a.dump"), 1).add(ball(5), {}, 1, 1);
  EXPECT_TRUE(folder.read("a.dump").ends_with("id x y z radius type i_carom_id\n6 0 0 0 1 1 5\n"));
}

TEST(Trajectory, ListsEveryFrameOfALongVtkSeries) {
  const ScratchFolder folder;
  // With so long a name, the index soon outweighs a frame.
  const std::string name = std::string(200, 'a') + ".vtk";
  {
    io::Trajectory series(folder.path(name));
    for (std::uint64_t step = 0; step < 300; ++step) series.add({}, {}, step, 0);
  }
  EXPECT_EQ(std::ranges::count(folder.read(name + ".series"), '{'), 301);
}

}  // namespace
}  // namespace carom::test
