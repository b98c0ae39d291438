#pragma once

#include <algorithm>

#include "carom/io/scene.hpp"
#include "io/scene/scene_table.hpp"

// What the tables of a scene file need beyond their declared fields.
namespace carom::io {

/// What [balls] says of every ball, be it from the file, a fill or a pour.
struct BallDefaults {
  std::optional<double> density;
  std::vector<std::uint64_t> frozen_types;

  bool freezes(std::uint32_t type) const { return std::ranges::count(frozen_types, type) > 0; }
};

Law read_contact(const SceneTable& contact);
Wall read_wall(const SceneTable& table);
Fill read_fill(const SceneTable& table, const BallDefaults& defaults);
Pour read_pour(const SceneTable& table, const BallDefaults& defaults);

}  // namespace carom::io
