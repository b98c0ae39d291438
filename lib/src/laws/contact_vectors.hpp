#pragma once

#include <cstddef>

#include "carom/vec3.hpp"
#include "parallel/buffer.hpp"

namespace carom::laws {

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

}  // namespace carom::laws
