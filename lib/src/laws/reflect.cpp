#include <algorithm>
#include <string>
#include <vector>

#include "carom/error.hpp"
#include "laws/contact_law.hpp"
#include "walls/moving_wall.hpp"

namespace carom::laws {
namespace {

/// A ball in a wedge of angle a needs up to 180 degrees / a reflections to turn back, two in each sweep, so
/// this serves down to half a degree. A ball too wide for the gap between two walls would never finish.
constexpr int kMostWallSweeps = 180;

Vec3 mirrored(Vec3 velocity, Vec3 normal) { return velocity - (2 * dot(velocity, normal)) * normal; }

/// Turns a ball's velocity until it leads into none of the walls that it touches, and adds up what each gave.
void turn_off_walls(Motion& motion, std::span<const WallContact> contacts, double dt, Vec3* forces) {
  bool turned = true;
  for (int sweep = 0; turned && sweep < kMostWallSweeps; ++sweep) {
    turned = false;
    for (std::size_t k = 0; k < contacts.size(); ++k) {
      const double parting = dot(motion.velocity - contacts[k].velocity, contacts[k].normal);
      if (parting >= 0) continue;
      const Vec3 lost = (2 * parting) * contacts[k].normal;
      motion.velocity -= lost;
      forces[k] -= (motion.mass / dt) * lost;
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

class ReflectLaw final : public ContactLaw {
 public:
  explicit ReflectLaw(double dt) : dt_(dt) {}

  void prepare(const ContactSet& touching) override {
    mirrors_.resize(touching.patches.size());
    forces_.resize(touching.patches.size());
  }

  /// Judges approach, before any velocity has changed.
  void meet(const ContactSet& touching, std::size_t index, Occasion occasion) override {
    const Patch& patch = touching.patches[index];
    const parallel::Buffer<Motion>& motion = touching.balls.motion;
    forces_[index].assign(patch.contact_count(), {});
    if (!occasion.stepped) return;
    for (std::size_t contact = 0; contact < patch.contact_count(); ++contact)
      occasion.deepest_overlap.offer(touching.relative_depth(patch, contact));
    mirrors_[index].clear();
    for (std::size_t contact = 0; contact < patch.live.size(); ++contact) {
      const Pair pair = patch.pair(contact);
      const Vec3 normal = touching.separation_of(pair).normal;
      if (dot(motion[pair.j].velocity - motion[pair.i].velocity, normal) >= 0) continue;
      forces_[index][contact] = mean_force(touching.balls, pair, normal, dt_);
      for (const Slot slot : {pair.i, pair.j}) {
        if (patch.holds(slot) && motion[slot].frozen == 0) mirrors_[index].push_back({slot, normal});
      }
    }
  }

  void set_state(const ContactSet& /*touching*/, std::size_t index, std::size_t contact,
                 const ContactState& state) override {
    forces_[index][contact] = state.force;
  }

  void change_velocities(const ContactSet& touching, Decomposition& /*ranks*/,
                         const parallel::Team& team) override {
    parallel::Buffer<Motion>& motion = touching.balls.motion;
    team.for_each_block(touching.patches.size(), 1, [&](std::size_t index, std::size_t, std::size_t) {
      for (const auto& [slot, normal] : mirrors_[index])
        motion[slot].velocity = mirrored(motion[slot].velocity, normal);
      const std::span<const WallContact> contacts = touching.patches[index].wall_contacts;
      for (std::size_t first = 0, last = 0; first < contacts.size(); first = last) {
        const Slot slot = contacts[first].slot;
        while (last < contacts.size() && contacts[last].slot == slot) ++last;
        turn_off_walls(motion[slot], contacts.subspan(first, last - first), dt_,
                       &forces_[index][touching.patches[index].live.size() + first]);
      }
    });
  }

  ContactState state_of(const ContactSet& /*touching*/, std::size_t index,
                        std::size_t contact) const override {
    return {.force = forces_[index][contact]};
  }

 private:
  struct Mirror {
    Slot slot;
    Vec3 normal;
  };

  double dt_;
  /// For each patch.
  std::vector<std::vector<Mirror>> mirrors_;
  std::vector<std::vector<Vec3>> forces_;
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
  return std::make_unique<ReflectLaw>(options.dt);
}

}  // namespace carom::laws
