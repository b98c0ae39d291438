#pragma once

#include <cstdint>
#include <limits>
#include <ranges>
#include <span>
#include <vector>

#include "carom/balls.hpp"
#include "carom/host/world_view.hpp"
#include "carom/shapes.hpp"
#include "geometry/shape_math.hpp"
#include "parallel/buffer.hpp"
#include "parallel/team.hpp"
#include "rigid/inertia.hpp"

namespace carom::dynamics {

/// A ball's place in a world's memory. No result may depend on it.
using Slot = std::uint32_t;
using detail::Member;
using detail::Motion;

/// Balls in one block of a parallel loop: some microseconds of work, on data that fits the L2 cache.
inline constexpr std::size_t kBallGrain = 1024;

/// Rows of the ContactArchive.
struct RowRun {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
};

/// What a clump has beside its balls. Their Motion has its mass and its spin.
struct RigidBody {
  Vec3 center;
  rigid::Inertia inertia;
  Vec3 velocity;
  Vec3 angular_momentum;
  /// Of all but gravity, about the center. It follows from the loads on the balls.
  Load load;
  double volume;
  /// No point of it is farther from the center.
  double reach;
};

/// A world's balls, by slot. Those of a clump follow each other by ascending id, and the first is its *lead*.
struct BallStore {
  /// In `load_terms`: the load must be worked out again.
  static constexpr std::uint32_t kOutdated = std::numeric_limits<std::uint32_t>::max();
  /// What the host's load counts as there, so that it is never taken for a contact's.
  static constexpr std::uint32_t kHostTerm = 1U << 30;
  /// In `fresh`. The others last only during a host's move, the third for a ball that was fresh already.
  static constexpr std::uint8_t kFresh = 1, kMoved = 2, kMovedAgain = 3;

  parallel::Buffer<Sphere> sphere;
  parallel::Buffer<Motion> motion;
  parallel::Buffer<Id> id;
  parallel::Buffer<std::uint32_t> type;

  // The other columns are empty while all their rows would have the default.

  parallel::Buffer<Vec3> external_force, external_torque;
  /// What contacts and the host gave in the latest step, and how many terms that sum has. Without terms the
  /// load is unspecified, and stands for zero.
  parallel::Buffer<Load> load;
  parallel::Buffer<std::uint32_t> load_terms;
  /// Between steps: `motion` before the closing kick, which is what the contacts saw.
  parallel::Buffer<Motion> half_step;
  /// Not 0 for a ball that has been added or moved by the host since the latest step.
  parallel::Buffer<std::uint8_t> fresh;
  /// While there are no patches: the contacts that each ball owns.
  parallel::Buffer<RowRun> archived_pairs, archived_walls;
  parallel::Buffer<Member> member;
  /// Only a lead's is used. As a column, it follows its clump to any slot or process.
  parallel::Buffer<RigidBody> body;

  /// How many slots at the end hold copies of other processes' balls. Only searches and contacts see them.
  std::size_t ghosts = 0;
  std::size_t vacancies = 0;
  /// Changes whenever a ball changes its slot.
  std::uint64_t arrangement = 0;
  bool may_have_frozen = false;
  /// How often the latest step's last part was halved. The loads and half steps are of that part.
  std::uint64_t halvings = 0;

  /// Calls `visit(member, default_at)` for each column, with a function of the store and a slot. `id` comes
  /// last, since it gives the size.
  template <class Visit>
  static void for_each_column(const Visit& visit) {
    const auto always = [](auto value) { return [=](const BallStore&, std::size_t) { return value; }; };
    visit(&BallStore::sphere, always(Sphere{}));
    visit(&BallStore::motion, always(Motion{}));
    visit(&BallStore::type, always(0U));
    visit(&BallStore::external_force, always(Vec3{}));
    visit(&BallStore::external_torque, always(Vec3{}));
    visit(&BallStore::load, always(Load{}));
    visit(&BallStore::load_terms, always(kOutdated));
    visit(&BallStore::half_step, [](const BallStore& balls, std::size_t slot) { return balls.motion[slot]; });
    visit(&BallStore::fresh, always(std::uint8_t{0}));
    visit(&BallStore::archived_pairs, always(RowRun{}));
    visit(&BallStore::archived_walls, always(RowRun{}));
    visit(&BallStore::member, always(Member{}));
    visit(&BallStore::body, always(RigidBody{}));
    visit(&BallStore::id, always(Id{0}));
  }

