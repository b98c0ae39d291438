#include "command/command_test.hpp"

namespace carom::test {
namespace {

class RunCommand : public CommandTest {
 protected:
  void write_scene(const std::string& name, const std::string& balls, const std::string& rest) const {
    folder().write(name, "[balls]\nfile = \"" + balls + "\"\n[world]\n" + rest);
  }
};

TEST_F(RunCommand, DropsABallAlongItsParabola) {
  folder().write("start.csv", "id,x,y,z,radius,vx,mass\n8,0,0,0,1,3,2\n");
  write_scene("fall.toml", "start.csv", "dt = 0.125\nsteps = 16\ngravity = [0, -2, 0]\n");
  const auto report = json_of("run fall.toml -o end.csv");
  EXPECT_TRUE(folder().read("end.csv").starts_with("id,x,y,z,radius,vx,vy,vz,wx,wy,wz"));
  EXPECT_TRUE(contains(folder().read("end.csv"), "\n8,6,-4,0,1,3,-4,0,0,0,0,2"));
  EXPECT_EQ(report.at("balls"), 1);
  EXPECT_EQ(report.at("steps"), 16);
  EXPECT_EQ(report.at("kinetic_energy"), 25);
  EXPECT_EQ(report.at("rotational_energy"), 0);
}

TEST_F(RunCommand, GoesOnFromAStateFileToTheSameDigest) {
  ASSERT_EQ(carom("generate uniform -n 300 -o start.npy").status, 0);
  const std::string rest =
      "dt = 0.01\ngravity = [0, -9, 0]\n[[wall]]\npoint = [0, -1, 0]\nnormal = [0, 1, 0]\n";
  write_scene("first.toml", "start.npy", rest);
  write_scene("second.toml", "half.csv", rest);
  const auto whole = json_of("run first.toml --steps 100 --method brute --threads 1").at("digest");
  EXPECT_NE(json_of("run first.toml --steps 60 -o half.csv").at("digest"), whole);
  EXPECT_EQ(json_of("run second.toml --steps 40 --threads 3").at("digest"), whole);
}

TEST_F(RunCommand, RunsTheDemoWithoutAScene) {
  const auto report = json_of("run --steps 2");
  EXPECT_EQ(report.at("balls"), 100000);
  EXPECT_EQ(report.at("steps"), 2);
}

TEST_F(RunCommand, SaysWhyItRefuses) {
  folder().write("twins.csv", "id,x,y,z,radius\n4,0,0,0,1\n4,5,0,0,1\n");
  write_scene("twins.toml", "twins.csv", "dt = 1\n");
  expect_refusal("run twins.toml --steps 1", "twins.csv:3: ball 1: id 4 is repeated");
  folder().write("twins.csv", "x,y,z,radius\n0,0,0,1\n");
  expect_refusal("run twins.toml", "twins.toml: world.steps is missing");
  expect_refusal("run twins.csv", "not a TOML scene");
  // It would never end if the output were not checked first.
  expect_refusal("run --steps 1e15 -o lost/end.csv", "lost/end.csv: cannot write");
}

}  // namespace
}  // namespace carom::test
