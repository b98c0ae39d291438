#pragma once

#include "io/checkpoint/checkpoint_reader.hpp"
#include "io/scene/read_scene.hpp"
#include "io/scene/world_maker.hpp"

namespace carom::io {

struct Resumption {
  World world;
  std::optional<std::uint64_t> last_step{};
  std::vector<std::string> notes{};
  /// Whether its steps will not be those of an unbroken run.
  bool has_changed = false;
  /// As Continuation::is_renumbered.
  bool is_renumbered = false;
};

/// A world that goes on from a checkpoint under the options of a scene, as
/// Continuation says.
Resumption resume_under(StatedScene scene, const CheckpointReader& checkpoint, WorldMaker& maker);

}  // namespace carom::io
