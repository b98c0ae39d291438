#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "carom/flow.hpp"
#include "carom/law.hpp"
#include "carom/material.hpp"
#include "carom/options/bonds.hpp"
#include "carom/options/cell_motion.hpp"
#include "carom/options/fluid.hpp"
#include "carom/options/probe.hpp"
#include "carom/wall.hpp"

namespace carom {

/// It is looked at after every hundredth step of a stage. It measures one number, of all balls. Give one of
/// the two bounds. Under Impulse and Reflect, collisions count in a pressure or a wall's force by their mean
/// over those steps.
struct Condition {
  Observable measure = Observable::rest;
  std::optional<double> below{};
  std::optional<double> above{};
  /// The name of the wall that is measured.
  std::string wall{};
};

/// One part of a run: what changes as it begins, and when it ends. Changes last into the later stages, and
/// their times count from the beginning of this one.
struct Stage {
  std::string name{};
  /// It needs at least one of these three, and ends with the first that is reached.
  std::optional<double> duration{};
  std::optional<std::uint64_t> steps{};
  std::optional<Condition> until{};

  std::optional<double> dt{};
  std::optional<Vec3> gravity{};
  std::optional<Law> law{};
  std::optional<Fluid> fluid{};
  std::optional<Damping> damping{};
  std::optional<CellMotion> cell{};
  /// Each replaces the one with the same types, or is added.
  std::vector<Material> materials{};
  std::vector<MaterialPair> material_pairs{};
  /// One with a shape is added. One without gives the wall of that name a whole new motion, from where it is.
  std::vector<Wall> walls{};
  /// By name.
  std::vector<std::string> remove_walls{};
  /// These four are added. The pours stop when the next stage begins.
  std::vector<Fill> fills{};
  std::vector<Bonds> bonds{};
  std::vector<Pour> pours{};
  std::vector<Outlet> outlets{};
  /// The numbers of other pours that stop as it begins.
  std::vector<std::uint32_t> stop_pours{};
};

}  // namespace carom
