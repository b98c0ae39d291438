#pragma once

#include <filesystem>
#include <string>

#include "harness.hpp"

namespace carom::fuzz {

/// Whether all files that a scene can name are in its own folder.
inline bool stays_in_its_folder(std::string_view scene) {
  return scene.find_first_of("/\\") == std::string_view::npos;
}

/// The name of a scene with this text, beside copies of the files that it may name.
inline std::string as_scene_file(std::string_view scene) {
  [[maybe_unused]] static const bool has_files =
      (std::filesystem::copy(CAROM_SCENE_FILES, own_folder()), true);
  return as_file_named("scene.toml", scene);
}

}  // namespace carom::fuzz
