#include "carom/io/scene.hpp"

#include <algorithm>
#include <cmath>

#include "carom/error.hpp"
#include "carom/io/read.hpp"
#include "carom/world.hpp"
#include "geometry/columns.hpp"
#include "geometry/mass.hpp"
#include "io/formats/cell.hpp"
#include "io/formats/shares.hpp"
#include "io/scene/scene_parts.hpp"
#include "io/scene/schedule.hpp"
#include "io/stream/naming_file.hpp"
#include "parallel/float_mode.hpp"

namespace carom::io {
namespace {

/// Three periods, or a table of a Domain's members.
Domain read_domain(const SceneTable& world) {
  if (!world.has_table("periodic")) return {.period = world.vector("periodic")};
  const SceneTable cell = world.table("periodic");
  cell.allow_only({"period", "origin", "xy", "xz", "yz", "rotation"});
  Domain domain{.period = cell.vector("period"), .rotation = read_rotation(cell)};
  cell.update(domain.origin, "origin", &SceneTable::vector);
  cell.update(domain.xy, "xy", &SceneTable::number);
  cell.update(domain.xz, "xz", &SceneTable::number);
  cell.update(domain.yz, "yz", &SceneTable::number);
  return domain;
}

void read_world(const SceneTable& world, Scene& scene) {
  world.allow_only({"dt", "steps", "duration", "gravity", "periodic", "skin"});
  scene.dt_is_suggested = !world.has("dt");
  if (world.has("dt")) scene.options.dt = world.positive("dt");
  if (world.has("duration")) world.one_of({"steps", "duration"});
  scene.last_step = world.if_given("steps", &SceneTable::whole);
  scene.duration = world.if_given("duration", &SceneTable::not_negative);
  if (world.has("gravity")) scene.options.gravity = world.vector("gravity");
  if (world.has("periodic") && !world.has_text("periodic")) scene.options.domain = read_domain(world);
  if (world.has("skin")) scene.options.skin = world.not_negative("skin");
}

BallDefaults read_ball_defaults(const SceneTable& balls) {
  balls.allow_only({"file", "density", "frozen_types", "radius", "columns", "format", "frame"});
  for (const std::string_view key : {"radius", "columns", "format", "frame"}) {
    if (balls.has(key) && !balls.has("file"))
      balls.refuse(key, "is about a file of balls, and there is none");
  }
  return {balls.if_given("density", &SceneTable::positive),
          balls.if_given("frozen_types", &SceneTable::wholes).value_or(std::vector<std::uint64_t>())};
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
  ReadOptions options{.radius = balls.if_given("radius", &SceneTable::not_negative),
                      .frame = balls.if_given("frame", &SceneTable::whole)};
  balls.update(options.columns, "columns", &SceneTable::text);
  balls.update(options.format, "format", &SceneTable::text);
  FileShare part = read_share(scene.files.emplace_back(balls.path("file")), options, share);
  if (!std::holds_alternative<BallFile>(part.shapes))
    balls.refuse("file", "holds boxes, and balls are needed here");
  auto& file = std::get<BallFile>(part.shapes);
  if (share.of > 1) number_from(part.first_row, file.balls);
  scene.notes = std::move(file.notes);
  if (!world.has("periodic")) scene.options.domain = file.domain;
  scene.balls = std::move(file.balls);
  if (world.has_text("periodic")) scene.options.domain = read_periodic_axes(world, file.cell);
}

}  // namespace

Scene read_scene(const std::filesystem::path& path) {
  return read_scene_share(
      path, {}, [](const Scene& scene) { return suggest_dt(scene.balls, scene.options, scene.fills); });
}

Scene read_scene_share(const std::filesystem::path& path, parallel::Share share,
                       const std::function<double(const Scene&)>& suggest) {
  const parallel::StandardFloatMode float_mode;
  const SceneTable file = SceneTable::open(path);
  file.allow_only({"balls", "world", "contact", "material", "wall", "fill", "pour", "outlet"});
  const SceneTable world = file.table("world");
  Scene scene{.files = {path}};
  read_world(world, scene);
  scene.options.law = read_contact(file.table("contact"));
  for (const SceneTable& material : file.tables("material"))
    scene.options.materials.push_back(read_material(material));
  if (const SceneTable contact = file.table("contact"); contact.has("corrected_friction") &&
                                                        !contact.flag("corrected_friction") &&
                                                        !scene.options.materials.empty())
    contact.refuse("corrected_friction", "cannot be false, since materials always have it");
  const SceneTable balls = file.table("balls");
  const BallDefaults defaults = read_ball_defaults(balls);
  for (const SceneTable& fill : file.tables("fill")) scene.fills.push_back(read_fill(fill, defaults));
  for (const SceneTable& pour : file.tables("pour")) scene.options.pours.push_back(read_pour(pour, defaults));
  for (const SceneTable& outlet : file.tables("outlet")) scene.options.outlets.push_back(read_outlet(outlet));
  // Last, so that a slip in the scene is reported before a large file is read.
  for (const SceneTable& wall : file.tables("wall"))
    scene.options.walls.push_back(read_wall(wall, scene.files));
  if (balls.has("file")) {
    read_scene_balls(balls, world, share, scene);
    apply_defaults(defaults, scene.balls);
  } else if (scene.fills.empty() && scene.options.pours.empty()) {
    throw Error(path.string() +
                ": the scene has no balls; give [balls] with a file, a [[fill]] or a [[pour]]");
  } else if (world.has_text("periodic")) {
    world.refuse("periodic", "names axes of a file's box, and there is no file; give three periods");
  }
  if (scene.dt_is_suggested) scene.suggested_dt = naming_file(path.string(), [&] { return suggest(scene); });
  naming_file(path.string(), [&] { schedule(scene); });
  return scene;
}

World make_world(const Scene& scene) {
  World world(scene.options);
  world.add(scene.balls);
  apply_fills(scene, world);
  return world;
}

void apply_fills(const Scene& scene, World& world) {
  for (std::size_t k = 0; k < scene.fills.size(); ++k) {
    try {
      world.fill(scene.fills[k]);
    } catch (Error& error) {
      // "fill: ..." becomes "fill 2: ...".
      std::string message = error.what();
      if (message.starts_with("fill:")) error = Error(message.insert(4, " " + std::to_string(k)));
      throw;
    }
  }
}

}  // namespace carom::io
