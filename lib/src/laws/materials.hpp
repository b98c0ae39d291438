#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "carom/world_options.hpp"

namespace carom::laws {

/// Two materials in contact.
struct Mixture {
  /// Hertz's E* and Mindlin's G*.
  double effective_modulus;
  double effective_shear_modulus;
  double restitution;
  double friction;
  double rolling_friction;
  double twisting_friction;
  /// These are kUnstated if neither material has them.
  double surface_energy;
  double cohesion_energy_density;
  double surface_tension;
  double bridge_volume;
  double contact_angle;
};

/// Numbers a world's materials from 0. Without any, every type has number 0.
class Materials {
 public:
  /// Throws Error for a constant out of range, a repeated type or pair, or a wall or pair whose type has no
  /// material.
  explicit Materials(const WorldOptions& options);

  bool empty() const { return materials_.empty(); }
  std::size_t size() const { return materials_.size(); }
  const Material& operator[](std::size_t number) const { return materials_[number]; }

  /// Throws Error as "ball 17: no material has type 3".
  std::uint32_t number_of(std::uint32_t type, const char* owner, std::size_t place) const;
  std::uint32_t of_wall(std::size_t wall) const { return of_walls_[wall]; }

  /// Whether a wall has it, so that perhaps no ball does.
  bool is_of_a_wall(std::size_t number) const;

  Mixture mix(std::size_t a, std::size_t b) const;

  /// Throws Error as "<material or pair>: <constant> needs <what>" if any gives one of these constants. A
  /// constant of 0 asks for nothing, and passes.
  void refuse(std::initializer_list<std::string_view> constants, std::string_view what) const;

 private:
  std::vector<Material> materials_;
  /// By the numbers of the two materials, the lower first.
  std::map<std::pair<std::size_t, std::size_t>, MaterialPair> pairs_;
  std::vector<std::uint32_t> of_walls_;
};

/// Throws Error, naming `row`, for a ball whose mass or moment of inertia is too small or large to divide by.
void check_inertia(std::size_t row, double radius, double mass);

/// "the material of type 3: ", to begin a message with.
std::string name_of(const Material& material);
std::string name_of(const MaterialPair& pair);

}  // namespace carom::laws
