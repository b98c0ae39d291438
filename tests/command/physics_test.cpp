#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <vector>

#include "carom/io/read.hpp"
#include "command/command_test.hpp"

namespace carom::test {
namespace {

using PhysicsCommand = CommandTest;

constexpr std::array kComparedColumns{&Balls::x,  &Balls::y,  &Balls::z,  &Balls::vx, &Balls::vy,
                                      &Balls::vz, &Balls::wx, &Balls::wy, &Balls::wz};

void expect_like_lammps(const Balls& ours, const Balls& theirs, Vec3 period) {
  ASSERT_EQ(ours.size(), theirs.x.size());
  for (std::size_t k = 0; k < kComparedColumns.size(); ++k) {
    double worst = 0;
    for (std::size_t row = 0; row < ours.size(); ++row) {
      const double error = (ours.*kComparedColumns[k])[row] - (theirs.*kComparedColumns[k])[row];
      worst = std::max(worst, std::abs(k < 3 && period[k] > 0 ? std::remainder(error, period[k]) : error));
    }
    EXPECT_LT(worst, k < 3 ? 1e-8 : 1e-5) << "column " << k;
  }
}

TEST_F(PhysicsCommand, EndsTheHertzBoxWhereLammpsDoes) {
  const std::string data = CAROM_REFERENCE_DATA "/hertz";
  if (!std::filesystem::exists(data)) GTEST_SKIP() << "no reference data at " << data;
  json_of("run '" + data + "/scene.toml' -o end.csv");
  expect_like_lammps(io::read_balls(folder().path() / "end.csv").balls,
                     io::read_balls(data + "/end.csv").balls, {});
}

TEST_F(PhysicsCommand, EndsTheChuteWhereLammpsDoes) {
  const std::string data = CAROM_REFERENCE_DATA "/chute";
  if (!std::filesystem::exists(data)) GTEST_SKIP() << "no reference data at " << data;
#ifndef NDEBUG
  GTEST_SKIP() << "a thousand steps of 32,000 balls take minutes without optimization";
#endif
  json_of("run '" + data + "/scene.toml' -o end.csv");
  std::vector<std::array<double, 9>> rows(32'000);
  const auto bytes = static_cast<std::streamoff>(rows.size() * sizeof rows[0]);
  std::ifstream(data + "/step1000.npy", std::ios::binary)
      .seekg(-bytes, std::ios::end)
      .read(reinterpret_cast<char*>(rows.data()), bytes);
  Balls theirs;
  for (const auto& row : rows) {
    for (std::size_t k = 0; k < row.size(); ++k) (theirs.*kComparedColumns[k]).push_back(row[k]);
  }
  expect_like_lammps(io::read_balls(folder().path() / "end.csv").balls, theirs, {40, 20, 0});
}

constexpr const char* kDrop =
    "[balls]\nfile = \"ball.csv\"\n[contact]\nlaw = \"hertz\"\n[[material]]\nyoungs_modulus = "
    "1e7\nrestitution = 0.5\n"
    "[[wall]]\npoint = [0, 0, 0]\nnormal = [0, 0, 1]\n[world]\nsteps = 25\ngravity = [0, 0, -10]\n";

TEST_F(PhysicsCommand, SuggestsAStepAndLogsAsItGoes) {
  folder().write("ball.csv", "x,y,z,radius,mass\n0,0,2,0.5,3\n");
  folder().write("drop.toml", kDrop);
  const Outcome outcome = carom("run drop.toml --log log.csv --every 10");
  EXPECT_TRUE(contains(outcome.errors, "drop.toml gives no dt, so this run uses"));
  const std::string log = folder().read("log.csv");
  EXPECT_TRUE(
      log.starts_with("step,balls,contacts,time,kinetic_energy,rotational_energy,gravitational_energy"));
  EXPECT_TRUE(contains(log, "\n0,1,0,0,0,0,60,"));
  EXPECT_TRUE(contains(log, "\n20,1,0,"));
  EXPECT_EQ(std::ranges::count(log, '\n'), 5);
  expect_refusal("run drop.toml --log ball.csv", "would overwrite");
}

TEST_F(PhysicsCommand, DividesALongStepAndFailsPastTheLimit) {
  folder().write("ball.csv", "x,y,z,radius,mass\n0,0,2,0.5,3\n");
  folder().write("drop.toml", std::string(kDrop) + "dt = 0.1\n");
  const Outcome divided = carom("run drop.toml --json");
  EXPECT_EQ(divided.errors, "");
  EXPECT_TRUE(contains(divided.output, "divided_steps"));
  EXPECT_FALSE(contains(divided.output, "\"divided_steps\": 0"));
  folder().write("drop.toml", std::string(kDrop) + "dt = 1e14\n");
  const Outcome outcome = carom("run drop.toml -o end.csv");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(contains(outcome.errors, "step 1: the ball with id 0 meets wall 0 too fast"));
  EXPECT_EQ(io::read_balls(folder().path() / "end.csv").balls.size(), 1U);
}

}  // namespace
}  // namespace carom::test
