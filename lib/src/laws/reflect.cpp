#include <algorithm>
#include <string>
#include <vector>

#include "carom/error.hpp"
#include "laws/contact_law.hpp"
#include "parallel/merge_blocks.hpp"
#include "walls/moving_wall.hpp"

namespace carom::laws {
namespace {

using dynamics::BallStore;
using dynamics::Motion;
using dynamics::Patch;
using dynamics::Slot;
using dynamics::WallContact;

/// A ball in a wedge of angle a needs up to 180 degrees / a reflections to turn back, two in each sweep, so
/// this serves down to half a degree. A ball too wide for the gap between two walls would never finish.
constexpr int kMostWallSweeps = 180;

Vec3 mirrored(Vec3 velocity, Vec3 normal) { return velocity - (2 * dot(velocity, normal)) * normal; }

/// Turns a ball's velocity until it leads into none of the walls that it touches, and adds up what each gave.
void turn_off_walls(Motion& motion, std::span<WallContact> contacts, double dt) {
  for (WallContact& contact : contacts) contact.load = {};
  bool turned = true;
  for (int sweep = 0; turned && sweep < kMostWallSweeps; ++sweep) {
    turned = false;
    for (WallContact& contact : contacts) {
      const double parting = dot(motion.velocity - contact.velocity, contact.normal);
      if (parting >= 0) continue;
      const Vec3 lost = (2 * parting) * contact.normal;
      motion.velocity -= lost;
      contact.load.force -= (motion.mass / dt) * lost;
      turned = true;
    }
  }
}

/// The force on ball a that gives the same stress as the two balls' unequal mirrorings. A frozen ball pushes
/// back as a wall would.
Vec3 mean_force(const BallStore& balls, Pair pair, Vec3 normal, double dt) {
  double moment = 0;
  double levers = 0;
  for (const auto& [slot, toward_other] : {std::pair(pair.i, normal), std::pair(pair.j, -normal)}) {
    const Motion& motion = balls.motion[slot];
    if (motion.frozen != 0) continue;
    moment += balls.sphere[slot].radius * (2 * motion.mass * dot(motion.velocity, toward_other));
    levers += balls.sphere[slot].radius;
  }
  return levers > 0 ? (-moment / (levers * dt)) * normal : Vec3{};
}

class ReflectLaw final : public CollisionLaw {
 public:
  std::vector<FieldName> history_fields() const override { return {kForce}; }
  bool remembers() const override { return false; }

  Travel collide(const Collisions& step) override {
    mirrors_.resize(step.patches.size());
    step.team.for_each_block(step.patches.size(), 1, [&](std::size_t index, std::size_t, std::size_t) {
      judge(step, step.patches[index], mirrors_[index].item);
    });
    return parallel::merge_blocks(step.patches.size(), 1, step.team, [&](std::size_t index, std::size_t) {
      return turn(step, step.patches[index], mirrors_[index].item);
    });
  }

 private:
  struct Mirror {
    Slot slot;
    Vec3 normal;
  };

  /// Finds the pairs that approach, before any velocity has changed.
  static void judge(const Collisions& step, Patch& patch, std::vector<Mirror>& mirrors) {
    const parallel::Buffer<Motion>& motion = step.balls.motion;
    mirrors.clear();
    patch.for_each_live_pair([&](std::size_t contact) {
      const Pair pair = patch.candidates[contact];
      const Vec3 normal = step.contacts().separation_of(pair).normal;
      const bool approach = dot(motion[pair.j].velocity - motion[pair.i].velocity, normal) < 0;
      patch.history(contact).set_vector(0, approach ? mean_force(step.balls, pair, normal, step.dt) : Vec3{});
      for (const Slot slot : {pair.i, pair.j}) {
        if (approach && patch.holds(slot) && motion[slot].frozen == 0) mirrors.push_back({slot, normal});
      }
    });
  }

  static Travel turn(const Collisions& step, Patch& patch, const std::vector<Mirror>& mirrors) {
    parallel::Buffer<Motion>& motion = step.balls.motion;
    Travel velocities;
    for (const auto& [slot, normal] : mirrors)
      velocities.add(motion[slot].velocity = mirrored(motion[slot].velocity, normal));
    const std::span<WallContact> contacts = patch.wall_contacts;
    for (std::size_t first = 0, last = 0; first < contacts.size(); first = last) {
      const Slot slot = contacts[first].slot;
      while (last < contacts.size() && contacts[last].slot == slot) ++last;
      turn_off_walls(motion[slot], contacts.subspan(first, last - first), step.dt);
      velocities.add(motion[slot].velocity);
    }
    return velocities;
  }

  /// For each patch.
  std::vector<parallel::OwnLine<std::vector<Mirror>>> mirrors_;
};

}  // namespace

std::unique_ptr<ContactLaw> make_law(const Reflect& /*law*/, const WorldOptions& options,
                                     const Materials& materials) {
  if (!materials.empty())
    throw Error("the reflect law has no use for materials; choose impulse, hooke or hertz");
  if (const auto wall = std::ranges::find_if(options.walls, walls::pushes_balls);
      wall != options.walls.end()) {
    throw Error(
        "wall " + std::to_string(wall - options.walls.begin()) +
        " moves, and under the reflect law it would give the balls energy without limit; choose impulse");
  }
  return std::make_unique<ReflectLaw>();
}

}  // namespace carom::laws
