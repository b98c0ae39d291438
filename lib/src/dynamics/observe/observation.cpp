#include "dynamics/observe/observation.hpp"

#include <algorithm>

#include "geometry/contact_point.hpp"

namespace carom::dynamics {
namespace {

LiveContact describe(Engine& engine, const ContactSet& touching, std::size_t index, std::size_t contact) {
  const Patch& patch = touching.patches[index];
  const ContactState state = engine.state_of(index, contact);
  const auto [normal, depth] = touching.overlap_of(patch, contact);
  if (patch.is_wall(contact)) {
    const Sphere& ball = touching.balls.sphere[patch.wall_contact(contact).slot];
    return {state.key, normal, depth, ball.center + (ball.radius - 0.5 * depth) * normal, state.force};
  }
  const Sphere& a = touching.balls.sphere[patch.pair(contact).i];
  const Sphere& b = touching.balls.sphere[patch.pair(contact).j];
  const Vec3 offset = touching.cell.shortest(b.center - a.center).offset;
  return {state.key, normal, depth, contact_point(a, {a.center + offset, b.radius}, separation(offset, true)),
          state.force};
}

}  // namespace

std::vector<LiveContact> live_contacts(Engine& engine) {
  const ContactSet touching = engine.touching();
  std::vector<LiveContact> contacts;
  touching.list_owned(
      engine.team, [&](std::size_t count) { contacts.resize(count); },
      [&](std::size_t k, std::size_t index, std::size_t contact) {
        contacts[k] = describe(engine, touching, index, contact);
      });
  std::ranges::sort(contacts, {}, &LiveContact::key);
  return contacts;
}

std::vector<WallLoad> wall_loads(Engine& engine) {
  LoadTotals latest;
  latest.add_step(engine);
  return latest.mean_wall_loads(engine.walls.all().size(), *engine.ranks);
}

std::vector<WallLoad> mean_wall_loads(Engine& engine) {
  if (!engine.averages || engine.averages->steps() == 0) return wall_loads(engine);
  return engine.averages->mean_wall_loads(engine.walls.all().size(), *engine.ranks);
}

double deepest_overlap_in_steps(const Engine& engine) {
  return std::ranges::max(engine.ranks->gathered(std::vector{engine.deepest_overlap.value()}));
}

}  // namespace carom::dynamics
