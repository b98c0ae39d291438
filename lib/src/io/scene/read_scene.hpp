#pragma once

#include "carom/io/scene.hpp"
#include "parallel/share.hpp"

namespace carom::io {

/// A scene as its file states it, with a share of its balls: it may have none, and no `dt` has been chosen.
/// Balls without ids get their rows in the file.
Scene read_stated_scene(const std::filesystem::path& path, parallel::Share share = {});

}  // namespace carom::io
