#include "laws/materials.hpp"

#include <algorithm>
#include <cmath>

#include "carom/error.hpp"
#include "geometry/limits.hpp"
#include "geometry/mass.hpp"
#include "options/declared.hpp"

namespace carom::laws {
namespace {

/// Laws keep a table of all mixtures.
constexpr std::size_t kMostMaterials = 1024;

}  // namespace

void check_inertia(std::size_t row, double radius, double mass) {
  if (std::isnormal(moment_of_inertia(mass, radius)) && std::isnormal(mass * mass)) return;
  throw Error("ball " + std::to_string(row) + ": with radius " + to_text(radius) + " and mass " +
              to_text(mass) + " it has no usable moment of inertia, which this law needs");
}

std::string name_of(const Material& material) {
  return "the material of type " + std::to_string(material.type) + ": ";
}

Materials::Materials(const WorldOptions& options) : materials_(options.materials) {
  if (size() > kMostMaterials)
    throw Error("a world has at most " + std::to_string(kMostMaterials) + " materials");
  for (const Material& material : materials_) options::check_numbers(material, name_of(material));
  std::ranges::sort(materials_, {}, &Material::type);
  if (const auto twice = std::ranges::adjacent_find(materials_, {}, &Material::type);
      twice != materials_.end()) {
    throw Error("two materials have type " + std::to_string(twice->type));
  }
  for (const Wall& wall : options.walls) of_walls_.push_back(number_of(wall.type, "wall", of_walls_.size()));
}

std::uint32_t Materials::number_of(std::uint32_t type, const char* owner, std::size_t place) const {
  if (empty()) return 0;
  const auto found = std::ranges::lower_bound(materials_, type, {}, &Material::type);
  if (found != materials_.end() && found->type == type)
    return static_cast<std::uint32_t>(found - materials_.begin());
  throw Error(owner + (" " + std::to_string(place)) + ": no material has type " + std::to_string(type));
}

Mixture Materials::mix(std::size_t a, std::size_t b) const {
  const auto in_series = [&](const auto& compliance) {
    return 1 / (compliance(materials_[a]) + compliance(materials_[b]));
  };
  const auto mean = [&](double Material::* constant, double usual) {
    const auto [low, high] = std::minmax(materials_[a].*constant, materials_[b].*constant);
    return high == kUnstated ? usual : low == kUnstated ? high : std::sqrt(low * high);
  };
  return {.effective_modulus = in_series(
              [](const Material& m) { return (1 - m.poissons_ratio * m.poissons_ratio) / m.youngs_modulus; }),
          .effective_shear_modulus = in_series([](const Material& m) {
            return 2 * (2 - m.poissons_ratio) * (1 + m.poissons_ratio) / m.youngs_modulus;
          }),
          .restitution = mean(&Material::restitution, 1),
          .friction = mean(&Material::friction, 0),
          .rolling_friction = mean(&Material::rolling_friction, 0)};
}

}  // namespace carom::laws
