#include "carom/io/scene.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <utility>

#include "io/reading.hpp"

namespace carom::test {
namespace {

constexpr std::string_view kScene = R"([balls]
file = "start.csv"
density = 6
frozen_types = [2]

[world]
dt = 1e-4
steps = 1e3
gravity = [0, -9.81, 0]
skin = 0.1

[contact]
law = "reflect"

[[wall]]
point = [1, 2, 3]
normal = [0, 1, 0]
)";

io::Scene read_scene_text(std::string_view text,
                          std::string_view balls = "x,y,z,r,type\n0,0,0,0.5,1\n3,0,0,1,2\n") {
  const ScratchFolder folder;
  folder.write("start.csv", balls);
  return io::read_scene(folder.write("scene.toml", text));
}

TEST(Scene, GivesEveryKeyAndFindsItsBallsBesideItself) {
  const io::Scene scene = read_scene_text(kScene);
  EXPECT_EQ(scene.options.dt, 1e-4);
  EXPECT_EQ(scene.last_step, 1000U);
  EXPECT_EQ(scene.options.gravity, (Vec3{0, -9.81, 0}));
  EXPECT_EQ(scene.options.skin, 0.1);
  ASSERT_EQ(scene.options.walls.size(), 1U);
  EXPECT_EQ(std::get<Plane>(scene.options.walls[0].shape).point, (Vec3{1, 2, 3}));
  EXPECT_EQ(std::get<Plane>(scene.options.walls[0].shape).normal, (Vec3{0, 1, 0}));
  EXPECT_DOUBLE_EQ(scene.balls.mass.at(0), std::numbers::pi);
  EXPECT_EQ(scene.balls.frozen, (std::vector<std::uint8_t>{0, 1}));
}

constexpr std::string_view kEquipment = R"([world]
dt = 0.25
duration = 2
[[wall]]
cone = { from = [0, 0, 0], to = [0, 0, 1], from_radius = 1, to_radius = 2, closed = true }
spin = [0, 0, 3]
remove_at = 7
[[fill]]
sphere = { center = [0, 0, 9], radius = 3 }
count = 5
sieve = { diameters = [1, 2], passing = [0, 100] }
[[pour]]
box = { min = [0, 0, 20], max = [5, 5, 25] }
radius = { median = 0.5, sigma = 0.1 }
mass_rate = 4
[[outlet]]
cylinder = { from = [0, 0, -9], to = [0, 0, -1], radius = 6 }
)";

TEST(Scene, GivesItsEquipment) {
  const io::Scene scene = read_scene_text(kEquipment);
  EXPECT_EQ(scene.last_step, 8U);
  EXPECT_TRUE(std::get<Cone>(scene.options.walls.at(0).shape).closed);
  EXPECT_EQ(scene.options.walls[0].spin.z, 3);
  EXPECT_EQ(scene.options.walls[0].remove_at, 7);
  EXPECT_EQ(std::get<LogNormalSizes>(scene.options.pours.at(0).grains.sizes).sigma, 0.1);
  EXPECT_EQ(std::get<Cylinder>(scene.options.outlets.at(0).region).radius, 6);
  EXPECT_EQ(io::make_world(scene).size(), 5U);
}

TEST(Scene, NamesEachMistakeInItsEquipment) {
  for (const auto& [right, wrong, message] : std::vector<std::array<std::string_view, 3>>{
           {"to = [0, 0, 1]", "to = [0, 0, 0]", "scene.toml:5: wall.cone: from and to are the same point"},
           {"spin", "scale", "scene.toml:6: wall.scale belongs to a mesh"},
           {"spin = [0, 0, 3]", "mesh = 'a.stl'", "wall.mesh cannot be given beside cone"},
           {"count = 5", "", "scene.toml:8: fill needs one of: count, mass, packing_fraction"},
           {"count = 5", "count = 500", "fill 0: only "},
           {"[0, 100]", "[5, 100]", "scene.toml:11: fill.sieve: the shares that pass"},
           {"sigma", "sigmas", R"(unknown key "pour.radius.sigmas")"},
           {"[5, 5, 25]", "[5, 5, 15]", "scene.toml:13: pour.box:"}}) {
    const std::string text = replaced(std::string(kEquipment), right, wrong);
    EXPECT_TRUE(contains(error_message([&] { io::make_world(read_scene_text(text)); }), message));
  }
}

TEST(Scene, AsksWhichFrameOfATrajectoryToStartFrom) {
  const std::string frames = "1\nx y z r\n0 0 0 1\n1\nx y z r\n5 0 0 1\n";
  EXPECT_TRUE(contains(error_message([&] { read_scene_text(kScene, frames); }),
                       R"(balls.frame = 0 or balls.frame = "last")"));
  EXPECT_EQ(
      read_scene_text(replaced(std::string(kScene), "density", "frame = 'last'\ndensity"), frames).balls.x,
      Numbers{5});
}

TEST(Scene, LeavesTheMassesThatTheFileGives) {
  EXPECT_EQ(read_scene_text(kScene, "x,y,z,r,mass\n0,0,0,1,7\n").balls.mass, Numbers{7});
}

