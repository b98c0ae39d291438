#include "dynamics/step/contacts/contact_forces.hpp"

#include "dynamics/state/step_parts.hpp"
#include "dynamics/step/contacts/batch_runner.hpp"

namespace carom::dynamics {

std::vector<ContactPlace> owned_contacts(const Patch& patch) {
  std::vector<ContactPlace> owned;
  patch.for_each_contact([&](std::size_t contact) {
    if (patch.owns(contact)) owned.push_back({&patch, contact});
  });
  return owned;
}

std::vector<ContactForces> forces_of(std::span<const ContactPlace> contacts, const Setup& setup,
                                     const BallStore& balls) {
  std::vector<ContactForces> forces(contacts.size());
  const auto runner = std::make_unique<BatchRunner>();
  if (setup.force_law != nullptr)
    runner->start(setup, balls, BatchRunner::Mode::replay, halved(setup.options.dt, balls.halvings),
                  HUGE_VAL);
  std::vector<ContactPlace> pairs;
  std::vector<std::size_t> waiting;
  const auto replay = [&] {
    const laws::LawBatch& batch = runner->run_pairs(pairs);
    for_each_bit(batch.live, [&](std::size_t k) {
      forces[waiting[k]] = {batch.force[k], batch.torque_a[k], batch.torque_b[k]};
    });
    pairs.clear();
    waiting.clear();
  };
  for (std::size_t k = 0; k < contacts.size(); ++k) {
    const auto [patch, contact] = contacts[k];
    if (patch->is_wall(contact)) {
      forces[k] = {patch->wall_contact(contact).load.force, patch->wall_contact(contact).load.torque, {}};
    } else if (setup.collision_law != nullptr) {
      forces[k].force = patch->history(contact).vector(0);
    } else {
      waiting.push_back(k);
      pairs.push_back(contacts[k]);
      if (pairs.size() == laws::kBatchSize) replay();
    }
  }
  if (!pairs.empty()) replay();
  return forces;
}

laws::SettledContact settled(ContactPlace place, Vec3 force, const Setup& setup, const ContactSet& contacts) {
  const auto& [patch, contact] = place;
  const BallStore& balls = contacts.balls;
  const auto [a, b] = patch->slots(contact);
  const bool is_wall = patch->is_wall(contact);
  const double radius = balls.sphere[a].radius;
  return {.material_a = balls.motion[a].material,
          .material_b =
              is_wall ? setup.materials.of_wall(patch->wall_contact(contact).wall) : balls.motion[b].material,
          .radius_a = radius,
          .radius_b = is_wall ? 0 : balls.sphere[b].radius,
          .reduced_radius = is_wall ? radius : 1 / (1 / radius + 1 / balls.sphere[b].radius),
          .overlap = contacts.overlap_of(*patch, contact),
          .force = force,
          .history = patch->history(contact)};
}

}  // namespace carom::dynamics
