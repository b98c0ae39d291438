#include "io/scene/scene_parts.hpp"

#include "carom/io/read.hpp"
#include "insertion/grain_supply.hpp"
#include "insertion/region_shape.hpp"
#include "io/scene/scene_fields.hpp"
#include "io/stream/numbers.hpp"
#include "io/stream/text.hpp"
#include "walls/moving_wall.hpp"

namespace carom::io {
namespace {

template <class Variant>
Names tags_of() {
  Names tags;
  options::for_each_kind<Variant>(
      [&]<class Kind>(const Kind&) { tags.push_back(options::kDeclared<Kind>.tag); });
  return tags;
}

/// The alternative of a variant that has this tag, as `read(default value)` gives it.
template <class Variant, class Read>
Variant read_kind(std::string_view tag, const Read& read) {
  Variant held;
  options::for_each_kind<Variant>([&]<class Kind>(const Kind& kind) {
    if (tag == options::kDeclared<Kind>.tag) held = read(kind);
  });
  return held;
}

/// A plane and a mesh have their keys in the wall's own table, and a plane is known by its normal.
template <class Shape>
constexpr bool kIsInWallTable = std::is_same_v<Shape, Plane> || std::is_same_v<Shape, Mesh>;

std::string_view shape_key_in(const SceneTable& wall) {
  Names keys = tags_of<WallShape>();
  std::ranges::replace(keys, "plane", "normal");
  return wall.one_of(keys);
}

template <class Supply>
Supply read_supply(const SceneTable& table, const BallDefaults& defaults,
                   std::vector<std::filesystem::path>& files) {
  Supply supply = read_struct(table, Supply{.grains = {.density = defaults.density.value_or(1)}});
  if (!table.has("frozen")) supply.grains.frozen = defaults.freezes(supply.grains.type);
  const insertion::GrainSupply checked(
      supply.grains, table.name_of(table.has("clump") ? "clump" : table.one_of(keys_of_form(Sizes{}))));
  if (table.has_text("clump")) files.push_back(table.path("clump"));
  return supply;
}

}  // namespace

Names keys_of_form(const Quaternion& /*member*/) { return {"rotation"}; }

void read_form(const SceneTable& table, Quaternion& member) {
  if (!table.has("rotation")) return;
  const SceneTable rotation = table.table("rotation");
  rotation.allow_only({"axis", "degrees"});
  if (rotation.vector("axis") == Vec3{}) rotation.refuse("axis", "is zero; it must have a direction");
  member = rotation_about(rotation.vector("axis"), rotation.number("degrees") / 360);
}

Names keys_of_form(const Region& /*member*/) { return tags_of<Region>(); }

void read_form(const SceneTable& table, Region& member) {
  const std::string_view key = table.one_of(keys_of_form(member));
  const SceneTable shape = table.table(key);
  member = read_kind<Region>(key, [&](const auto& kind) { return read_struct(shape, kind); });
  if (shape.has("closed")) shape.refuse("closed", "belongs to a wall, and not to a region");
  const insertion::RegionShape checked(member, table.name_of(key));
}

Names keys_of_form(const std::optional<Region>& /*member*/) { return tags_of<Region>(); }

void read_form(const SceneTable& table, std::optional<Region>& member) {
  if (std::ranges::any_of(tags_of<Region>(), [&](std::string_view key) { return table.has(key); }))
    read_form(table, member.emplace());
}

Names keys_of_form(const std::vector<Triangle>& /*member*/) { return {"mesh"}; }

void read_form(const SceneTable& table, std::vector<Triangle>& member) {
  member = read_mesh(table.path("mesh")).triangles;
}

Names keys_of_form(const WallShape& /*member*/) {
  Names keys;
  options::for_each_kind<WallShape>([&]<class Shape>(const Shape&) {
    keys = keys + (kIsInWallTable<Shape> ? keys_of<Shape>() : Names{options::kDeclared<Shape>.tag});
  });
  return keys;
}

void read_form(const SceneTable& table, WallShape& member) {
  if (table.has("name") && !gives_shape(table)) return;
  const std::string_view key = shape_key_in(table);
  const std::string_view tag = key == "normal" ? "plane" : key;
  options::for_each_kind<WallShape>([&]<class Shape>(const Shape&) {
    const std::string other = options::kDeclared<Shape>.tag;
    for (const std::string_view its_key : kIsInWallTable<Shape>&& other != tag ? keys_of<Shape>() : Names{}) {
      if (table.has(its_key)) table.refuse(its_key, "belongs to a " + other);
    }
  });
  member = read_kind<WallShape>(tag, [&]<class Shape>(Shape shape) {
    if (!kIsInWallTable<Shape>) return read_struct(table.table(key), shape);
    read_fields(table, shape);
    return shape;
  });
  if (key == "normal" && table.vector(key) == Vec3{})
    table.refuse(key, "is zero; it must point to the side that the balls are on");
}

Names keys_of_form(const Sizes& /*member*/) { return {"radius", "sieve"}; }

void read_form(const SceneTable& table, Sizes& member) {
  if (table.has("clump") && !table.has("radius") && !table.has("sieve")) return;
  if (table.one_of(keys_of_form(member)) == "sieve") {
    member = read_struct<SieveSizes>(table.table("sieve"));
  } else if (!table.has_table("radius")) {
    member = checked_number(table, "radius", check_positive);
  } else {
    const SceneTable radius = table.table("radius");
    radius.allow_only(keys_of<LogNormalSizes>());
    member = radius.has("median") || radius.has("sigma") ? Sizes(read_struct<LogNormalSizes>(radius))
                                                         : Sizes(read_struct<UniformSizes>(radius));
  }
}

void read_wholes(const SceneTable& table, std::string_view key, std::vector<std::uint32_t>& types) {
  for (const std::uint64_t type : table.wholes(key)) {
    if (type > std::numeric_limits<std::uint32_t>::max()) table.refuse(key, "must be below 2^32");
    types.push_back(static_cast<std::uint32_t>(type));
  }
  if (types.empty()) table.refuse(key, "is empty");
}

void read_wholes(const SceneTable& table, std::string_view key, std::array<std::uint32_t, 2>& types) {
  std::vector<std::uint32_t> given;
  read_wholes(table, key, given);
  if (given.size() != 2) table.refuse(key, "must be two types, such as [1, 2]");
  types = {given[0], given[1]};
}

void read_wholes(const SceneTable& table, std::string_view key, std::array<std::uint32_t, 3>& bins) {
  const std::vector<double> given = table.has_list(key) ? table.numbers(key) : std::vector<double>();
  if (given.size() != 3 ||
      !std::ranges::all_of(given, [](double count) { return as_whole(count) >= 1U && count < 0x1p32; }))
    table.refuse(key, "must be how many there are along x, y and z, such as [1, 1, 20]");
  std::ranges::transform(given, bins.begin(), [](double count) { return static_cast<std::uint32_t>(count); });
}

void read_wholes(const SceneTable& table, std::string_view key, std::vector<std::array<Id, 2>>& pairs) {
  pairs = table.pairs(key);
  if (pairs.empty()) table.refuse(key, "is empty");
}

std::vector<Sphere> read_clump(const SceneTable& table, std::string_view key) {
  std::vector<Sphere> shape;
  if (table.has_text(key)) {
    const Balls balls = read_balls(table.path(key)).balls;
    for (std::size_t row = 0; row < balls.size(); ++row)
      shape.push_back({BallView(balls).center(row), balls.radius[row]});
  } else {
    shape = table.balls(key);
  }
  if (shape.empty()) table.refuse(key, "has no balls");
  return shape;
}

std::vector<Keyframe> read_poses(const SceneTable& table, std::string_view key) {
  std::vector<Keyframe> poses;
  double degrees = 0;
  for (const SceneTable& row : table.tables(key)) {
    poses.push_back(read_struct<Keyframe>(row));
    const double before =
        std::exchange(degrees, row.has("rotation") ? row.table("rotation").number("degrees") : 0);
    if (std::abs(degrees - before) >= 180)
      row.refuse("time",
                 "comes half a turn or more after the pose before it, and a wall turns the shorter way; add "
                 "a pose between them");
  }
  return poses;
}

Law read_contact(const SceneTable& contact, const Law& earlier) {
  const Names laws = tags_of<Law>();
  if (contact.has("cohesion") && !contact.has("law") && earlier.index() == 0)
    contact.refuse("cohesion", R"(needs a law of soft grains; add law = "hertz")");
  const std::string_view law = laws[contact.has("law") ? contact.choice("law", laws) : earlier.index()];
  return read_kind<Law>(law, [&]<class Kind>(const Kind& kind) {
    return read_struct(contact, std::holds_alternative<Kind>(earlier) ? std::get<Kind>(earlier) : kind,
                       {"law"});
  });
}

Wall read_wall(const SceneTable& table, std::vector<std::filesystem::path>& files) {
  Wall wall = read_struct<Wall>(table);
  const std::string_view key = shape_key_in(table);
  const walls::MovingWall checked(wall, PeriodicCell(),
                                  table.name_of(key) + (key == "mesh" ? " " + excerpt(table.text(key)) : ""));
  if (key == "mesh") files.push_back(table.path(key));
  return wall;
}

bool gives_shape(const SceneTable& wall) {
  return std::ranges::any_of(keys_of_form(WallShape()), [&](std::string_view key) { return wall.has(key); });
}

Fill read_fill(const SceneTable& table, const BallDefaults& defaults,
               std::vector<std::filesystem::path>& files) {
  Fill fill = read_supply<Fill>(table, defaults, files);
  table.one_of({"count", "mass", "packing_fraction"});
  return fill;
}

Pour read_pour(const SceneTable& table, const BallDefaults& defaults,
               std::vector<std::filesystem::path>& files) {
  Pour pour = read_supply<Pour>(table, defaults, files);
  table.one_of({"rate", "mass_rate"});
  return pour;
}

}  // namespace carom::io
