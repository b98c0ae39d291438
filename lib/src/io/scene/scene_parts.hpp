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

/// What it leaves out is as in the `earlier` law, if that is of the same kind.
Law read_contact(const SceneTable& contact, const Law& earlier = {});
bool gives_shape(const SceneTable& wall);
/// These three add the names of the files that they read to `files`.
Wall read_wall(const SceneTable& table, std::vector<std::filesystem::path>& files);
Fill read_fill(const SceneTable& table, const BallDefaults& defaults,
               std::vector<std::filesystem::path>& files);
Pour read_pour(const SceneTable& table, const BallDefaults& defaults,
               std::vector<std::filesystem::path>& files);

}  // namespace carom::io
