#include "dynamics/measures.hpp"

#include <atomic>
#include <bit>

#include "dynamics/exact_sum.hpp"
#include "geometry/mix.hpp"
#include "geometry/vec3_math.hpp"
#include "parallel/merge_blocks.hpp"

namespace carom::dynamics {
namespace {

template <class Term>
double sum_over(const BallStore& balls, const parallel::Team& team, const Term& term) {
  const auto sum_block = [&](std::size_t begin, std::size_t end) {
    ExactSum sum;
    for (std::size_t slot = begin; slot < end; ++slot) {
      if (!balls.is_vacant(slot)) sum.add(term(slot));
    }
    return sum;
  };
  return parallel::merge_blocks(balls.size(), kBallGrain, team, sum_block).value();
}

std::uint64_t hash(const BallStore& balls, std::size_t slot) {
  std::uint64_t bits = mix(balls.id[slot]);
  const auto absorb = [&](double value) { bits = mix(bits ^ std::bit_cast<std::uint64_t>(value)); };
  for (const Vec3& v : {balls.sphere[slot].center, balls.motion[slot].velocity, balls.motion[slot].spin}) {
    for (const double component : {v.x, v.y, v.z}) absorb(component);
  }
  absorb(balls.sphere[slot].radius);
  absorb(balls.motion[slot].mass);
  return mix(bits ^ (std::uint64_t{balls.type[slot]} << 1 | balls.motion[slot].frozen));
}

}  // namespace

std::uint64_t digest(const BallStore& balls, const parallel::Team& team) {
  std::atomic<std::uint64_t> total = 0;
  team.for_each_block(balls.size(), kBallGrain, [&](std::size_t begin, std::size_t end, std::size_t) {
    std::uint64_t part = 0;
    for (std::size_t slot = begin; slot < end; ++slot) part += balls.is_vacant(slot) ? 0 : hash(balls, slot);
    total += part;
  });
  return total;
}

double kinetic_energy(const BallStore& balls, const parallel::Team& team) {
  return sum_over(balls, team, [&](std::size_t slot) { return kinetic_energy(balls.motion[slot]); });
}

double rotational_energy(const BallStore& balls, const parallel::Team& team) {
  return sum_over(balls, team, [&](std::size_t slot) {
    return rotational_energy(balls.motion[slot], balls.sphere[slot].radius);
  });
}

}  // namespace carom::dynamics
