#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "carom/flow.hpp"
#include "carom/host/custom_law.hpp"
#include "carom/law.hpp"
#include "carom/material.hpp"
#include "carom/options/bonds.hpp"
#include "carom/options/field.hpp"
#include "carom/options/fluid.hpp"
#include "carom/options/probe.hpp"
#include "carom/options/stage.hpp"
#include "carom/search_options.hpp"
#include "carom/vec3.hpp"
#include "carom/wall.hpp"

namespace carom {

/// The last three options change the speed and never the result.
struct WorldOptions {
  /// The length of a step. Positive.
  double dt = 1e-3;
  Vec3 gravity{};
  Law law{};
  /// Instead of the law's own constants: one material for each type of ball and wall.
  std::vector<Material> materials{};
  std::vector<MaterialPair> material_pairs{};
  /// For Hooke and Hertz.
  std::vector<Bonds> bonds{};
  /// In place of `law`, which then stays at its default.
  std::shared_ptr<const CustomLaw> custom_law{};
  Fluid fluid{};
  Damping damping{};
  std::vector<Wall> walls{};
  std::vector<Pour> pours{};
  std::vector<Outlet> outlets{};
  /// They follow each other as the world steps, and change these options.
  std::vector<Stage> stages{};
  /// Centers are never wrapped into a periodic cell. A plane must lie along its periodic edges.
  Domain domain{};
  CellMotion cell{};
  /// Balls then spin only about the plane's normal, and measures are for each unit of area.
  Flat flat = Flat::none;
  /// Measurements, which never change the motion.
  std::vector<Probe> probes{};
  std::vector<Field> fields{};
  /// Whether to keep the beginnings and ends of contacts for World::take_events(), and the breaks of bonds.
  bool record_events = false;
  /// The gap across which balls are remembered as candidates for contact. By default it follows their sizes,
  /// crowding and speed.
  std::optional<double> skin{};
  Method method = Method::hash;
  /// The most threads to use; 0 takes those of the caller's TBB arena.
  int threads = 0;
};

}  // namespace carom
