#pragma once

#include <array>
#include <optional>

#include "dynamics/observe/selection.hpp"
#include "dynamics/step/snapshot.hpp"

// What probes measure beyond Measures. Each is of all processes, and is none where it has no meaning. Frozen
// balls do not count.
namespace carom::dynamics {

struct SelectedBalls {
  const Setup& setup;
  const ContactSet& contacts;
  const Selection& selection;
};

struct Bulk {
  double mass = 0;
  std::optional<Vec3> center_of_mass;
  /// That of a ball with the mean volume of a grain, or 0.
  double diameter = 0;
};
Bulk bulk_of(const SelectedBalls& selected);

/// Each end of a contact counts where its ball does.
std::optional<std::array<Vec3, 3>> fabric_of(const SelectedBalls& selected);

/// In mixing.cpp.
std::optional<double> mixing_index(const SelectedBalls& selected, std::optional<double> bin_size);
/// In heap.cpp.
std::optional<double> heap_angle(const SelectedBalls& selected, std::optional<double> bin_size);

}  // namespace carom::dynamics