  /// With the vacant slots, and without the ghosts.
  std::size_t size() const { return id.size() - ghosts; }
  std::span<const Sphere> own_spheres() const { return {sphere.data(), size()}; }
  /// With the ghosts.
  BallView view() const { return view_of(sphere); }

  std::uint64_t clump_of(std::size_t slot) const { return member.empty() ? 0 : member[slot].clump; }
  /// For a ball that is alone, its own slot.
  Slot lead_of(std::size_t slot) const {
    return static_cast<Slot>(member.empty() ? slot : slot - member[slot].place);
  }
  bool is_lead(std::size_t slot) const { return clump_of(slot) != 0 && member[slot].place == 0; }
  /// The slots of a lead's clump, or of a ball that is alone.
  auto slots_with(Slot lead) const {
    return std::views::iota(lead, lead + (clump_of(lead) != 0 ? member[lead].count : 1));
  }
  double own_mass(std::size_t slot) const {
    return clump_of(slot) != 0 ? member[slot].mass : motion[slot].mass;
  }
  /// A *grain* is a clump, or a ball that is alone. This is true of one slot for each that can move.
  bool is_free_grain(std::size_t slot) const { return motion[slot].frozen == 0 && lead_of(slot) == slot; }
  Vec3 grain_center(std::size_t slot) const {
    return clump_of(slot) != 0 ? body[lead_of(slot)].center : sphere[slot].center;
  }
  Vec3 grain_velocity(std::size_t slot) const {
    return clump_of(slot) != 0 ? body[lead_of(slot)].velocity : motion[slot].velocity;
  }
  /// Two frozen balls do, and two of one clump.
  bool ignore_each_other(Slot a, Slot b) const {
    return (may_have_frozen && motion[a].frozen != 0 && motion[b].frozen != 0) ||
           (clump_of(a) != 0 && member[a].clump == member[b].clump);
  }

  bool is_fresh(std::size_t slot) const { return !fresh.empty() && fresh[slot] != 0; }
  /// What the contacts of the latest step saw.
  const Motion* contact_motion() const { return half_step.empty() ? motion.data() : half_step.data(); }

  /// On the ball as the next kick will give it, apart from gravity.
  Vec3 own_force(std::size_t slot) const {
    return (load_terms.empty() || load_terms[slot] == 0 ? Vec3{} : load[slot].force) +
           (external_force.empty() ? Vec3{} : external_force[slot]);
  }
  void forget_loads() {
    load.clear();
    load_terms.clear();
  }

  /// Makes a ball vanish without disturbing the other slots: it touches nothing, and does not move. The
  /// caller counts it in `vacancies`.
  void vacate(Slot slot) {
    sphere[slot].radius = std::numeric_limits<double>::quiet_NaN();
    motion[slot] = {.velocity = {}, .material = 0, .frozen = 1, .spin = {}, .mass = 0};
  }
  bool is_vacant(std::size_t slot) const { return !is_present(sphere[slot]); }
  /// Ascending.
  parallel::Buffer<Slot> present_slots(const parallel::Team& team) const;
  /// Without the vacant ones.
  parallel::Buffer<Slot> slots_by_id(const parallel::Team& team) const;

  // These three change nothing if memory runs out.

  /// Adds all of `other`'s balls after the ghosts, which the caller may then count them among.
  void append(BallStore other, const parallel::Team& team);
  /// Keeps the balls in `slots`, none of them vacant or a ghost, in that order.
  void keep(std::span<const Slot> slots, parallel::Buffer<std::byte>& spare, const parallel::Team& team);
  void drop_ghosts();

  /// The balls in `slots`, in that order, with every column filled but perhaps `clump`.
  Balls copy(std::span<const Slot> slots, const parallel::Team& team) const;
};

}  // namespace carom::dynamics
