#pragma once

#include <functional>

#include "carom/io/scene.hpp"
#include "io/formats/read_shapes.hpp"
#include "parallel/share.hpp"

// Reading for one of several processes. Only arrays and checkpoints are read without a look at the other
// shares.
namespace carom::io {

struct FileShare {
  Shapes shapes;  ///< Boxes are not shared out.
  std::uint64_t first_row = 0;
};

FileShare read_share(const std::filesystem::path& path, const ReadOptions& options, parallel::Share share);

/// Balls without ids get their rows in the file. `suggest` stands in for suggest_dt().
Scene read_scene_share(const std::filesystem::path& path, parallel::Share share,
                       const std::function<double(const Scene&)>& suggest);

/// Adds a scene's fills to a world, and gives an Error the number of its fill.
void apply_fills(const Scene& scene, World& world);

}  // namespace carom::io
