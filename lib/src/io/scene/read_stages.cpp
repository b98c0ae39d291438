#include "io/scene/read_stages.hpp"

#include <algorithm>

#include "dynamics/staging/stage_changes.hpp"
#include "io/scene/scene_fields.hpp"

namespace carom::io {
namespace {

Names tables_of_stage() {
  return {"until",         "contact", "fluid", "damping", "cell", "material",
          "material_pair", "wall",    "fill",  "bonds",   "pour", "outlet"};
}

Condition read_until(const SceneTable& stage) {
  if (!stage.has_text("until")) return read_struct<Condition>(stage.table("until"));
  stage.choice("until", {"rest"});
  return {};
}

void read_constants(const SceneTable& table, const WorldOptions& before, Stage& stage) {
  if (table.has("contact")) stage.law = read_contact(table.table("contact"), before.law);
  if (table.has("fluid")) stage.fluid = read_struct(table.table("fluid"), before.fluid);
  if (table.has("damping")) stage.damping = read_struct(table.table("damping"), before.damping);
  for (const SceneTable& row : table.tables("material")) {
    if (!row.has("type") && before.materials.size() > 1) row.one_of({"type"});
    const auto old = std::ranges::find(before.materials, read_struct<Material>(row).type, &Material::type);
    stage.materials.push_back(read_struct(row, old != before.materials.end() ? *old : Material()));
  }
  for (const SceneTable& row : table.tables("material_pair")) {
    const auto old = std::ranges::find_if(before.material_pairs,
                                          [own = read_struct<MaterialPair>(row)](const MaterialPair& pair) {
                                            return std::ranges::is_permutation(pair.types, own.types);
                                          });
    stage.material_pairs.push_back(
        read_struct(row, old != before.material_pairs.end() ? *old : MaterialPair()));
  }
}

}  // namespace

Names stage_keys() { return keys_of<Stage>() + tables_of_stage(); }

void read_stages(const SceneTable& file, const BallDefaults& defaults, Scene& scene) {
  if (!file.has("stage")) return;
  WorldOptions present = scene.options;
  for (const SceneTable& table : file.tables("stage")) {
    Stage stage = read_struct<Stage>(table, {}, tables_of_stage());
    if (!table.has("until") && !table.has("steps")) table.one_of({"duration", "steps", "until"});
    if (table.has("until")) stage.until = read_until(table);
    if (table.has("cell")) stage.cell = read_struct<CellMotion>(table.table("cell"));
    read_constants(table, present, stage);
    for (const SceneTable& wall : table.tables("wall"))
      stage.walls.push_back(gives_shape(wall) ? read_wall(wall, scene.files) : read_struct<Wall>(wall));
    for (const SceneTable& fill : table.tables("fill"))
      stage.fills.push_back(read_fill(fill, defaults, scene.files));
    for (const SceneTable& bonds : table.tables("bonds")) stage.bonds.push_back(read_struct<Bonds>(bonds));
    for (const SceneTable& pour : table.tables("pour"))
      stage.pours.push_back(read_pour(pour, defaults, scene.files));
    for (const SceneTable& outlet : table.tables("outlet"))
      stage.outlets.push_back(read_struct<Outlet>(outlet));
    const std::size_t number = present.stages.size();
    present.stages.push_back(scene.options.stages.emplace_back(std::move(stage)));
    naming_errors(scene.files.front().string() + ": " + dynamics::name_of_stage(present, number),
                  [&] { dynamics::apply_stage(number, 0, present); });
  }
}

std::vector<Fill> all_fills(const Scene& scene) {
  std::vector<Fill> fills = scene.fills;
  for (const Stage& stage : scene.options.stages)
    fills.insert(fills.end(), stage.fills.begin(), stage.fills.end());
  return fills;
}

}  // namespace carom::io
