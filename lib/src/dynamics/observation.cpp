#include "dynamics/observation.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "dynamics/exact_sum.hpp"
#include "geometry/contact_point.hpp"
#include "parallel/merge_blocks.hpp"

namespace carom::dynamics {
namespace {

LiveContact describe(Engine& engine, const Touching& touching, std::size_t index, std::size_t contact) {
  const Patch& patch = touching.patches[index];
  const ContactState state = engine.state_of(index, contact);
  const auto [normal, depth] = touching.overlap_of(patch, contact);
  if (patch.is_wall(contact)) {
    const Sphere& ball = touching.balls.sphere[patch.wall_contact(contact).slot];
    return {state.key, normal, depth, ball.center + (ball.radius - 0.5 * depth) * normal, state.force};
  }
  const Sphere& a = touching.balls.sphere[patch.pair(contact).i];
  const Sphere& b = touching.balls.sphere[patch.pair(contact).j];
  const Vec3 offset = touching.lattice.shortest(b.center - a.center).offset;
  return {state.key, normal, depth, contact_point(a, {a.center + offset, b.radius}, separation(offset, true)),
          state.force};
}

/// For each wall: its force, and then its torque.
struct WallSums {
  std::map<std::uint32_t, std::array<ExactSum, 6>> of_wall;

  void add(const WallSums& other) {
    for (const auto& [wall, sums] : other.of_wall) {
      for (std::size_t k = 0; k < sums.size(); ++k) of_wall[wall][k].add(sums[k]);
    }
  }
};

/// A wall gets the opposite of all that its contacts give to the balls.
WallSums wall_sums_of_patch(Engine& engine, const Touching& touching, std::size_t index) {
  WallSums sums;
  const Patch& patch = touching.patches[index];
  for (std::size_t contact = patch.live.size(); contact < patch.contact_count(); ++contact) {
    const WallContact& place = patch.wall_contact(contact);
    const ContactState state = engine.state_of(index, contact);
    const Vec3 lever = place.center - engine.walls.all()[place.wall].pivot();
    const Vec3 torque = cross(lever, state.force) + state.torque_a;
    std::array<ExactSum, 6>& sum = sums.of_wall[place.wall];
    for (std::size_t axis = 0; axis < 3; ++axis) {
      sum[axis].add(-state.force[axis]);
      sum[3 + axis].add(-torque[axis]);
    }
  }
  return sums;
}

}  // namespace

std::vector<LiveContact> live_contacts(Engine& engine) {
  const Touching touching = engine.touching();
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
  const Touching touching = engine.touching();
  const WallSums sums = parallel::merge_blocks(
      touching.patches.size(), 1, engine.team,
      [&](std::size_t index, std::size_t) { return wall_sums_of_patch(engine, touching, index); });
  struct Entry {
    std::uint32_t wall;
    std::array<ExactSum, 6> sums;
  };
  std::vector<Entry> own;
  own.reserve(sums.of_wall.size());
  for (const auto& [wall, sum] : sums.of_wall) own.push_back({wall, sum});
  WallSums whole;
  for (const auto& [wall, sum] : engine.partners->gathered(std::move(own))) whole.add({{{wall, sum}}});
  std::vector<WallLoad> loads(engine.walls.all().size());
  for (const auto& [wall, sum] : whole.of_wall)
    loads[wall] = {{sum[0].value(), sum[1].value(), sum[2].value()},
                   {sum[3].value(), sum[4].value(), sum[5].value()}};
  return loads;
}

}  // namespace carom::dynamics
