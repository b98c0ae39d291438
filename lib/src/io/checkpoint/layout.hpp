#pragma once

#include <cstdint>
#include <string>

#include "carom/state.hpp"

// The names in a checkpoint, which docs/reference/checkpoints.md describes.
namespace carom::io {

inline constexpr std::uint64_t kCheckpointVersion = 2;
inline constexpr const char* kVersionKey = "carom_checkpoint_version";

/// It has the keys, and a dataset for each column of a ContactTable.
inline constexpr const char* kContactGroup = "contacts";

/// In place of a HalfStep's terms, for a ball that has none.
inline constexpr std::uint32_t kNoHalfStep = 0xFFFFFFFE;
/// A row of a HalfStep's load, velocity and spin.
struct HalfStepRow {
  Load load;
  Vec3 velocity, spin;
};

/// A Clump without its number.
struct ClumpRow {
  Pose pose;
  Vec3 velocity, spin, angular_momentum;
  double mass, volume;
  Vec3 moments;
};

/// A key is a row of a, with_wall, b and spot.
inline constexpr std::size_t kKeyWidth = 4;

/// Calls `visit(dataset, sums)` for each field of a State that has samples.
template <class Summary, class Visit>
void for_each_sampled_field(Summary& summary, const Visit& visit) {
  for (std::size_t field = 0; field < summary.fields.size(); ++field) {
    if (summary.fields[field].samples > 0)
      visit("fields/" + std::to_string(field), summary.fields[field].numbers);
  }
}

/// Calls `visit(dataset, mesh)` for each mesh of some WorldOptions and their stages.
template <class Options, class Visit>
void for_each_mesh(Options& options, const Visit& visit) {
  const auto visit_all = [&](auto& walls, const std::string& prefix) {
    for (std::size_t wall = 0; wall < walls.size(); ++wall) {
      if (auto* const mesh = std::get_if<Mesh>(&walls[wall].shape))
        visit(prefix + std::to_string(wall), *mesh);
    }
  };
  visit_all(options.walls, "meshes/");
  for (std::size_t stage = 0; stage < options.stages.size(); ++stage)
    visit_all(options.stages[stage].walls, "meshes/stage" + std::to_string(stage) + "_");
}

}  // namespace carom::io
