#include "io/checkpoint/migration.hpp"

#include <algorithm>

#include "dynamics/step/flow/inflow.hpp"
#include "geometry/limits.hpp"
#include "geometry/mass.hpp"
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
    if (options.dt > 0 && !pour.count && dynamics::is_past_batch_limit(pour, options)) pour.count = kMostRows;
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

bool has_dataset(std::uint64_t version, bool predates_half_steps, std::string_view name) {
  if (name == "balls/half_step" || name == "balls/external_torque") return !predates_half_steps;
  return version >= 2 || !name.starts_with("events/");
}

bool SummedLoads::are_needed(const Checkpoint& summary) {
  const Law& law = summary.options.law;
  return summary.state.steps > 0 &&
         (std::holds_alternative<Hooke>(law) || std::holds_alternative<Hertz>(law));
}

// By ascending key, each ball's contacts come in the order in which a step adds them.
SummedLoads::SummedLoads(dynamics::ContactTable contacts) {
  contacts.sort();
  const auto add = [&](Id id, Vec3 force, Vec3 torque) {
    HalfStep& sum = sums_[id];
    sum.load = {sum.load.force + force, sum.load.torque + torque};
    ++sum.terms;
  };
  State state;
  contacts.give_to(state);
  for (const ContactState& contact : state.contacts) {
    add(contact.key.a, contact.force, contact.torque_a);
    if (!contact.key.with_wall) add(contact.key.b, -contact.force, contact.torque_b);
  }
}

void SummedLoads::give_half_steps(dynamics::StatePiece& piece, const WorldOptions& options) const {
  const Balls& balls = piece.balls;
  for (std::size_t row = 0; row < balls.size(); ++row) {
    const auto found = sums_.find(balls.id[row]);
    HalfStep own = found != sums_.end() ? found->second : HalfStep{};
    own.id = balls.id[row];
    const Vec3 force = own.load.force + (piece.external_forces.empty() ? Vec3{} : piece.external_forces[row]);
    const double half = 0.5 * options.dt;
    own.velocity = Vec3{balls.vx[row], balls.vy[row], balls.vz[row]} -
                   half * (options.gravity + force / balls.mass[row]);
    own.spin = Vec3{balls.wx[row], balls.wy[row], balls.wz[row]} -
               (half / moment_of_inertia(balls.mass[row], balls.radius[row])) * own.load.torque;
    piece.half_steps.push_back(own);
  }
}

void migrate(Checkpoint& summary, SceneRecord& record, std::uint64_t version) {
  if (version <= 1) migrate_from_1(summary, record);
}

}  // namespace carom::io
