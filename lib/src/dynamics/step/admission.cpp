#include "dynamics/step/admission.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <limits>
#include <string>

#include "carom/error.hpp"
#include "dynamics/step/cell/deformation.hpp"
#include "dynamics/step/host_loads.hpp"
#include "geometry/columns.hpp"
#include "geometry/largest_radii.hpp"
#include "geometry/limits.hpp"
#include "geometry/problem_limits.hpp"
#include "parallel/arrays.hpp"
#include "parallel/key_sort.hpp"
#include "parallel/merge_blocks.hpp"
#include "parallel/stage.hpp"

namespace carom::dynamics {
namespace {

/// Left unused, so that there is always a next id.
constexpr Id kLastId = std::numeric_limits<Id>::max();

std::string ball_name(std::size_t row) { return "ball " + std::to_string(row) + ": "; }

void check_rate(std::size_t row, char letter, Vec3 rate) {
  for (std::size_t axis = 0; axis < 3 && !is_point(rate); ++axis)
    check_coordinate(ball_name(row) + letter + "xyz"[axis], rate[axis]);
}

/// Throws Error if the ball is not valid.
Motion motion_of(const NewBalls& balls, std::size_t row, const Sphere& sphere, const Setup& setup) {
  check_ball(row, sphere.center, sphere.radius);
  if (!setup.cell.is_open()) setup.cell.check_center(row, sphere.center);
  const Vec3 velocity = balls.velocity(row);
  const Vec3 spin = balls.spin(row);
  check_rate(row, 'v', velocity);
  check_rate(row, 'w', spin);
  const double mass = balls.mass(row);
  // A point's default mass is 0, and a saved state must be accepted again.
  if (!(mass > 0 && std::isfinite(mass)) && mass != ball_mass(sphere.radius))
    throw Error(ball_name(row) + "mass is " + to_text(mass) + "; it must be finite and positive");
  const bool frozen = balls.is_frozen(row);
  Motion motion{frozen ? Vec3{} : velocity, 0, frozen ? 1U : 0U, frozen ? Vec3{} : spin, mass};
  motion.material = checked_material(setup, row, balls.type(row), sphere.radius, motion);
  check_clump(setup, row, balls.clump(row));
  if (setup.flatness.is_flat())
    check_flat(setup, row, {sphere.center, sphere.radius, motion.velocity, motion.spin});
  return motion;
}

/// Calls `take(row, sphere, motion)` in parallel, and throws Error for the first ball that is not valid.
template <class Take>
void check_each(const NewBalls& balls, const Setup& setup, const Take& take) {
  const LargestRadii<> largest =
      parallel::merge_blocks(balls.size(), kBallGrain, setup.team, [&](std::size_t begin, std::size_t end) {
        LargestRadii<> found;
        for (std::size_t row = begin; row < end; ++row) {
          const Sphere sphere = balls.sphere(row);
          take(row, sphere, motion_of(balls, row, sphere, setup));
          found.add(sphere.radius);
        }
        return found;
      });
  if (balls.size() > 0) check_cell_size(largest.radii, ContactRule({.domain = setup.options.domain}));
}

/// kLastId if `id_of` gives nothing else.
template <class IdOf>
Id lowest_id(std::size_t count, const parallel::Team& team, const IdOf& id_of) {
  struct Lowest {
    Id id = kLastId;

    void add(const Lowest& other) { id = std::min(id, other.id); }
  };
  const auto of_block = [&](std::size_t begin, std::size_t end) {
    Lowest lowest;
    for (std::size_t k = begin; k < end; ++k) lowest.add({id_of(k)});
    return lowest;
  };
  return parallel::merge_blocks(count, parallel::kRowsToCopy, team, of_block).id;
}

void check_ids(std::span<const Id> ids, const BallStore& store, Id next_id, const parallel::Team& team) {
  const auto refuse = [&](Id id, const char* reason) {
    const auto last_row = static_cast<std::size_t>(ids.rend() - std::find(ids.rbegin(), ids.rend(), id)) - 1;
    throw Error(ball_name(last_row) + "id " + std::to_string(id) + reason);
  };
  std::span<const Id> ascending = ids;
  const auto first_out_of_order = [&] {
    return lowest_id(ids.size() - 1, team, [&](std::size_t k) {
      return ascending[k] < ascending[k + 1] ? kLastId : ascending[k + 1];
    });
  };
  parallel::KeySort sorter;
  Id repeated = first_out_of_order();
  if (repeated != kLastId) {
    sorter.order(ids.size(), [&](std::size_t row) { return ids[row]; }, team);
    ascending = sorter.keys();
    repeated = first_out_of_order();
  }
  if (ascending.back() == kLastId) refuse(kLastId, " is too large; it must be below 2^64 - 1");
  if (repeated != kLastId) refuse(repeated, " is repeated");
  if (ascending.front() >= next_id) return;
  const Id in_use = lowest_id(store.size(), team, [&](std::size_t slot) {
    return std::ranges::binary_search(ascending, store.id[slot]) && !store.is_vacant(slot) ? store.id[slot]
                                                                                           : kLastId;
  });
  if (in_use != kLastId) refuse(in_use, " is already in use");
}

}  // namespace

std::uint32_t checked_material(const Setup& setup, std::size_t row, std::uint32_t type, double radius,
                               const Motion& motion) {
  const std::uint32_t material = setup.materials.number_of(type, "ball", row);
  setup.law->check_ball(row, radius, motion.mass);
  if (motion.frozen != 0 && deforms(setup.options.cell))
    throw Error(ball_name(row) + "it is frozen, and so cannot follow a cell that deforms");
  return material;
}

void check_clump(const Setup& setup, std::size_t row, std::uint64_t clump) {
  if (clump != 0 && setup.force_law == nullptr)
    throw Error(ball_name(row) + "it is in a clump, which needs the hooke or hertz law");
  if (clump >> 63 != 0)
    throw Error(ball_name(row) + "its clump is " + std::to_string(clump) + "; it must be below 2^63");
}

void check_flat(const Setup& setup, std::size_t row, const Ball& ball) {
  const Flatness flatness = setup.flatness;
  const auto check = [&](const char* prefix, Vec3 given, Vec3 allowed) {
    for (std::size_t axis = 0; axis < 3 && given != allowed; ++axis) {
      if (given[axis] != allowed[axis])
        refuse_number(ball_name(row) + prefix + "xyz"[axis], given[axis], "0 in this flat scene");
    }
  };
  check("", ball.center, flatness.in_plane(ball.center));
  check("v", ball.velocity, flatness.in_plane(ball.velocity));
  check("w", ball.spin, flatness.about_normal(ball.spin));
}

void check_admissible(const NewBalls& balls, const Setup& setup) {
  check_each(balls, setup, [](std::size_t, const Sphere&, const Motion&) {});
}

BallStore admitted(const NewBalls& balls, const Setup& setup, Id next_id, const BallStore& present) {
  BallStore store;
  if (balls.size() == 0) return store;
  if (balls.size() > kMostRows - present.size()) throw Error("a world holds at most 2^32 - 1 balls");
  store.sphere.reset(balls.size());
  store.motion.reset(balls.size());
  store.type.reset(balls.size());
  store.id.reset(balls.size());
  store.fresh.reset(balls.size());
  if (!balls.clumps().empty()) store.member.reset(balls.size());
  const std::span<const Id> ids = balls.ids();
  std::atomic<bool> has_frozen = false;
  parallel::note_traffic([&] { return 2 * balls.size() * (sizeof(Sphere) + sizeof(Motion) + sizeof(Id)); });
  check_each(balls, setup, [&](std::size_t row, const Sphere& sphere, const Motion& motion) {
    store.sphere[row] = sphere;
    store.motion[row] = motion;
    store.type[row] = balls.type(row);
    store.id[row] = ids.empty() ? next_id + row : ids[row];
    if (!store.member.empty())
      store.member[row] = balls.clump(row) != 0 ? Member{balls.clump(row), 0, 0, motion.mass, {}} : Member{};
    store.fresh[row] = BallStore::kFresh;
    if (motion.frozen != 0 && !has_frozen.load(std::memory_order_relaxed)) has_frozen = true;
  });
  store.may_have_frozen = has_frozen;
  ids.empty() ? void(id_after(next_id, balls.size())) : check_ids(ids, present, next_id, setup.team);
  return store;
}

Id highest_id(std::span<const Id> ids, const parallel::Team& team) {
  return ~lowest_id(ids.size(), team, [&](std::size_t k) { return ~ids[k]; });
}

void check_external(const BallStore& balls, Slot slot, Vec3 Load::* part, Vec3 value) {
  Load load;
  load.*part = value;
  if (can_take(load, balls.sphere[slot], balls.motion[slot])) return;
  const bool is_torque = part == &Load::torque;
  const std::string name = std::string(is_torque ? "the torque" : "the force") + " on the ball with id " +
                           std::to_string(balls.id[slot]);
  check_vector(name, value);
  throw Error(name + " must be zero, since it has no " + (is_torque ? "inertia" : "mass"));
}

}  // namespace carom::dynamics
