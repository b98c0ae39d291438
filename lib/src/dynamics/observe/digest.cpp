#include "dynamics/observe/digest.hpp"

#include <atomic>
#include <bit>

#include "numeric/mix.hpp"

namespace carom::dynamics {
namespace {

std::uint64_t hash(Id id, const Sphere& sphere, const Motion& motion, std::uint32_t type,
                   std::uint64_t clump) {
  std::uint64_t bits = mix(id);
  const auto absorb = [&](double value) { bits = mix(bits ^ std::bit_cast<std::uint64_t>(value)); };
  for (const Vec3& v : {sphere.center, motion.velocity, motion.spin}) {
    for (const double component : {v.x, v.y, v.z}) absorb(component);
  }
  absorb(sphere.radius);
  absorb(motion.mass);
  if (clump != 0) bits = mix(bits ^ clump);
  return mix(bits ^ (std::uint64_t{type} << 1 | motion.frozen));
}

std::uint64_t digest_of(const BallStore& balls, Slot slot) {
  Motion motion = balls.motion[slot];
  motion.mass = balls.own_mass(slot);
  return hash(balls.id[slot], balls.sphere[slot], motion, balls.type[slot], balls.clump_of(slot));
}

}  // namespace

std::uint64_t digest_of_clump(const BallStore& balls, Slot lead) {
  std::uint64_t total = 0;
  for (const Slot slot : balls.slots_with(lead)) total += digest_of(balls, slot);
  return total;
}

std::uint64_t digest(const BallStore& balls, const parallel::Team& team) {
  std::atomic<std::uint64_t> total = 0;
  team.for_each_block(balls.size(), kBallGrain, [&](std::size_t begin, std::size_t end, std::size_t) {
    std::uint64_t part = 0;
    for (std::size_t slot = begin; slot < end; ++slot) {
      if (!balls.is_vacant(slot)) part += digest_of(balls, static_cast<Slot>(slot));
    }
    total += part;
  });
  return total;
}

std::uint64_t digest(const Balls& balls) {
  std::uint64_t total = 0;
  for (std::size_t k = 0; k < balls.size(); ++k) {
    const Motion motion{{balls.vx[k], balls.vy[k], balls.vz[k]},
                        0,
                        balls.frozen[k],
                        {balls.wx[k], balls.wy[k], balls.wz[k]},
                        balls.mass[k]};
    total += hash(balls.id[k], {{balls.x[k], balls.y[k], balls.z[k]}, balls.radius[k]}, motion, balls.type[k],
                  balls.clump.empty() ? 0 : balls.clump[k]);
  }
  return total;
}

}  // namespace carom::dynamics
