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

/// Touching balls that are wrapped to opposite faces span at least the whole width, give or take rounding.
bool fits(double reach, const PeriodicCell& cell) { return 2 * reach < (1 - 1e-9) * cell.least_width(); }

/// Joins the nearest ball first, since the order of the ids says nothing about the shape.
void unwrap(const PeriodicCell& cell, Slot lead, BallStore& balls) {
  struct Link {
    double gap;
    Slot slot;
    Slot to;
  };
  std::vector<Link> waiting;
  for (const Slot slot : balls.slots_with(lead) | std::views::drop(1))
    waiting.push_back({HUGE_VAL, slot, lead});
  for (Slot joined = lead; !waiting.empty();) {
    for (Link& link : waiting) {
      const Sphere& ball = balls.sphere[link.slot];
      const auto [shortest, edges] = cell.shortest(ball.center - balls.sphere[joined].center);
      const double gap = length(shortest) - (ball.radius + balls.sphere[joined].radius);
      if (gap < link.gap) link = {gap, link.slot, joined};
    }
    const auto next = std::ranges::min_element(waiting, {}, &Link::gap);
    joined = next->slot;
    const Vec3 offset = balls.sphere[joined].center - balls.sphere[next->to].center;
    waiting.erase(next);
    const auto [shortest, edges] = cell.shortest(offset);
    if (edges == Vec3{}) continue;
    balls.sphere[joined].center += shortest - offset;
    balls.motion[joined].velocity += cell.jump_to_image(offset);
  }
}

/// A clump that does not fit the cell as it is given comes from a file that has wrapped each ball by itself.
rigid::Solid joined_solid(const Setup& setup, Slot lead, BallStore& balls) {
  std::vector<double> masses;
  for (const Slot slot : balls.slots_with(lead)) masses.push_back(balls.member[slot].mass);
  const std::span<const Sphere> spheres(&balls.sphere[lead], masses.size());
  const rigid::Solid given = rigid::union_of(spheres, masses, setup.flatness);
  double reach = 0;
  for (const Sphere& ball : spheres)
    reach = std::max(reach, length(ball.center - given.center) + ball.radius);
  if (setup.cell.is_open() || fits(reach, setup.cell)) return given;
  unwrap(setup.cell, lead, balls);
  return rigid::union_of(spheres, masses, setup.flatness);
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
  const rigid::Solid solid = joined_solid(setup, lead, balls);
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
  if (!cell.is_open() && !fits(reach, cell))
    throw Error(name + " is " + to_text(rounded(2 * reach, 4)) + " across, and the periodic cell is only " +
                to_text(rounded(cell.least_width(), 4)) + " wide");
}

}  // namespace carom::dynamics
