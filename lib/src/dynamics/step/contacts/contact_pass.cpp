#include "dynamics/step/contacts/contact_pass.hpp"

#include <algorithm>
#include <ranges>

#include "dynamics/neighbors/candidate_filter.hpp"
#include "dynamics/state/step_parts.hpp"
#include "dynamics/step/contacts/patch_forces.hpp"
#include "dynamics/step/host_loads.hpp"
#include "parallel/arrays.hpp"
#include "parallel/per_worker.hpp"
#include "parallel/stage.hpp"

namespace carom::dynamics {
namespace {

/// The loads of the host's coupling and of the ambient, for each slot of a patch. `contacts` may be null.
std::span<const Load> ask(HostLoads& host, const ContactPass::Surroundings& around, const Patch& patch,
                          const PatchLoads* contacts, const BallStore& balls, ContactPass::Findings& found) {
  const Setup& setup = around.setup;
  const std::span<Load> loads =
      host.ask(around.coupling, patch, balls, around.time, setup.collision_law != nullptr);
  found.add({.trouble = host.take_trouble(), .exception = host.take_exception()});
  // Also in a part of a step, since its load opens the next part, which may be a whole one.
  const double dt = setup.options.dt;
  for (Slot slot = patch.begin; slot < patch.end && !setup.ambient.empty(); ++slot) {
    if (balls.clump_of(slot) != 0) continue;
    Load& load = loads[slot - patch.begin];
    Load others = load;
    if (contacts != nullptr)
      others = {others.force + contacts->load(slot).force, others.torque + contacts->load(slot).torque};
    if (!balls.external_force.empty()) others.force += balls.external_force[slot];
    if (!balls.external_torque.empty()) others.torque += balls.external_torque[slot];
    Motion motion = balls.contact_motion()[slot];
    motion.velocity = setup.cell.velocity_in_flow(motion.velocity, balls.sphere[slot].center);
    const Load own = setup.ambient.load_on(balls.sphere[slot].radius, motion, others, dt);
    load = {load.force + own.force, load.torque + own.torque};
  }
  return loads;
}

void outdate(std::span<const Slot> slots, const Patch& patch, BallStore& balls) {
  for (const Slot slot : slots) {
    if (patch.holds(slot) && !balls.load_terms.empty()) balls.load_terms[slot] = BallStore::kOutdated;
  }
}

/// Replaces the loads that a change has reached: those with another number of terms.
void renew_loads(const ContactPass::Surroundings& around, const Patch& patch, PatchLoads& loads,
                 HostLoads& host, BallStore& balls, ContactPass::Findings& found) {
  const auto is_outdated = [&](Slot slot, std::uint32_t more_terms) {
    return balls.is_fresh(slot) || balls.load_terms[slot] != loads.terms(slot) + more_terms;
  };
  const auto slots = std::views::iota(patch.begin, patch.end);
  if (around.has_fields()) {
    if (std::ranges::none_of(slots, [&](Slot slot) { return is_outdated(slot, BallStore::kHostTerm); }))
      return;
    loads.add(ask(host, around, patch, &loads, balls, found));
  }
  for (const Slot slot : slots) {
    if (!is_outdated(slot, 0)) continue;
    balls.load[slot] = loads.load(slot);
    balls.load_terms[slot] = loads.terms(slot);
  }
}

/// A ball's motion is read, and its load written, if it has a contact. A contact's history is read and
/// written.
std::size_t bytes_of_pass(const Setup& setup, std::span<const Patch> patches, bool closes) {
  std::size_t bytes = 0;
  for (const Patch& patch : patches) {
    bytes += patch.size() * sizeof(Sphere) + patch.candidates.size_bytes() +
             2 * patch.wall_contacts.size() * sizeof(WallContact);
    if (setup.force_law == nullptr) continue;
    const std::size_t touched = closes ? patch.size() : std::min(patch.size(), 2 * patch.live_count);
    bytes += touched * ((closes ? 2 : 1) * sizeof(Motion) + sizeof(Load)) +
             2 * patch.live_count * patch.history_width * sizeof(double);
  }
  return bytes;
}

}  // namespace

struct alignas(parallel::kCacheLine) ContactPass::Worker {
  /// For hard balls, which the law takes up later.
  void find_pairs(const Setup& setup, const BallStore& balls, Patch& patch) {
    filter_candidates(patch, balls, setup.cell, setup.reach, in_reach);
    for (std::size_t word = 0; word < in_reach.size(); ++word) patch.set_live(word, in_reach[word]);
  }

