#include "dynamics/state/ball_store.hpp"

#include <algorithm>
#include <tuple>

#include "parallel/key_sort.hpp"

namespace carom::dynamics {
namespace {

template <class Visit>
void for_each_column(bool with_forces, const Visit& visit) {
  visit(&BallStore::sphere);
  visit(&BallStore::motion);
  visit(&BallStore::type);
  if (with_forces) visit(&BallStore::external_force);
  visit(&BallStore::id);  // Last, since it gives the size.
}

Balls balls_with_every_column(std::size_t size) {
  Balls balls;
  for (std::vector<double>* column : {&balls.x, &balls.y, &balls.z, &balls.radius, &balls.vx, &balls.vy,
                                      &balls.vz, &balls.wx, &balls.wy, &balls.wz, &balls.mass}) {
    column->resize(size);
  }
  balls.id.resize(size);
  balls.type.resize(size);
  balls.frozen.resize(size);
  return balls;
}

auto components(const Vec3& v) { return std::tie(v.x, v.y, v.z); }

}  // namespace

std::vector<Slot> BallStore::slots_by_id(const parallel::Team& team) const {
  parallel::KeySort sorter;
  const std::span<const Slot> slots = sorter.order(size(), [&](std::size_t slot) { return id[slot]; }, team);
  std::vector<Slot> taken(slots.begin(), slots.end());
  std::erase_if(taken, [&](Slot slot) { return is_vacant(slot); });
  return taken;
}

void BallStore::resize(std::size_t size) {
  const std::size_t before = std::min(size, this->size());
  for_each_column(!external_force.empty(), [&](auto column) { (this->*column).resize(size); });
  ghosts = 0;
  if (!external_force.empty()) std::fill(&external_force[before], external_force.end(), Vec3{});
}

void BallStore::gather(const BallStore& source, std::span<const Slot> slots, const parallel::Team& team) {
  const bool with_forces = !source.external_force.empty();
  external_force.clear();
  ghosts = 0;
  for_each_column(with_forces, [&](auto column) { (this->*column).reset(slots.size()); });
  team.for_each_block(slots.size(), kBallGrain, [&](std::size_t begin, std::size_t end, std::size_t) {
    for_each_column(with_forces, [&](auto column) {
      for (std::size_t k = begin; k < end; ++k) (this->*column)[k] = (source.*column)[slots[k]];
    });
  });
}

Balls BallStore::copy(std::span<const Slot> slots, const parallel::Team& team) const {
  Balls balls = balls_with_every_column(slots.size());
  team.for_each_block(slots.size(), kBallGrain, [&](std::size_t begin, std::size_t end, std::size_t) {
    for (std::size_t row = begin; row < end; ++row) {
      const Slot slot = slots[row];
      std::tie(balls.x[row], balls.y[row], balls.z[row]) = components(sphere[slot].center);
      std::tie(balls.vx[row], balls.vy[row], balls.vz[row]) = components(motion[slot].velocity);
      std::tie(balls.wx[row], balls.wy[row], balls.wz[row]) = components(motion[slot].spin);
      balls.radius[row] = sphere[slot].radius;
      balls.mass[row] = motion[slot].mass;
      balls.id[row] = id[slot];
      balls.type[row] = type[slot];
      balls.frozen[row] = static_cast<std::uint8_t>(motion[slot].frozen);
    }
  });
  return balls;
}

}  // namespace carom::dynamics
