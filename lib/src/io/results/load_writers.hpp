#pragma once

#include <filesystem>
#include <vector>

#include "io/formats/frame_writers.hpp"

// The files from which ParaView and OVITO show a run's forces.
namespace carom::io {

/// One kind of thing through time. Its writer needs frames with loads.
struct LoadSeries {
  std::filesystem::path path;
  FrameWriter write;
};

struct LoadKinds {
  bool has_bonds, has_walls;
};

std::vector<LoadSeries> series_for_paraview(const std::filesystem::path& folder, LoadKinds kinds);
std::vector<LoadSeries> series_for_ovito(const std::filesystem::path& folder, LoadKinds kinds);

}  // namespace carom::io
