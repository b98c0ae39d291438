#pragma once

#include "carom/io/scene.hpp"
#include "parallel/share.hpp"

namespace carom::io {

/// A scene as its file states it: it may have no balls, and no `dt` has been chosen.
struct StatedScene : Scene {
  bool has_ball_file = false;
  bool states_periods = false;
  std::vector<std::uint64_t> frozen_types{};
};

/// With a share of the balls. Those without ids get their rows in the file.
StatedScene read_stated_scene(const std::filesystem::path& path, const Overrides& overrides,
                              parallel::Share share);

}  // namespace carom::io
