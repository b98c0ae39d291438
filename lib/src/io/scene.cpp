// One function for each table of a scene file. Each names its keys, then reads them.
#include "carom/io/scene.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "carom/error.hpp"
#include "carom/io/read.hpp"
#include "carom/world.hpp"
#include "geometry/mass.hpp"
#include "io/scene_table.hpp"
#include "parallel/float_mode.hpp"

namespace carom::io {
namespace {

Law read_reflect(const SceneTable& contact) {
  contact.allow_only({"law"});
  return Reflect{};
}

void read_if_given(const SceneTable& table, std::string_view key, double& value) {
  if (table.has(key)) value = table.not_negative(key);
}

Law read_impulse(const SceneTable& contact) {
  contact.allow_only({"law", "restitution", "friction"});
  Impulse law;
  read_if_given(contact, "restitution", law.restitution);
  read_if_given(contact, "friction", law.friction);
  return law;
}

template <class GranularLaw>
Law read_granular(const SceneTable& contact) {
  contact.allow_only({"law", "kn", "kt", "gamma_n", "gamma_t", "friction", "rolling_friction"});
  GranularLaw law;
  read_if_given(contact, "kn", law.kn);
  read_if_given(contact, "kt", law.kt);
  read_if_given(contact, "gamma_n", law.gamma_n);
  read_if_given(contact, "gamma_t", law.gamma_t);
  read_if_given(contact, "friction", law.friction);
  read_if_given(contact, "rolling_friction", law.rolling_friction);
  if (law.friction + law.rolling_friction > 0 && !contact.has("kt") && law.kn > 0) {
    contact.refuse(law.friction > 0 ? "friction" : "rolling_friction",
                   "needs a tangential spring; give kt, such as 2/7 of kn");
  }
  return law;
}

std::uint32_t read_type(const SceneTable& table) {
  const std::uint64_t type = table.has("type") ? table.whole("type") : 1;
  if (type > std::numeric_limits<std::uint32_t>::max()) table.refuse("type", "must be below 2^32");
  return static_cast<std::uint32_t>(type);
}

Material read_material(const SceneTable& table) {
  table.allow_only(
      {"type", "youngs_modulus", "poissons_ratio", "restitution", "friction", "rolling_friction"});
  Material material{.type = read_type(table)};
  if (table.has("poissons_ratio")) material.poissons_ratio = table.number("poissons_ratio");
  read_if_given(table, "youngs_modulus", material.youngs_modulus);
  read_if_given(table, "restitution", material.restitution);
  read_if_given(table, "friction", material.friction);
  read_if_given(table, "rolling_friction", material.rolling_friction);
  return material;
}

struct LawReader {
  std::string_view name;
  Law (*read)(const SceneTable& contact);
};

/// The first is the default.
constexpr std::array kLawReaders = {LawReader{"reflect", read_reflect}, LawReader{"impulse", read_impulse},
                                    LawReader{"hooke", read_granular<Hooke>},
                                    LawReader{"hertz", read_granular<Hertz>}};

Law read_contact(const SceneTable& contact) {
  SceneTable::Names names(kLawReaders.size());
  std::ranges::transform(kLawReaders, names.begin(), &LawReader::name);
  return kLawReaders[contact.has("law") ? contact.choice("law", names) : 0].read(contact);
}

void read_world(const SceneTable& world, Scene& scene) {
  world.allow_only({"dt", "steps", "gravity", "periodic", "skin"});
  scene.dt_is_suggested = !world.has("dt");
  if (world.has("dt")) scene.world.dt = world.positive("dt");
  if (world.has("steps")) scene.steps = world.whole("steps");
  if (world.has("gravity")) scene.world.gravity = world.vector("gravity");
  if (world.has("periodic") && !world.has_text("periodic"))
    scene.world.domain.period = world.vector("periodic");
  if (world.has("skin")) scene.world.skin = world.not_negative("skin");
}

Wall read_wall(const SceneTable& wall) {
  wall.allow_only({"point", "normal", "type"});
  const Plane plane{.point = wall.vector("point"), .normal = wall.vector("normal")};
  if (plane.normal == Vec3{})
    wall.refuse("normal", "is zero; it must point to the side that the balls are on");
  return {.shape = plane, .type = read_type(wall)};
}

void apply_density(double density, Balls& balls) {
  if (!balls.mass.empty()) return;
  for (const double radius : balls.radius) balls.mass.push_back(ball_mass(radius, density));
}

void freeze_types(const std::vector<std::uint64_t>& types, Balls& balls) {
  balls.frozen.resize(balls.size());
  for (std::size_t row = 0; row < balls.size(); ++row)
    if (std::ranges::count(types, balls.type.empty() ? 1U : balls.type[row]) > 0) balls.frozen[row] = 1;
}

Domain read_periodic_axes(const SceneTable& world, const std::optional<FileBox>& box) {
  const std::string axes = world.text("periodic");
  try {
    return periodic_on(axes, box);
  } catch (const Error& error) {
    world.refuse("periodic", std::string("cannot be used: ") + error.what());
  }
}

void read_scene_balls(const SceneTable& balls, const SceneTable& world, Scene& scene) {
  balls.allow_only({"file", "density", "frozen_types"});
  scene.balls_file = balls.path("file");
  BallFile file = read_balls(scene.balls_file);
  scene.balls = std::move(file.balls);
  if (world.has_text("periodic")) scene.world.domain = read_periodic_axes(world, file.box);
  if (balls.has("density")) apply_density(balls.positive("density"), scene.balls);
  if (balls.has("frozen_types")) freeze_types(balls.wholes("frozen_types"), scene.balls);
}

}  // namespace

Scene read_scene(const std::filesystem::path& path) {
  const parallel::StandardFloatMode float_mode;
  const SceneTable file = SceneTable::open(path);
  file.allow_only({"balls", "world", "contact", "material", "wall"});
  Scene scene;
  read_world(file.table("world"), scene);
  scene.world.law = read_contact(file.table("contact"));
  for (const SceneTable& material : file.tables("material"))
    scene.world.materials.push_back(read_material(material));
  for (const SceneTable& wall : file.tables("wall")) scene.world.walls.push_back(read_wall(wall));
  // Last, so that a slip in the scene is reported before a large file is read.
  read_scene_balls(file.table("balls"), file.table("world"), scene);
  try {
    if (scene.dt_is_suggested) scene.world.dt = suggest_dt(scene.balls, scene.world);
  } catch (const Error& error) {
    throw Error(path.string() + ": " + error.what());
  }
  return scene;
}

}  // namespace carom::io
