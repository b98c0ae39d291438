#include "io/scene/read_scene.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "carom/error.hpp"
#include "geometry/columns.hpp"
#include "geometry/mass.hpp"
#include "io/checkpoint/checkpoint_reader.hpp"
#include "io/formats/cell.hpp"
#include "io/formats/shares.hpp"
#include "io/scene/likely_slips.hpp"
#include "io/scene/read_stages.hpp"
#include "io/scene/scene_fields.hpp"
#include "io/scene/scene_parts.hpp"
#include "parallel/float_mode.hpp"

namespace carom::io {
namespace {

Names more_world_keys() { return {"steps", "duration", "periodic"}; }
Names ball_file_keys() { return keys_of<ReadOptions>() + Names{"frame"}; }
Names balls_keys() { return Names{"file", "density", "frozen_types"} + ball_file_keys(); }

KeyDirectory all_keys() {
  KeyDirectory directory{{"[balls]", balls_keys()},
                         {"[world]", keys_of<WorldOptions>() + more_world_keys()},
                         {"[contact]", {"law"}},
                         {"[[material]]", keys_of<Material>()},
                         {"[[wall]]", keys_of<Wall>()},
                         {"[[fill]]", keys_of<Fill>()},
                         {"[[pour]]", keys_of<Pour>()},
                         {"[[outlet]]", keys_of<Outlet>()},
                         {"[[material_pair]]", keys_of<MaterialPair>()},
                         {"[[bonds]]", keys_of<Bonds>()},
                         {"[fluid]", keys_of<Fluid>()},
                         {"[damping]", keys_of<Damping>()},
                         {"[cell]", keys_of<CellMotion>()},
                         {"[[stage]]", stage_keys()},
                         {"[[probe]]", keys_of<Probe>()},
                         {"[[field]]", keys_of<Field>()}};
  options::for_each_kind<Law>([&]<class Kind>(const Kind&) {
    directory.emplace_back(fmt::format("[contact] with law = \"{}\"", options::kDeclared<Kind>.tag),
                           keys_of<Kind>());
  });
  return directory;
}

void read_world(const SceneTable& world, Scene& scene) {
  scene.options = read_struct<WorldOptions>(world, {}, more_world_keys());
  scene.dt_is_suggested = !world.has("dt");
  if (world.has("duration")) world.one_of({"steps", "duration"});
  if (world.has("steps")) scene.last_step = world.whole("steps");
  if (world.has("duration")) scene.duration = checked_number(world, "duration", check_length);
  if (world.has_table("periodic")) {
    scene.options.domain = read_struct<Domain>(world.table("periodic"));
  } else if (world.has("periodic") && !world.has_text("periodic")) {
    scene.options.domain = {.period = world.vector("periodic")};
  }
}

void read_laws(const SceneTable& file, WorldOptions& options) {
  const SceneTable contact = file.table("contact");
  options.law = read_contact(contact);
  for (const SceneTable& material : file.tables("material"))
    options.materials.push_back(read_struct<Material>(material));
  for (const SceneTable& pair : file.tables("material_pair"))
    options.material_pairs.push_back(read_struct<MaterialPair>(pair));
  for (const SceneTable& bonds : file.tables("bonds")) options.bonds.push_back(read_struct<Bonds>(bonds));
  options.fluid = read_struct<Fluid>(file.table("fluid"));
  options.damping = read_struct<Damping>(file.table("damping"));
  if (contact.has("corrected_friction") && !contact.flag("corrected_friction") && !options.materials.empty())
    contact.refuse("corrected_friction", "cannot be false, since materials always have it");
}

BallDefaults read_ball_defaults(const SceneTable& balls) {
  balls.allow_only(balls_keys());
  for (const std::string_view key : ball_file_keys()) {
    if (balls.has(key) && !balls.has("file"))
      balls.refuse(key, "is about a file of balls, and there is none");
  }
  BallDefaults defaults;
  if (balls.has("density")) defaults.density = checked_number(balls, "density", check_positive);
  if (balls.has("frozen_types")) defaults.frozen_types = balls.wholes("frozen_types");
  return defaults;
}

void apply_defaults(const BallDefaults& defaults, Balls& balls) {
  if (defaults.density && balls.mass.empty()) {
    for (const double radius : balls.radius) balls.mass.push_back(ball_mass(radius, *defaults.density));
  }
  if (defaults.frozen_types.empty()) return;
  balls.frozen.resize(balls.size());
  for (std::size_t row = 0; row < balls.size(); ++row)
    if (defaults.freezes(balls.type.empty() ? 1U : balls.type[row])) balls.frozen[row] = 1;
}

Domain read_periodic_axes(const SceneTable& world, const std::optional<Domain>& cell) {
  const std::string axes = world.text("periodic");
  try {
    return periodic_on(axes, cell);
  } catch (const Error& error) {
    world.refuse("periodic", std::string("cannot be used: ") + error.what());
  }
}

void read_scene_balls(const SceneTable& balls, const SceneTable& world, parallel::Share share, Scene& scene) {
  Reading reading{{}, Reading::Caller::scene, world.has("periodic")};
  read_fields<ReadOptions>(balls, reading);
  if (balls.has_text("frame")) balls.choice("frame", {"last"});
  if (balls.has("frame")) reading.frame = balls.has_text("frame") ? kLastFrame : balls.whole("frame");
  FileShare part = read_share(scene.files.emplace_back(balls.path("file")), reading, share);
  if (!std::holds_alternative<BallFile>(part.shapes))
    balls.refuse("file", "holds boxes, and balls are needed here");
  auto& file = std::get<BallFile>(part.shapes);
  if (share.of > 1) number_from(part.first_row, file.balls);
  scene.notes = std::move(file.notes);
  if (!world.has("periodic")) scene.options.domain = file.domain;
  scene.balls = std::move(file.balls);
  if (world.has_text("periodic")) scene.options.domain = read_periodic_axes(world, file.cell);
}

/// Such a skin is a slip of units, and would make every ball a neighbor of all others.
void check_skin(const SceneTable& world, const Scene& scene) {
  constexpr double kWidestSkin = 1000;
  if (!scene.options.skin) return;
  const double radius = largest_radius(scene);
  if (radius > 0 && *scene.options.skin > kWidestSkin * radius)
    world.refuse(
        "skin",
        fmt::format("is {}, which is more than the limit of {} times the largest radius; leave it out",
                    *scene.options.skin, kWidestSkin));
}

}  // namespace

StatedScene read_stated_scene(const std::filesystem::path& path, const Overrides& overrides,
                              parallel::Share share) {
  const parallel::StandardFloatMode float_mode;
  if (is_checkpoint(path))
    throw Error(path.string() + ": this is a checkpoint, and no scene; to go on from it, give --resume");
  const KeyDirectory directory = all_keys();
  const SceneTable file = SceneTable::open(path, overrides, directory);
  file.allow_only({"balls", "world", "contact", "material", "material_pair", "bonds", "fluid", "damping",
                   "wall", "fill", "pour", "outlet", "stage", "cell", "probe", "field"});
  const SceneTable world = file.table("world");
  const SceneTable balls = file.table("balls");
  StatedScene scene{{.files = {path}}, balls.has("file"), world.has("periodic")};
  read_world(world, scene);
  read_laws(file, scene.options);
  scene.options.cell = read_struct<CellMotion>(file.table("cell"));
  const BallDefaults defaults = read_ball_defaults(balls);
  scene.frozen_types = defaults.frozen_types;
  for (const SceneTable& fill : file.tables("fill"))
    scene.fills.push_back(read_fill(fill, defaults, scene.files));
  for (const SceneTable& pour : file.tables("pour"))
    scene.options.pours.push_back(read_pour(pour, defaults, scene.files));
  for (const SceneTable& outlet : file.tables("outlet"))
    scene.options.outlets.push_back(read_struct<Outlet>(outlet));
  for (const SceneTable& probe : file.tables("probe"))
    scene.options.probes.push_back(read_struct<Probe>(probe));
  for (const SceneTable& field : file.tables("field"))
    scene.options.fields.push_back(read_struct<Field>(field));
  // Last, so that a slip in the scene is reported before a large file is read.
  for (const SceneTable& wall : file.tables("wall"))
    scene.options.walls.push_back(read_wall(wall, scene.files));
  read_stages(file, defaults, scene);
  for (const char* const key : {"steps", "duration"}) {
    if (world.has(key) && !scene.options.stages.empty())
      world.refuse(key, "cannot be given beside stages, since the run ends with the last of them");
  }
  if (balls.has("file")) {
    read_scene_balls(balls, world, share, scene);
    apply_defaults(defaults, scene.balls);
  } else if (world.has_text("periodic")) {
    world.refuse("periodic", "names axes of a file's box, and there is no file; give three periods");
  }
  check_skin(world, scene);
  return scene;
}

}  // namespace carom::io
