#include "dynamics/observe/observation.hpp"

#include <algorithm>
#include <atomic>

#include "dynamics/step/contacts/contact_forces.hpp"
#include "dynamics/step/stages.hpp"
#include "geometry/contact_point.hpp"
#include "parallel/collect.hpp"

namespace carom::dynamics {
namespace {

LiveContact describe(const ContactSet& contacts, const Patch& patch, std::size_t contact, Vec3 force) {
  const ContactKey key = patch.key(contact, contacts.balls);
  const auto [normal, depth] = contacts.overlap_of(patch, contact);
  const Sphere& a = contacts.balls.sphere[patch.slots(contact).i];
  if (patch.is_wall(contact))
    return {key, normal, depth, a.center + (a.radius - 0.5 * depth) * normal, force};
  const Sphere& b = contacts.balls.sphere[patch.slots(contact).j];
  const Vec3 offset = contacts.cell.shortest(b.center - a.center).offset;
  return {key, normal, depth, contact_point(a, {a.center + offset, b.radius}, separation(offset, true)),
          force};
}

}  // namespace

std::uint64_t contact_count(const Snapshot& world, const ContactSet& contacts) {
  std::atomic<std::uint64_t> count = 0;
  world.setup.team.for_each_block(contacts.patches.size(), 1,
                                  [&](std::size_t index, std::size_t, std::size_t) {
                                    count += contacts.patches[index].owned_pair_count();
                                  });
  return world.setup.ranks->total(count);
}

std::vector<LiveContact> live_contacts(const Snapshot& world, const ContactSet& contacts) {
  std::vector<LiveContact> described = parallel::collect<LiveContact>(
      contacts.patches.size(), 1, world.setup.team, [&](std::size_t index, std::vector<LiveContact>& found) {
        const std::vector<ContactPlace> owned = owned_contacts(contacts.patches[index]);
        const std::vector<ContactForces> forces = forces_of(owned, world.setup, contacts.balls);
        found.reserve(owned.size());
        for (std::size_t k = 0; k < owned.size(); ++k)
          found.push_back(describe(contacts, *owned[k].patch, owned[k].contact, forces[k].force));
      });
  std::ranges::sort(described, {}, &LiveContact::key);
  return described;
}

std::vector<WallLoad> wall_loads(const Snapshot& world, const ContactSet& contacts) {
  LoadTotals latest;
  latest.count_step();
  add_to_totals(world.setup, world.walls, contacts, 1, latest);
  return latest.mean_wall_loads(world.walls.all().size(), *world.setup.ranks);
}

std::vector<WallLoad> mean_wall_loads(const Snapshot& world, const ContactSet& contacts) {
  if (world.averages == nullptr) return wall_loads(world, contacts);
  return world.averages->mean_wall_loads(world.walls.all().size(), *world.setup.ranks);
}

double peak_overlap_in_steps(const Snapshot& world) {
  return world.setup.ranks->most(world.state.peak_overlap);
}

}  // namespace carom::dynamics