TEST(Scene, NamesTheLineAndKeyOfEachMistake) {
  struct Mistake {
    std::string_view right, wrong, message;
  };
  for (const auto& [right, wrong, message] : std::vector<Mistake>{
           {"gravity", "gravty", R"(scene.toml:9: unknown key "world.gravty"; the nearest is "gravity")"},
           {"dt =", "DT =", R"(the nearest is "dt")"},
           {"[[wall]]", "[[walls]]", R"(the nearest is "wall")"},
           {"[[wall]]", "[wall]", "each written [[wall]]"},
           {"reflect", "reflekt", R"(contact.law cannot be "reflekt"; the nearest is "reflect")"},
           {"normal =", "friction = 1\nnormal =",
            R"("wall.friction"; it belongs in [[material]], or [[material_pair]], or)"},
           {"\"reflect\"", "\"hooke\"\nrestitution = 1",
            R"(or [contact] with law = "impulse" (known here: law, kn,)"},
           {"skin", "temperature", R"("world.temperature"; known here: )"},
           {"1e-4", "\"0.001\"",
            "world.dt must be a finite number, at most 1e150 in size; leave out the quotes"},
           {"start.csv", "data\\new.csv", "a backslash begins an escape"},
           {"1e-4", "0", "scene.toml:7: world.dt is 0; it must be positive"},
           {"1e-4", "nan", "world.dt must be a finite number"},
           {"1e-4", "true", "world.dt must be a finite number"},
           {"1e3", "-1", "world.steps must be a whole number"},
           {"1e3", "2.5", "world.steps must be a whole number"},
           {"-9.81, 0", "-9.81", "world.gravity must be three"},
           {"[0, 1, 0]", "[0, 0, 0]", "scene.toml:17: wall.normal is zero"},
           {"[2]", "2", "balls.frozen_types must be a list"},
           {"0.1", "0,1", "scene.toml:10: this is not a TOML scene"},
           {"0.1", ".1", "a decimal point needs a digit on both sides"},
           {"start.csv", "C:\\Users", "a backslash begins an escape"},
           {"start.csv", "lost.csv", "lost.csv: cannot open"},
       }) {
    const std::string text = std::string(kScene).replace(kScene.find(right), right.size(), wrong);
    EXPECT_TRUE(contains(error_message([&] { read_scene_text(text); }), message));
  }
}

TEST(Scene, NotesWhatItIsUnlikelyToMean) {
  const io::Scene scene = read_scene_text(R"(
      world = {dt = 1e-6, duration = 1}
      contact = {law = "hertz", cohesion = "liquid_bridge"}
      material = [{youngs_modulus = 1e6, surface_tension = 0.07, bridge_volume = 0.05}, {type = 2, youngs_modulus = 2e11}]
      bonds = [{gap = 0.1, start = 2, youngs_modulus = 1, tensile_strength = 1, shear_strength = 1}]
      fluid.density = 1000
      fill = [{count = 1, radius = 1e-3, box = {min = [0, 0, 0], max = [1, 1, 1]}}])");
  const std::array slips{"type = 2", "bridge_volume", "gap of 0.1", "start at 2", "density of 1"};
  ASSERT_EQ(scene.notes.size(), slips.size());
  for (std::size_t k = 0; k < slips.size(); ++k) EXPECT_TRUE(contains(scene.notes[k], slips[k]));
}

TEST(Scene, ShortensASuggestedStepToEndAtItsDuration) {
  for (const double duration : {40.0, 60.0, 300.0, 1234.5}) {
    const io::Scene scene =
        read_scene_text("balls.file = \"start.csv\"\nworld.duration = " + std::to_string(duration),
                        "x,y,z,r,vx\n0,0,0,1,0.001\n");
    EXPECT_EQ(scene.last_step, std::ceil(duration / 100));
    EXPECT_DOUBLE_EQ(static_cast<double>(scene.last_step.value()) * scene.options.dt, duration);
    EXPECT_TRUE(std::holds_alternative<Impulse>(scene.options.law));
  }
}

TEST(Scene, GivesItsDensityAndFrozenTypesToFillsAndPoursToo) {
  World world = io::make_world(read_scene_text(R"(
balls = {density = 6, frozen_types = [2]}
world = {dt = 0.01, gravity = [0, 0, -10]}
fill = [{box = {min = [0, 0, 0], max = [1, 1, 1]}, radius = 0.5, count = 1, type = 2},
        {box = {min = [2, 0, 0], max = [3, 1, 1]}, radius = 0.5, count = 1, density = 12}]
pour = [{box = {min = [4, 0, 0], max = [5, 1, 1]}, radius = 0.5, count = 1, rate = 9, type = 2}])"));
  world.step(100);
  const Balls balls = world.balls();
  for (std::size_t row = 0; row < 3; ++row) {
    EXPECT_NEAR(balls.mass.at(row), (row == 1 ? 2 : 1) * std::numbers::pi, 1e-14);
    EXPECT_NEAR(balls.z.at(row), row == 1 ? -4.5 : 0.5, 1e-12);
  }
}

}  // namespace
}  // namespace carom::test
