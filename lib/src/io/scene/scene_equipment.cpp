// The walls, fills, pours and outlets of a scene file.

#include "carom/io/read.hpp"
#include "equipment/grain_supply.hpp"
#include "equipment/moving_wall.hpp"
#include "equipment/region_shape.hpp"
#include "io/scene/scene_parts.hpp"
#include "io/stream/fields.hpp"

namespace carom::io {
namespace {

using Names = SceneTable::Names;

Names operator+(Names names, const Names& more) {
  names.insert(names.end(), more.begin(), more.end());
  return names;
}

Names region_keys() { return {"box", "sphere", "cylinder", "cone"}; }
Names grain_keys() { return {"radius", "sieve", "density", "type", "velocity", "velocity_spread", "seed"}; }

Box read_box(const SceneTable& box) {
  box.allow_only({"min", "max"});
  return {box.vector("min"), box.vector("max")};
}

Cylinder read_cylinder(const SceneTable& cylinder, const Names& more_keys) {
  cylinder.allow_only(Names{"from", "to", "radius"} + more_keys);
  return {cylinder.vector("from"), cylinder.vector("to"), cylinder.positive("radius"),
          cylinder.flag("closed")};
}

Cone read_cone(const SceneTable& cone, const Names& more_keys) {
  cone.allow_only(Names{"from", "to", "from_radius", "to_radius"} + more_keys);
  return {cone.vector("from"), cone.vector("to"), cone.not_negative("from_radius"),
          cone.not_negative("to_radius"), cone.flag("closed")};
}

Region read_unchecked_region(const SceneTable& table, std::string_view key) {
  const SceneTable shape = table.table(key);
  if (key == "box") return read_box(shape);
  if (key == "cylinder") return read_cylinder(shape, {});
  if (key == "cone") return read_cone(shape, {});
  shape.allow_only({"center", "radius"});
  return Sphere{shape.vector("center"), shape.positive("radius")};
}

Region read_region(const SceneTable& table) {
  const std::string_view key = table.one_of(region_keys());
  const Region region = read_unchecked_region(table, key);
  table.check(key, [&](const std::string& name) { equipment::RegionShape(region, name); });
  return region;
}

Sizes read_sizes(const SceneTable& table) {
  if (table.one_of({"radius", "sieve"}) == "sieve") {
    const SceneTable sieve = table.table("sieve");
    sieve.allow_only({"diameters", "passing"});
    return SieveSizes{sieve.numbers("diameters"), sieve.numbers("passing")};
  }
  if (!table.has_table("radius")) return table.positive("radius");
  const SceneTable radius = table.table("radius");
  radius.allow_only({"min", "max", "median", "sigma"});
  if (!radius.has("median") && !radius.has("sigma"))
    return UniformSizes{radius.positive("min"), radius.positive("max")};
  return LogNormalSizes{radius.positive("median"), radius.positive("sigma"),
                        radius.if_given("min", &SceneTable::positive),
                        radius.if_given("max", &SceneTable::positive)};
}

Grains read_grains(const SceneTable& table, const BallDefaults& defaults) {
  Grains grains{
      .sizes = read_sizes(table), .density = defaults.density.value_or(1), .type = read_type(table)};
  grains.frozen = defaults.freezes(grains.type);
  table.update(grains.density, "density", &SceneTable::positive);
  table.update(grains.velocity, "velocity", &SceneTable::vector);
  table.update(grains.velocity_spread, "velocity_spread", &SceneTable::not_negative);
  table.update(grains.seed, "seed", &SceneTable::whole);
  table.check(table.one_of({"radius", "sieve"}),
              [&](const std::string& name) { equipment::GrainSupply(grains, name); });
  return grains;
}

Mesh read_placed_mesh(const SceneTable& wall) {
  Mesh mesh = read_mesh(wall.path("mesh"));
  wall.update(mesh.scale, "scale", &SceneTable::positive);
  wall.update(mesh.pose.position, "position", &SceneTable::vector);
  mesh.pose.rotation = read_rotation(wall);
  return mesh;
}

WallShape read_wall_shape(const SceneTable& wall, std::string_view key) {
  if (key == "mesh") return read_placed_mesh(wall);
  if (key == "box") return read_box(wall.table(key));
  if (key == "cylinder") return read_cylinder(wall.table(key), {"closed"});
  if (key == "cone") return read_cone(wall.table(key), {"closed"});
  const Plane plane{.point = wall.vector("point"), .normal = wall.vector("normal")};
  if (plane.normal == Vec3{})
    wall.refuse("normal", "is zero; it must point to the side that the balls are on");
  return plane;
}

}  // namespace

Quaternion read_rotation(const SceneTable& table) {
  if (!table.has("rotation")) return {};
  const SceneTable rotation = table.table("rotation");
  rotation.allow_only({"axis", "degrees"});
  if (rotation.vector("axis") == Vec3{}) rotation.refuse("axis", "is zero; it must have a direction");
  return rotation_about(rotation.vector("axis"), rotation.number("degrees") / 360);
}

Wall read_wall(const SceneTable& table, std::vector<std::filesystem::path>& files) {
  const Names shapes{"normal", "box", "cylinder", "cone", "mesh"};
  const Names common = shapes + Names{"type", "velocity", "spin", "pivot", "start", "stop", "remove_at"};
  const Names placement{"scale", "position", "rotation"};
  table.allow_only(common + placement + Names{"point"});
  const std::string_view key = table.one_of(shapes);
  for (const std::string_view other : placement + Names{"point"}) {
    if (table.has(other) && key != (other == "point" ? "normal" : "mesh"))
      table.refuse(other, other == "point" ? "belongs to a plane" : "belongs to a mesh");
  }
  if (key == "mesh") files.push_back(table.path("mesh"));
  Wall wall{.shape = read_wall_shape(table, key), .type = read_type(table)};
  table.update(wall.velocity, "velocity", &SceneTable::vector);
  table.update(wall.spin, "spin", &SceneTable::vector);
  table.update(wall.pivot, "pivot", &SceneTable::vector);
  table.update(wall.start, "start", &SceneTable::not_negative);
  table.update(wall.stop, "stop", &SceneTable::not_negative);
  table.update(wall.remove_at, "remove_at", &SceneTable::not_negative);
  table.check(key, [&](const std::string& name) {
    equipment::MovingWall(wall, Lattice(), key == "mesh" ? name + " " + excerpt(table.text("mesh")) : name);
  });
  return wall;
}

Fill read_fill(const SceneTable& table, const BallDefaults& defaults) {
  const Names amounts{"count", "mass", "packing_fraction"};
  table.allow_only(region_keys() + grain_keys() + amounts);
  table.one_of(amounts);
  return {.region = read_region(table),
          .grains = read_grains(table, defaults),
          .count = table.if_given("count", &SceneTable::whole),
          .mass = table.if_given("mass", &SceneTable::positive),
          .packing_fraction = table.if_given("packing_fraction", &SceneTable::positive)};
}

Pour read_pour(const SceneTable& table, const BallDefaults& defaults) {
  table.allow_only(region_keys() + grain_keys() +
                   Names{"rate", "mass_rate", "count", "mass", "start", "stop", "interval"});
  table.one_of({"rate", "mass_rate"});
  return {.region = read_region(table),
          .grains = read_grains(table, defaults),
          .rate = table.if_given("rate", &SceneTable::positive),
          .mass_rate = table.if_given("mass_rate", &SceneTable::positive),
          .count = table.if_given("count", &SceneTable::whole),
          .mass = table.if_given("mass", &SceneTable::positive),
          .start = table.if_given("start", &SceneTable::not_negative).value_or(0),
          .stop = table.if_given("stop", &SceneTable::not_negative).value_or(kNever),
          .interval = table.if_given("interval", &SceneTable::positive)};
}

Outlet read_outlet(const SceneTable& table) {
  table.allow_only(region_keys());
  return {read_region(table)};
}

}  // namespace carom::io
