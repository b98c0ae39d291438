#include "dynamics/measures.hpp"

#include <atomic>
#include <bit>
#include <vector>

#include "dynamics/exact_sum.hpp"
#include "geometry/mix.hpp"
#include "geometry/vec3_math.hpp"

namespace carom::dynamics {
namespace {

template <class Term>
double sum_over(const BallStore& balls, const parallel::Team& team, const Term& term) {
  std::vector<ExactSum> parts(team.size());
  team.for_each_block(balls.size(), kBallGrain, [&](std::size_t begin, std::size_t end, std::size_t worker) {
    for (std::size_t slot = begin; slot < end; ++slot) parts[worker].add(term(slot));
  });
  ExactSum total;
  for (const ExactSum& part : parts) total.add(part);
  return total.value();
}

std::uint64_t hash(const BallStore& balls, std::size_t slot) {
  std::uint64_t bits = mix(balls.id[slot]);
  const auto absorb = [&](double value) { bits = mix(bits ^ std::bit_cast<std::uint64_t>(value)); };
  for (const Vec3& v : {balls.sphere[slot].center, balls.velocity[slot], balls.spin[slot]}) {
    for (const double component : {v.x, v.y, v.z}) absorb(component);
  }
  absorb(balls.sphere[slot].radius);
  absorb(balls.mass[slot]);
  return mix(bits ^ (std::uint64_t{balls.type[slot]} << 1 | (balls.frozen[slot] ? 1 : 0)));
}

}  // namespace

std::uint64_t digest(const BallStore& balls, const parallel::Team& team) {
  std::atomic<std::uint64_t> total = 0;
  team.for_each_block(balls.size(), kBallGrain, [&](std::size_t begin, std::size_t end, std::size_t) {
    std::uint64_t part = 0;
    for (std::size_t slot = begin; slot < end; ++slot) part += hash(balls, slot);
    total += part;
  });
  return total;
}

double kinetic_energy(const BallStore& balls, const parallel::Team& team) {
  return sum_over(balls, team, [&](std::size_t slot) {
    return 0.5 * balls.mass[slot] * dot(balls.velocity[slot], balls.velocity[slot]);
  });
}

// A solid sphere's moment of inertia is 2/5 m r^2.
double rotational_energy(const BallStore& balls, const parallel::Team& team) {
  return sum_over(balls, team, [&](std::size_t slot) {
    const Vec3 rim_velocity = balls.sphere[slot].radius * balls.spin[slot];
    return 0.2 * balls.mass[slot] * dot(rim_velocity, rim_velocity);
  });
}

}  // namespace carom::dynamics
