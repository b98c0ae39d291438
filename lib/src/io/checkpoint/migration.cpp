#include "io/checkpoint/migration.hpp"

#include <algorithm>

#include "equipment/moving_wall.hpp"

namespace carom::io {
namespace {

/// Version 1 allowed options that are now refused, stated a pivot for every wall, and had no clock.
void migrate_from_1(Checkpoint& checkpoint) {
  WorldOptions& options = checkpoint.options;
  checkpoint.state.clock = {options.dt};
  for (Wall& wall : options.walls) {
    if (wall.spin == Vec3{} && wall.pivot == Vec3{}) wall.pivot = Wall{}.pivot;
  }
  const auto drop_idle_friction = [](auto& law) {
    if constexpr (requires { law.kt; }) {
      if (law.kt == 0 && law.gamma_t == 0) law.friction = law.rolling_friction = 0;
    }
  };
  std::visit(drop_idle_friction, options.law);
  if (std::holds_alternative<Reflect>(options.law) &&
      std::ranges::any_of(options.walls, equipment::pushes_balls)) {
    options.law = Impulse{};
    checkpoint.notes.emplace_back(
        "the checkpoint has a moving wall under the reflect law, which gains energy without limit; it goes "
        "on under impulse");
  }
}

}  // namespace

void migrate(Checkpoint& checkpoint, std::uint64_t version) {
  if (version <= 1) migrate_from_1(checkpoint);
}

}  // namespace carom::io
