// What a host does to an engine between steps.
#include <algorithm>
#include <string>
#include <utility>

#include "carom/error.hpp"
#include "dynamics/step/admission.hpp"
#include "dynamics/step/engine.hpp"
#include "geometry/columns.hpp"

namespace carom::dynamics {

std::vector<Id> Engine::add(const Balls& added) {
  if (added.size() > 0) let_go_of_slots();
  return admit(added, *this, balls, next_id);
}

std::vector<Id> Engine::add_share(const Balls& own, std::uint64_t count) {
  const Id after = id_after(next_id, count);
  if (count > 0) let_go_of_slots();
  std::vector<Id> ids = add(own);
  next_id = after;
  return ids;
}

void Engine::remove(std::span<const Id> ids) {
  if (ids.empty()) return;
  BallStore staying;
  staying.gather(balls, slots_without(ids, balls), team);
  let_go_of_slots();
  ContactArchive kept = archive.without_balls(ids, team);
  events.note_removal(steps, ids);
  // Nothing can fail from here on.
  archive = std::move(kept);
  balls = std::move(staying);
}

void Engine::let_go_of_slots() {
  if (contacts_known_) archive_contacts();
  contacts_known_ = false;
  slots_by_id_.clear();
  keep_only_own_balls();
  verlet_list_.invalidate();
}

void Engine::set_force(std::span<const Id> ids, std::span<const Vec3> forces) {
  if (ids.size() != forces.size())
    throw Error("there are " + std::to_string(forces.size()) + " forces for " + std::to_string(ids.size()) +
                " ids");
  if (slots_by_id_.empty()) slots_by_id_ = balls.slots_by_id(team);
  std::vector<Slot> slots(ids.size());
  team.for_each_block(ids.size(), kBallGrain, [&](std::size_t begin, std::size_t end, std::size_t) {
    for (std::size_t k = begin; k < end; ++k) {
      const auto id_in = [&](Slot slot) { return balls.id[slot]; };
      // A host that sets every force, by ascending id, needs no search.
      const bool in_step = k < slots_by_id_.size() && id_in(slots_by_id_[k]) == ids[k];
      const auto found =
          in_step ? slots_by_id_.begin() + k : std::ranges::lower_bound(slots_by_id_, ids[k], {}, id_in);
      if (found == slots_by_id_.end() || id_in(*found) != ids[k])
        throw Error("no ball has id " + std::to_string(ids[k]));
      check_external_force(balls, slots[k] = *found, forces[k]);
    }
  });
  if (balls.external_force.empty()) balls.external_force.assign(balls.size(), {});
  for (std::size_t k = 0; k < ids.size(); ++k) balls.external_force[slots[k]] = forces[k];
}

}  // namespace carom::dynamics
