#pragma once

#include "carom/io/scene.hpp"
#include "io/scene_table.hpp"

// One function for each kind of table in a scene file. Each names its keys, then reads them.
namespace carom::io {

Law read_contact(const SceneTable& contact);
Material read_material(const SceneTable& table);

/// Adds the name of a mesh to `files`.
Wall read_wall(const SceneTable& table, std::vector<std::filesystem::path>& files);
Fill read_fill(const SceneTable& table);
Pour read_pour(const SceneTable& table);
Outlet read_outlet(const SceneTable& table);

/// The key `type`, or 1.
std::uint32_t read_type(const SceneTable& table);

}  // namespace carom::io
