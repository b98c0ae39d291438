#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "carom/export.h"
#include "carom/vec3.hpp"

namespace carom {

/// Contacts as columns, each of a ball `a` with another ball or a wall. It fits the L1 cache.
struct ContactBatch {
  static constexpr std::size_t kCapacity = 64;

  /// A number for each contact. It is a cache line longer than that, or every eighth column would lie in the
  /// same sets of the cache.
  struct alignas(64) Numbers : std::array<double, kCapacity + 8> {};
  struct Vectors {
    Numbers x, y, z;

    Vec3 operator[](std::size_t k) const { return {x[k], y[k], z[k]}; }
  };

  /// For a CustomLaw it is a multiple of eight, and the last contact is repeated to fill that. What a law
  /// gives for a repeat, or for a contact that does not live on, is ignored.
  std::size_t size;
  /// The length of the step.
  double dt;
  /// False if the step has been taken, and its forces are asked for again. The history then is what it left,
  /// and must not grow; what a law writes there is ignored.
  bool advances;

  Vectors normal;   ///< Toward a.
  Numbers overlap;  ///< Negative across a gap.
  Numbers radius_a;
  Numbers radius_b;  ///< A wall's is 0.
  Numbers reduced_radius, reduced_mass;
  /// These are of the middle of the step.
  Vectors velocity;  ///< Of a's center, from b's.
  Vectors spin_a, spin_b;
  /// With n materials, numbered by ascending type: that of a, times n, plus that of the other.
  std::array<std::uint32_t, kCapacity> material_pair;
  /// Columns of kCapacity numbers, one after another, which the law updates. They are zero for a new contact.
  double* history;

  // What the law gives.
  Vectors force;  ///< On a. The other ball gets the opposite.
  Vectors torque_a, torque_b;
  /// A bit for each contact that is within reach. Clear it to end the contact, and forget its history.
  std::uint64_t live;
};

/// Some of the numbers that a law keeps for each contact, under the name that they have in a checkpoint.
struct HistoryField {
  std::string name;
  std::size_t width = 1;
};

/// A force law of your own. It serves balls and walls alike, and is called from many threads at once. For the
/// same bits on any threads and ranks, a contact's result must depend only on its own columns.
class CAROM_API CustomLaw {
 public:
  CustomLaw() = default;
  CustomLaw(const CustomLaw&) = delete;
  CustomLaw& operator=(const CustomLaw&) = delete;
  virtual ~CustomLaw();

  /// A checkpoint records it, and is resumed only under a law of that name.
  virtual std::string name() const = 0;
  /// In their order in the history.
  virtual std::vector<HistoryField> history_fields() const { return {}; }
  /// The widest gap across which it acts on balls of at most this radius. It must not fall as that grows.
  virtual double reach(double /*radius*/) const { return 0; }
  /// The greatest force for each unit of overlap, up to this reduced radius. Steps are chosen by it.
  virtual double stiffness(double reduced_radius) const = 0;

  /// Forces and torques start at zero.
  virtual void evaluate(ContactBatch& batch) const = 0;
  /// What one contact adds to Measures::elastic_energy.
  virtual double energy(double /*overlap*/, double /*reduced_radius*/,
                        std::span<const double> /*history*/) const {
    return 0;
  }
};

}  // namespace carom
