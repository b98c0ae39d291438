#include "dynamics/step/stages.hpp"

#include <algorithm>

#include "dynamics/step/clumps/clump_motion.hpp"
#include "parallel/merge_blocks.hpp"
#include "parallel/stage.hpp"

namespace carom::dynamics {
namespace {

void add_impulses(const ContactSet& contacts, const Patch& patch, double share, Virial& virial) {
  patch.for_each_contact([&](std::size_t contact) {
    if (!patch.owns(contact)) return;
    const Vec3 force =
        patch.is_wall(contact) ? patch.wall_contact(contact).load.force : patch.history(contact).vector(0);
    if (force == Vec3{}) return;
    const auto [normal, depth] = contacts.overlap_of(patch, contact);
    const auto [a, b] = patch.slots(contact);
    const double radii = contacts.balls.sphere[a].radius + (a == b ? 0 : contacts.balls.sphere[b].radius);
    virial.add((depth - radii) * normal, share * force);
  });
}

}  // namespace

Integrator::Drift kick_and_drift(const Setup& setup, const Integrator& integrator, Integrator::Kicks kicks,
                                 std::span<const Patch> patches, const Vec3* anchors, BallStore& balls) {
  balls.half_step.clear();
  balls.fresh.clear();
  // Each center and motion is read and written. A ball without contacts has no load to read.
  parallel::note_traffic([&] {
    std::size_t loaded = 0;
    for (const Patch& patch : patches)
      loaded += std::min(patch.size(), 2 * patch.live_count + patch.wall_contacts.size());
    return balls.size() * (2 * sizeof(Sphere) + 2 * sizeof(Motion) + sizeof(Vec3)) +
           (balls.load.empty() ? 0 : loaded * sizeof(Load));
  });
  // Many threads finish together only if each has many tasks.
  constexpr std::size_t kTasksForEachThread = 16;
  const std::size_t grain = std::clamp(balls.size() / (kTasksForEachThread * setup.team.size()) / 64 * 64,
                                       kBallGrain / 4, 2 * kBallGrain);
  const Integrator::Drift drift =
      parallel::merge_blocks(balls.size(), grain, setup.team, [&](std::size_t begin, std::size_t end) {
        const RowRange slots{static_cast<Slot>(begin), static_cast<Slot>(end)};
        return balls.member.empty() ? integrator.drift(kicks, slots, anchors, balls)
                                    : drift_with_clumps(integrator, kicks, slots, anchors, balls);
      });
  // So that a rebuild need not carry them.
  if (setup.force_law != nullptr) balls.forget_loads();
  return drift;
}

void kick_into_half_step(const Setup& setup, const Integrator& integrator, std::span<const Patch> patches,
                         BallStore& balls) {
  balls.half_step.reserve(balls.id.size());
  setup.team.for_each_block_without_fail(patches.size(), 1, [&](std::size_t index, std::size_t, std::size_t) {
    integrator.kick(patches[index], balls, balls.half_step.data());
  });
}

void finish_closing_kick(const Setup& setup, const Integrator& integrator, BallStore& balls) {
  kick_clumps(setup, integrator, balls);
  balls.half_step.resize(balls.id.size());
  std::copy(&balls.motion[balls.size()], balls.motion.end(), &balls.half_step[balls.size()]);
  std::swap(balls.motion, balls.half_step);
}

void add_to_totals(const Setup& setup, const Walls& walls, const ContactSet& contacts, double share,
                   LoadTotals& totals) {
  const std::span<LoadTotals::Part> parts = totals.parts(setup.team.size());
  if (setup.force_law != nullptr && walls.all().empty()) return;
  setup.team.for_each_block(
      contacts.patches.size(), 1, [&](std::size_t index, std::size_t, std::size_t worker) {
        const Patch& patch = contacts.patches[index];
        for (const WallContact& contact : patch.wall_contacts)
          parts[worker].add_reaction(contact.wall, contact.center - walls.all()[contact.wall].pivot(),
                                     contact.load, share);
        if (setup.collision_law != nullptr) add_impulses(contacts, patch, share, parts[worker].virial);
      });
}

}  // namespace carom::dynamics