  /// In a dense patch, a vector filter first picks the few pairs that may be the deepest yet. A pair is
  /// judged in the patch of its smaller ball at least.
  void note_overlaps(const ContactSet& contacts, const Patch& patch, double& deepest_overlap) {
    const auto note = [&](std::size_t contact) {
      deepest_overlap = std::max(deepest_overlap, contacts.relative_depth(patch, contact));
    };
    if (patch.live_count < patch.size() || deepest_overlap < 1e-6) return patch.for_each_contact(note);
    double least_radius = HUGE_VAL;
    for (Slot slot = patch.begin; slot < patch.end; ++slot)
      least_radius = std::min(least_radius, contacts.balls.sphere[slot].radius);
    filter_candidates(patch, contacts.balls, contacts.cell, -0.999 * deepest_overlap * least_radius,
                      in_reach);
    for (std::size_t word = 0; word < in_reach.size(); ++word)
      for_each_bit(in_reach[word] & patch.live[word], [&](std::size_t bit) { note(word * kWord + bit); });
    for (std::size_t contact = patch.candidates.size(); contact < patch.contact_end(); ++contact)
      note(contact);
  }

  PatchForces forces;
  PatchLoads loads;
  Walls::Scratch walls;
  HostLoads host;
  parallel::Buffer<std::uint64_t> in_reach;
};

ContactPass::ContactPass() = default;
ContactPass::~ContactPass() = default;

void ContactPass::Findings::add(const Findings& other) {
  deepest_overlap = std::max(deepest_overlap, other.deepest_overlap);
  most_force = std::max(most_force, other.most_force);
  trouble.add(other.trouble);
  if (other.exception) exception = other.exception;
  breaks.insert(breaks.end(), other.breaks.begin(), other.breaks.end());
}

template <class Visit>
double ContactPass::for_each_patch(std::size_t count, const parallel::Team& team, double deepest_overlap,
                                   const Visit& visit) {
  workers_.resize(std::max(workers_.size(), team.size()));
  parallel::PerWorker<Findings> of_workers(team);
  team.for_each_block(count, 1, [&](std::size_t index, std::size_t, std::size_t worker) {
    if (!workers_[worker]) workers_[worker] = std::make_unique<Worker>();
    Findings& found = of_workers[worker];
    found.deepest_overlap = std::max(found.deepest_overlap, deepest_overlap);
    visit(index, *workers_[worker], found);
  });
  findings_.deepest_overlap = deepest_overlap;
  for (const Findings& found : of_workers.all()) findings_.add(found);
  return findings_.deepest_overlap;
}

void ContactPass::step(const Surroundings& around, double dt, const Integrator* closing,
                       std::span<Patch> patches, BallStore& balls, double& deepest_overlap) {
  const Setup& setup = around.setup;
  const Walls::Lag lag = setup.force_law != nullptr
                             ? Walls::Lag{0.5 * dt, setup.force_law->needs().mid_step_geometry}
                             : Walls::Lag{};
  const auto find_forces = [&](Patch& patch, Worker& worker, Findings& found) {
    BatchRunner& runner = worker.forces.runner();
    runner.start(setup, balls, BatchRunner::Mode::advance, dt, found.deepest_overlap);
    worker.forces.advance(setup, balls, patch, worker.loads);
    found.deepest_overlap = runner.peak_overlap();
    found.trouble.add(runner.trouble());
    found.breaks.insert(found.breaks.end(), runner.breaks().begin(), runner.breaks().end());
    if (around.has_fields()) worker.loads.add(ask(worker.host, around, patch, &worker.loads, balls, found));
    found.most_force = std::max(found.most_force, worker.loads.finish(balls));
    if (closing != nullptr) closing->kick(patch, balls, balls.half_step.data());
  };
  const auto find_collisions = [&](Patch& patch, Worker& worker, Findings& found) {
    worker.find_pairs(setup, balls, patch);
    worker.note_overlaps({balls, patches, setup.cell}, patch, found.deepest_overlap);
  };
  parallel::note_traffic([&] { return bytes_of_pass(setup, patches, closing != nullptr); });
  if (setup.force_law != nullptr) {
    balls.load.reset(balls.id.size());
    balls.load_terms.reset(balls.id.size());
    std::fill(&balls.load_terms[balls.size()], balls.load_terms.end(), 0);
    // It counts as empty until the kick is whole.
    if (closing != nullptr) balls.half_step.reserve(balls.id.size());
  }
  deepest_overlap = for_each_patch(
      patches.size(), setup.team, deepest_overlap, [&](std::size_t index, Worker& worker, Findings& found) {
        Patch& patch = patches[index];
        around.walls.find_contacts(patch, index, balls, around.anchors, lag, worker.walls);
        setup.force_law != nullptr ? find_forces(patch, worker, found)
                                   : find_collisions(patch, worker, found);
        patch.needs_contacts = patch.needs_loads = false;
        assert(is_sound(patch, balls));
      });
}

void ContactPass::couple(const Surroundings& around, const Integrator& closing,
                         std::span<const Patch> patches, BallStore& balls) {
  for_each_patch(patches.size(), around.setup.team, 0,
                 [&](std::size_t index, Worker& worker, Findings& found) {
                   const Patch& patch = patches[index];
                   const std::span<const Load> loads = ask(worker.host, around, patch, nullptr, balls, found);
                   std::ranges::copy(loads, &balls.load[patch.begin]);
                   for (const Load& load : loads)
                     found.most_force = std::max(found.most_force, sum_of_sizes(load.force));
                   closing.kick(patch, balls, balls.motion.data());
                 });
}

double ContactPass::settle(const Surroundings& around, bool with_loads, std::span<Patch> patches,
                           BallStore& balls) {
  const Setup& setup = around.setup;
  const bool keeps_loads = setup.force_law != nullptr || around.has_fields();
  if (with_loads && !keeps_loads) balls.forget_loads();
  if (with_loads && keeps_loads && balls.load_terms.empty()) {
    balls.load.reset(balls.id.size());
    parallel::assign(balls.load_terms, balls.id.size(), BallStore::kOutdated, setup.team);
  }
  return for_each_patch(
      patches.size(), setup.team, 0, [&](std::size_t index, Worker& worker, Findings& found) {
        Patch& patch = patches[index];
        if (!patch.needs_contacts && !(with_loads && patch.needs_loads)) return;
        around.walls.find_contacts(patch, index, balls, around.anchors, {}, worker.walls);
        if (setup.force_law != nullptr) {
          worker.forces.runner().start(setup, balls, BatchRunner::Mode::replay,
                                       halved(setup.options.dt, balls.halvings), found.deepest_overlap);
          worker.forces.replay(setup, balls, patch, worker.loads);
          found.deepest_overlap = worker.forces.runner().peak_overlap();
          outdate(worker.forces.newly_touched(), patch, balls);
        } else {
          worker.find_pairs(setup, balls, patch);
          worker.loads.start(patch, false);
        }
        patch.needs_contacts = false;
        assert(is_sound(patch, balls));
        if (!with_loads) return;
        // Only now, so that a look at a ball that is soon removed again leaves no trace.
        outdate(worker.forces.beside_fresh(), patch, balls);
        if (keeps_loads) renew_loads(around, patch, worker.loads, worker.host, balls, found);
        found.trouble.add(worker.forces.runner().trouble());
        patch.needs_loads = false;
      });
}

}  // namespace carom::dynamics
