#include "io/checkpoint/migration.hpp"

#include <algorithm>

#include "dynamics/step/inflow.hpp"
#include "geometry/limits.hpp"
#include "walls/moving_wall.hpp"

namespace carom::io {
namespace {

/// Where all materials have the usual value of a constant, leaving it out means the same.
void unstate_usual_constants(std::vector<Material>& materials) {
  for (const auto& [constant, usual] :
       {std::pair(&Material::restitution, 1.0), std::pair(&Material::friction, 0.0),
        std::pair(&Material::rolling_friction, 0.0)}) {
    if (std::ranges::count(materials, usual, constant) < std::ssize(materials)) continue;
    for (Material& material : materials) material.*constant = kUnstated;
  }
}

/// Version 1 allowed options that are now refused, stated every option that a scene left out, and had no
/// clock.
void migrate_from_1(Checkpoint& checkpoint, SceneRecord& record) {
  WorldOptions& options = checkpoint.options;
  checkpoint.state.clock = {options.dt};
  for (Wall& wall : options.walls) {
    if (wall.spin == Vec3{} && wall.pivot == Vec3{}) wall.pivot = Wall{}.pivot;
  }
  unstate_usual_constants(options.materials);
  record = SceneRecord::of(options);
  for (Pour& pour : record.pours) {
    if (pour.grains.seed == 1) pour.grains.seed = kOwnSeed;
  }
  // An endless rate poured as fast as there was room, which now takes a count. No world holds more.
  for (Pour& pour : options.pours) {
    if (!pour.count && dynamics::is_past_batch_limit(pour, options)) pour.count = kMostRows;
  }
  const auto drop_idle_friction = [](auto& law) {
    if constexpr (requires { law.kt; }) {
      if (law.kt == 0 && law.gamma_t == 0) law.friction = law.rolling_friction = 0;
    }
  };
  std::visit(drop_idle_friction, options.law);
  if (std::holds_alternative<Reflect>(options.law) &&
      std::ranges::any_of(options.walls, walls::pushes_balls)) {
    options.law = Impulse{};
    checkpoint.notes.emplace_back(
        "the checkpoint has a moving wall under the reflect law, which gains energy without limit; it goes "
        "on under impulse");
  }
}

}  // namespace

bool has_dataset(std::uint64_t version, std::string_view name) {
  return version >= 2 || !name.starts_with("events/");
}

void migrate(Checkpoint& summary, SceneRecord& record, std::uint64_t version) {
  if (version <= 1) migrate_from_1(summary, record);
}

}  // namespace carom::io
