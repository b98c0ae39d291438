#include "dynamics/step/clumps/forming.hpp"

#include <algorithm>
#include <string>

#include "carom/error.hpp"
#include "dynamics/step/clumps/clump_motion.hpp"
#include "geometry/limits.hpp"
#include "parallel/key_sort.hpp"
#include "rigid/ball_union.hpp"

namespace carom::dynamics {
namespace {

std::string name_of_clump(const BallStore& balls, Slot slot) {
  return "clump " + std::to_string(balls.clump_of(slot));
}

void bring_together(BallStore& balls, const parallel::Team& team) {
  const parallel::Buffer<Slot> by_id = balls.slots_by_id(team);
  parallel::KeySort sorter;
  std::vector<Slot> slots;
  for (const std::size_t k :
       sorter.order(by_id.size(), [&](std::size_t row) { return balls.clump_of(by_id[row]); }, team))
    slots.push_back(by_id[k]);
  parallel::Buffer<std::byte> spare;
  balls.keep(slots, spare, team);
  for (Slot lead = 0, end = 0; lead < balls.size(); lead = end) {
    while (end < balls.size() && balls.clump_of(end) == balls.clump_of(lead)) ++end;
    if (balls.clump_of(lead) == 0) continue;
    if (end - lead > rigid::kMostBalls)
      throw Error(name_of_clump(balls, lead) + " has more balls than the limit of 16,384");
    for (Slot slot = lead; slot < end; ++slot)
      std::tie(balls.member[slot].place, balls.member[slot].count) = std::pair(slot - lead, end - lead);
  }
}

/// A file may have wrapped each ball into the cell by itself.
void unwrap(const PeriodicCell& cell, Slot lead, BallStore& balls) {
  for (const Slot slot : balls.slots_with(lead) | std::views::drop(1)) {
    const Vec3 offset = balls.sphere[slot].center - balls.sphere[slot - 1].center;
    const auto [shortest, edges] = cell.shortest(offset);
    if (edges == Vec3{}) continue;
    balls.sphere[slot].center += shortest - offset;
    balls.motion[slot].velocity += cell.jump_to_image(offset);
  }
}

/// The rigid motion with the momenta of the whole balls. If they move as one already, it is theirs.
std::pair<Vec3, Vec3> fitted_velocity_and_spin(Slot lead, Vec3 center, const BallStore& balls) {
  std::vector<rigid::MovingBall> parts;
  for (const Slot slot : balls.slots_with(lead))
    parts.push_back({balls.sphere[slot].center - center, balls.sphere[slot].radius, balls.member[slot].mass,
                     balls.motion[slot].velocity, balls.motion[slot].spin});
  return rigid::common_motion(parts);
}

void form(const Setup& setup, Slot lead, BallStore& balls) {
  unwrap(setup.cell, lead, balls);
  std::vector<double> masses;
  for (const Slot slot : balls.slots_with(lead)) masses.push_back(balls.member[slot].mass);
  const rigid::Solid solid = rigid::union_of({&balls.sphere[lead], masses.size()}, masses, setup.flatness);
  const auto [velocity, spin] = fitted_velocity_and_spin(lead, solid.center, balls);
  balls.body[lead] = {solid.center,
                      solid.inertia,
                      setup.flatness.in_plane(velocity),
                      solid.inertia.momentum_of(setup.flatness.about_normal(spin), rigid::kAllAxes),
                      {},
                      solid.volume,
                      0};
  const Frame frame = rigid::attitude_of(solid.inertia, {}).frame;
  for (const Slot slot : balls.slots_with(lead)) {
    balls.member[slot].offset = frame.direction_in(balls.sphere[slot].center - solid.center);
    balls.motion[slot].mass = solid.mass;
  }
  set_motions(lead, balls, balls.motion.data());
  for (const Slot slot : balls.slots_with(lead)) {
    if (!balls.half_step.empty()) balls.half_step[slot] = balls.motion[slot];
  }
}

void finish(const Setup& setup, Slot lead, BallStore& balls) {
  RigidBody& body = balls.body[lead];
  body.reach = 0;
  for (const Slot slot : balls.slots_with(lead)) {
    body.reach = std::max(body.reach, length(balls.member[slot].offset) + balls.sphere[slot].radius);
    if (balls.motion[slot].frozen != balls.motion[lead].frozen)
      throw Error(name_of_clump(balls, lead) + " has both frozen and free balls");
  }
  const auto [a, b, c] = body.inertia.moments;
  if (!std::isnormal(a * b) || !std::isnormal(c) || std::min({a, b, c}) <= 0x1p-48 * std::max({a, b, c}))
    throw Error(name_of_clump(balls, lead) +
                ": its moments of inertia are too small, large or unequal to compute with");
  if (!setup.cell.is_open()) check_clump_fits(name_of_clump(balls, lead), body.reach, setup.cell);
}

}  // namespace

void form_clumps(const Setup& setup, BallStore& balls, parallel::FunctionRef<bool(Slot)> restore) {
  if (balls.member.empty()) return;
  bring_together(balls, setup.team);
  balls.body.assign(balls.size(), {});
  setup.team.for_each_block(balls.size(), kBallGrain / 4,
                            [&](std::size_t begin, std::size_t end, std::size_t) {
                              for_each_lead(balls, begin, end, [&](Slot lead) {
                                if (!restore(lead)) form(setup, lead, balls);
                                finish(setup, lead, balls);
                              });
                            });
}

void check_clumps_are_new(const BallStore& added, const BallStore& present, Decomposition& ranks) {
  std::vector<std::uint64_t> numbers;
  for_each_lead(added, 0, added.size(), [&](Slot lead) { numbers.push_back(added.clump_of(lead)); });
  numbers = ranks.gathered(std::move(numbers));
  std::ranges::sort(numbers);
  for_each_lead(present, 0, present.size(), [&](Slot lead) {
    if (std::ranges::binary_search(numbers, present.clump_of(lead)))
      throw Error(name_of_clump(present, lead) +
                  " is there already; add all the balls of a clump at once, under a new number");
  });
}

void check_clump_fits(const std::string& name, double reach, const PeriodicCell& cell) {
  if (2 * reach > cell.least_width())
    throw Error(name + " is " + to_text(rounded(2 * reach, 4)) + " across, and the periodic cell is only " +
                to_text(rounded(cell.least_width(), 4)) + " wide");
}

}  // namespace carom::dynamics
