#pragma once

#include <algorithm>

#include "carom/io/scene.hpp"
#include "io/scene/scene_table.hpp"

// One function for each kind of table in a scene file. Each names its keys, then reads them.
namespace carom::io {

/// What [balls] says of every ball, be it from the file, a fill or a pour.
struct BallDefaults {
  std::optional<double> density;
  std::vector<std::uint64_t> frozen_types;

  bool freezes(std::uint32_t type) const { return std::ranges::count(frozen_types, type) > 0; }
};

/// The table's key "rotation", or none.
Quaternion read_rotation(const SceneTable& table);

Law read_contact(const SceneTable& contact);
Material read_material(const SceneTable& table);

/// Adds the name of a mesh to `files`.
Wall read_wall(const SceneTable& table, std::vector<std::filesystem::path>& files);
Fill read_fill(const SceneTable& table, const BallDefaults& defaults);
Pour read_pour(const SceneTable& table, const BallDefaults& defaults);
Outlet read_outlet(const SceneTable& table);

/// The key `type`, or 1.
std::uint32_t read_type(const SceneTable& table);

}  // namespace carom::io
