#pragma once

#include <array>
#include <span>

#include "dynamics/contact_law.hpp"
#include "dynamics/granular_model.hpp"
#include "dynamics/lowest.hpp"
#include "dynamics/patch.hpp"

namespace carom::dynamics {

/// A Vec3 for each contact, stored in groups of eight by component, so that a kernel moves whole vectors.
class ContactVectors {
 public:
  static constexpr std::size_t kGroup = 8;

  void reset(std::size_t contacts) { numbers_.reset(3 * kGroup * (contacts / kGroup + 1)); }

  /// The contact's x. Its y and z are kGroup and 2 kGroup further on.
  double* at(std::size_t contact) { return &numbers_[3 * contact - 2 * (contact % kGroup)]; }
  const double* at(std::size_t contact) const { return &numbers_[3 * contact - 2 * (contact % kGroup)]; }

  Vec3 operator[](std::size_t contact) const {
    return {at(contact)[0], at(contact)[kGroup], at(contact)[2 * kGroup]};
  }

  void set(std::size_t contact, Vec3 value) {
    double* x = at(contact);
    x[0] = value.x;
    x[kGroup] = value.y;
    x[2 * kGroup] = value.z;
  }

 private:
  parallel::Buffer<double> numbers_;
};

/// The columns of ContactState for a list of contacts.
struct GranularContacts {
  ContactVectors force, torque_a, torque_b, sliding_spring, rolling_spring;
};

struct GranularStep {
  const GranularModel& model;
  const Materials& materials;
  const BallStore& balls;
  const Lattice& lattice;
  double dt;
  /// Whether the springs stretch and slip, or are left alone.
  bool stepped;
  Lowest<ContactKey>& blow_up;
};

/// Works out the forces and torques of a list of contacts from their springs, and updates those. The list is
/// readable for a vector past its end, and is there a repeat of a real contact.
void find_forces(const GranularStep& step, std::span<const Pair> pairs, GranularContacts& contacts);
void find_forces(const GranularStep& step, std::span<const WallContact> walls, GranularContacts& contacts);

/// Adds the contacts' forces and torques to the loads of the patch's balls, in the order of the list. What
/// belongs to other patches goes to the load after the last.
void add_loads(std::span<const Pair> pairs, const GranularContacts& contacts, const Patch& patch,
               Load* loads);
void add_loads(std::span<const WallContact> walls, const GranularContacts& contacts, const Patch& patch,
               Load* loads);

}  // namespace carom::dynamics
