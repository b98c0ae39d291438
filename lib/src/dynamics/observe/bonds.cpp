#include <atomic>

#include "dynamics/observe/observation.hpp"
#include "dynamics/step/contacts/contact_forces.hpp"
#include "parallel/collect.hpp"

namespace carom::dynamics {
namespace {

std::vector<ContactPlace> owned_bonds(const Setup& setup, const Patch& patch) {
  if (setup.beams.empty()) return {};
  std::vector<ContactPlace> places = owned_contacts(patch);
  std::erase_if(places, [&](ContactPlace place) {
    return !setup.beams.is_bonded(setup.bond_history(place.patch->history(place.contact)));
  });
  return places;
}

}  // namespace

std::uint64_t bond_count(const Snapshot& world, const ContactSet& contacts) {
  std::atomic<std::uint64_t> count = 0;
  world.setup.team.for_each_block(contacts.patches.size(), 1,
                                  [&](std::size_t index, std::size_t, std::size_t) {
                                    count += owned_bonds(world.setup, contacts.patches[index]).size();
                                  });
  return world.setup.ranks->total(count);
}

std::vector<Bond> live_bonds(const Snapshot& world, const ContactSet& contacts) {
  const Setup& setup = world.setup;
  std::vector<Bond> bonds = parallel::collect<Bond>(
      contacts.patches.size(), 1, setup.team, [&](std::size_t index, std::vector<Bond>& found) {
        const std::vector<ContactPlace> places = owned_bonds(setup, contacts.patches[index]);
        const std::vector<ContactForces> forces = forces_of(places, setup, contacts.balls);
        for (std::size_t k = 0; k < places.size(); ++k) {
          laws::SettledContact contact = settled(places[k], forces[k].force, setup, contacts);
          contact.history = setup.bond_history(places[k].patch->history(places[k].contact));
          Bond& bond = found.emplace_back(setup.beams.describe(contact, forces[k].torque_a));
          const ContactKey key = places[k].patch->key(places[k].contact, contacts.balls);
          std::tie(bond.a, bond.b) = std::pair(key.a, key.b);
        }
      });
  std::ranges::sort(bonds, {}, [](const Bond& bond) { return std::pair(bond.a, bond.b); });
  return bonds;
}

}  // namespace carom::dynamics
