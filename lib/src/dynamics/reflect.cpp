#include <algorithm>
#include <atomic>
#include <utility>

#include "dynamics/contact_law.hpp"
#include "geometry/separation.hpp"

namespace carom::dynamics {
namespace {

/// A ball in a wedge of angle a needs up to 180 degrees / a reflections to turn back, two in each sweep, so
/// this serves down to half a degree. A ball too wide for the gap between two walls would never finish.
constexpr int kMostWallSweeps = 180;

Vec3 mirrored(Vec3 velocity, Vec3 normal) { return velocity - (2 * dot(velocity, normal)) * normal; }

Vec3 normal_of(Pair pair, const BallStore& balls) {
  return separation(balls.sphere[pair.j].center - balls.sphere[pair.i].center, true).normal;
}

/// Turns a velocity until it leads into no wall that the ball touches.
Vec3 off_walls(Vec3 velocity, const Sphere& ball, const Walls& walls) {
  bool turned = true;
  for (int sweep = 0; turned && sweep < kMostWallSweeps; ++sweep) {
    turned = false;
    walls.for_each_contact(ball, [&](WallContact contact) {
      if (dot(velocity, contact.normal) >= 0) return;
      velocity = mirrored(velocity, contact.normal);
      turned = true;
    });
  }
  return velocity;
}

/// Grows `marks` to `size`, with the new ones 0.
void extend(parallel::Buffer<std::uint8_t>& marks, std::size_t size) {
  const std::size_t before = marks.size();
  if (size <= before) return;
  marks.resize(size);
  std::fill(&marks[before], marks.end(), 0);
}

class ReflectLaw final : public ContactLaw {
 public:
  void change_velocities(BallStore& balls, const Touching& touching, const parallel::Team& team) override {
    extend(struck_, balls.size());
    extend(approaching_, 2 * touching.candidates.pairs().size());
    touching.live.for_each_batch(team, [&](std::span<const Candidate> batch) {
      for (const Candidate contact : batch) judge(contact, touching.candidates, balls);
    });
    team.for_each_block(balls.size(), kBallGrain, [&](std::size_t begin, std::size_t end, std::size_t) {
      for (std::size_t slot = begin; slot < end; ++slot) {
        if (struck_[slot] != 0) mirror_at_partners(slot, touching.candidates, balls);
        if (touching.walls.near(slot)) {
          balls.velocity[slot] = off_walls(balls.velocity[slot], balls.sphere[slot], touching.walls);
        }
      }
    });
  }

 private:
  std::uint8_t& approaching(Candidate candidate, Pair pair, std::size_t slot) {
    return approaching_[2 * std::size_t{candidate} + (slot == pair.i ? 0 : 1)];
  }

  void judge(Candidate contact, const CandidateList& candidates, const BallStore& balls) {
    const Pair pair = candidates.pairs()[contact];
    if (dot(balls.velocity[pair.j] - balls.velocity[pair.i], normal_of(pair, balls)) >= 0) return;
    for (const Slot slot : {pair.i, pair.j}) {
      if (balls.frozen[slot]) continue;
      approaching(contact, pair, slot) = 1;
      std::atomic_ref(struck_[slot]).store(1, std::memory_order_relaxed);
    }
  }

  void mirror_at_partners(std::size_t slot, const CandidateList& candidates, BallStore& balls) {
    struck_[slot] = 0;
    for (const Link link : candidates.links(slot)) {
      const Pair pair = candidates.pairs()[link.candidate];
      if (std::exchange(approaching(link.candidate, pair, slot), 0) == 0) continue;
      balls.velocity[slot] = mirrored(balls.velocity[slot], normal_of(pair, balls));
    }
  }

  // Each ball clears its own marks as it uses them, so all are 0 between steps.
  parallel::Buffer<std::uint8_t> struck_;       ///< For each ball.
  parallel::Buffer<std::uint8_t> approaching_;  ///< For each end of each candidate.
};

}  // namespace

std::unique_ptr<ContactLaw> make_law(const Reflect& /*options*/) { return std::make_unique<ReflectLaw>(); }

}  // namespace carom::dynamics
