#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "carom/balls.hpp"
#include "carom/export.h"
#include "carom/flow.hpp"
#include "carom/world.hpp"
#include "carom/world_options.hpp"

namespace carom::io {

/// A run, as a scene file states it.
struct Scene {
  WorldOptions options{};
  /// With the scene's density and frozen types applied.
  Balls balls{};
  /// They follow `balls`, in this order.
  std::vector<Fill> fills{};
  /// The step to stop at. A scene with stages has none, and ends with the last of them.
  std::optional<std::uint64_t> last_step{};
  /// Whether the file gave no `dt`, so that `options.dt` is from suggest_dt(), and shortened to divide
  /// `duration`.
  bool dt_is_suggested = false;
  /// The scene's own file, and then those that it names.
  std::vector<std::filesystem::path> files{};
  /// Those of the file of balls.
  std::vector<std::string> notes{};
  /// The time to stop at, if the file gave that in place of a step.
  std::optional<double> duration{};
  /// What suggest_dt() gave, if the file has no `dt`. Otherwise 0.
  double suggested_dt = 0;
};

/// Each is a key and the value that it gets in place of the file's, such as "contact.friction=0.1".
using Overrides = std::vector<std::string>;

/// Reads a TOML scene and the files that it names. Throws Error, naming the file, line and key, for a value
/// that is missing or out of range, and for an unknown key.
CAROM_API Scene read_scene(const std::filesystem::path& path, const Overrides& overrides = {});

/// The scene's world at step 0, with its balls and fills. Throws Error as a World does.
CAROM_API World make_world(const Scene& scene);

}  // namespace carom::io
