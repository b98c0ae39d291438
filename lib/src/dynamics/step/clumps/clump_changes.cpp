// What a host's changes do to a clump: each is turned into the same change of all its balls.
#include <map>

#include "carom/error.hpp"
#include "dynamics/step/clumps/clump_motion.hpp"
#include "dynamics/step/engine.hpp"
#include "dynamics/step/host_rows.hpp"

namespace carom::dynamics {
namespace {

/// A host's rows: those of loose balls, and by its lead the last that each named ball of a clump has.
struct SplitRows {
  SplitRows(std::span<const Id> given, const Vec3Rows& rows, std::span<const Slot> slots,
            const BallStore& balls) {
    for (std::size_t row = 0; row < given.size(); ++row) {
      const Slot slot = slots[row];
      balls.clump_of(slot) != 0 ? void(clumps[balls.lead_of(slot)][slot] = rows[row])
                                : add(given[row], rows[row]);
    }
  }

  void add(Id id, Vec3 value) {
    ids.push_back(id);
    values.push_back(value);
  }

  std::vector<Id> ids;
  std::vector<Vec3> values;
  std::map<Slot, std::map<Slot, Vec3>> clumps;
};

/// Exact where all are alike.
Vec3 mean_of(const std::map<Slot, Vec3>& values) {
  const Vec3 first = values.begin()->second;
  Vec3 sum;
  for (const auto& [slot, value] : values) sum += value - first;
  return first + sum / static_cast<double>(values.size());
}

}  // namespace

void Engine::remove(std::span<const Id> ids) {
  check_idle();
  const BallStore& balls = state_.balls;
  if (balls.member.empty()) return remove_balls(ids);
  const HostRows rows(ids, balls, slot_index_, setup_.team);
  std::vector<Slot> leads;
  for (const Slot slot : rows.slots()) leads.push_back(balls.lead_of(slot));
  std::ranges::sort(leads);
  leads.erase(std::ranges::unique(leads).begin(), leads.end());
  std::vector<Id> whole;
  for (const Slot lead : leads) {
    for (const Slot slot : balls.slots_with(lead)) whole.push_back(balls.id[slot]);
  }
  remove_balls(whole);
}

void Engine::set_center(std::span<const Id> ids, const Vec3Rows& centers) {
  check_idle();
  BallStore& balls = state_.balls;
  if (balls.member.empty() || ids.size() != centers.size()) return set_ball_centers(ids, centers);
  unpack_archive();
  SplitRows rows(ids, centers, HostRows(ids, balls, slot_index_, setup_.team).slots(), balls);
  std::vector<std::pair<Id, Vec3>> shifts;
  for (auto& [lead, named] : rows.clumps) {
    for (auto& [slot, center] : named) center -= balls.sphere[slot].center;
    const Vec3 shift = shifts.emplace_back(balls.id[lead], mean_of(named)).second;
    for (const auto& [slot, own] : named) {
      if (length(own - shift) > 1e-6 * balls.body[lead].reach)
        throw Error("clump " + std::to_string(balls.clump_of(lead)) +
                    " can only be shifted as a whole; to turn it, remove it and add it anew");
    }
    for (const Slot slot : balls.slots_with(lead))
      rows.add(balls.id[slot], balls.sphere[slot].center + shift);
  }
  set_ball_centers(rows.ids, rows.values);
  // That may have moved them to other slots.
  for (const auto& [id, shift] : shifts)
    balls.body[HostRows({&id, 1}, balls, slot_index_, setup_.team).slots()[0]].center += shift;
}

void Engine::set_rate(Vec3 Motion::* rate, std::span<const Id> ids, const Vec3Rows& rates) {
  check_idle();
  BallStore& balls = state_.balls;
  if (balls.member.empty() || ids.size() != rates.size()) return set_ball_rates(rate, ids, rates);
  const bool is_spin = rate == &Motion::spin;
  SplitRows rows(ids, rates, HostRows(ids, balls, slot_index_, setup_.team).slots(), balls);
  SplitRows velocities({}, {}, {}, balls);
  for (const auto& [lead, named] : rows.clumps) {
    const RigidBody& body = balls.body[lead];
    const Vec3 spin = is_spin ? mean_of(named) : balls.motion[lead].spin;
    const Vec3 velocity = is_spin ? body.velocity : mean_of(named);
    for (const Slot slot : balls.slots_with(lead)) {
      if (is_spin) rows.add(balls.id[slot], spin);
      (is_spin ? velocities : rows)
          .add(balls.id[slot], velocity + cross(spin, balls.sphere[slot].center - body.center));
    }
  }
  set_ball_rates(rate, rows.ids, rows.values);
  set_ball_rates(&Motion::velocity, velocities.ids, velocities.values);
  for (const auto& [lead, named] : rows.clumps) {
    RigidBody& body = balls.body[lead];
    if (balls.motion[lead].frozen != 0) continue;
    is_spin ? body.angular_momentum = body.inertia.momentum_of(mean_of(named), rigid::kAllAxes)
            : body.velocity = mean_of(named);
  }
  has_loads_ = false;
}

}  // namespace carom::dynamics
