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

void replace_constants(const MaterialPair& pair, Material& material) {
  constexpr const auto& from = options::kDeclared<MaterialPair>.fields;
  constexpr const auto& to = options::kDeclared<Material>.fields;
  const auto replace = [](double given, double& constant) {
    constant = given == kUnstated ? constant : given;
  };
  // The first field of each is its types.
  [&]<std::size_t... k>(std::index_sequence<k...>) {
    (replace(pair.*std::get<k + 1>(from).member, material.*std::get<k + 1>(to).member), ...);
  }(std::make_index_sequence<std::tuple_size_v<std::remove_cvref_t<decltype(to)>> - 1>());
}

}  // namespace

void check_inertia(std::size_t row, double radius, double mass) {
  if (std::isnormal(moment_of_inertia(mass, radius)) && std::isnormal(mass * mass)) return;
  throw Error("ball " + std::to_string(row) + ": with radius " + to_text(radius) + " and mass " +
              to_text(mass) + " it has no usable moment of inertia, which this law needs");
}

std::string name_of(const Material& material) {
  return "the material of type " + std::to_string(material.type) + ": ";
}

std::string name_of(const MaterialPair& pair) {
  return "the material pair of types " + std::to_string(pair.types[0]) + " and " +
         std::to_string(pair.types[1]) + ": ";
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
  for (const MaterialPair& pair : options.material_pairs) {
    options::check_numbers(pair, name_of(pair));
    if (empty()) throw Error(name_of(pair) + "there are no materials; give one for each type");
    const auto number = [&](std::uint32_t type) { return number_of(type, "material pair", pairs_.size()); };
    if (!pairs_.emplace(std::minmax<std::size_t>({number(pair.types[0]), number(pair.types[1])}), pair)
             .second)
      throw Error(name_of(pair) + "it is given twice");
  }
}

bool Materials::is_of_a_wall(std::size_t number) const {
  return std::ranges::find(of_walls_, number) != of_walls_.end();
}

void Materials::refuse(std::initializer_list<std::string_view> constants, std::string_view what) const {
  const auto check = [&]<class Given>(const Given& given) {
    options::for_each_field<Given>([&]<class Member>(const options::Key<Given, Member>& field) {
      if constexpr (std::same_as<Member, double>) {
        if (given.*field.member > 0 && std::ranges::count(constants, field.name) > 0)
          throw Error(name_of(given) + field.name + " needs " + std::string(what));
      }
    });
  };
  std::ranges::for_each(materials_, check);
  for (const auto& [numbers, pair] : pairs_) check(pair);
}

std::uint32_t Materials::number_of(std::uint32_t type, const char* owner, std::size_t place) const {
  if (empty()) return 0;
  const auto found = std::ranges::lower_bound(materials_, type, {}, &Material::type);
  if (found != materials_.end() && found->type == type)
    return static_cast<std::uint32_t>(found - materials_.begin());
  throw Error(owner + (" " + std::to_string(place)) + ": no material has type " + std::to_string(type) +
              "; add one");
}

Mixture Materials::mix(std::size_t a, std::size_t b) const {
  std::array both{materials_[a], materials_[b]};
  if (const auto pair = pairs_.find(std::minmax({a, b})); pair != pairs_.end()) {
    for (Material& material : both) replace_constants(pair->second, material);
  }
  const auto in_series = [&](const auto& compliance) {
    return 1 / (compliance(both[0]) + compliance(both[1]));
  };
  const auto mean = [&](double Material::* constant, double usual = kUnstated) {
    const auto [low, high] = std::minmax(both[0].*constant, both[1].*constant);
    return high == kUnstated ? usual : low == kUnstated ? high : std::sqrt(low * high);
  };
  const auto [sharper, blunter] = std::minmax(both[0].contact_angle, both[1].contact_angle);
  return {.effective_modulus = in_series(
              [](const Material& m) { return (1 - m.poissons_ratio * m.poissons_ratio) / m.youngs_modulus; }),
          .effective_shear_modulus = in_series([](const Material& m) {
            return 2 * (2 - m.poissons_ratio) * (1 + m.poissons_ratio) / m.youngs_modulus;
          }),
          .restitution = mean(&Material::restitution, 1),
          .friction = mean(&Material::friction, 0),
          .rolling_friction = mean(&Material::rolling_friction, 0),
          .twisting_friction = mean(&Material::twisting_friction, 0),
          .surface_energy = mean(&Material::surface_energy),
          .cohesion_energy_density = mean(&Material::cohesion_energy_density),
          .surface_tension = mean(&Material::surface_tension),
          .bridge_volume = mean(&Material::bridge_volume),
          .contact_angle = sharper == kUnstated ? std::max(blunter, 0.0) : 0.5 * (sharper + blunter)};
}

}  // namespace carom::laws
