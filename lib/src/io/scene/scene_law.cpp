// The contact law and the materials of a scene file.
#include <algorithm>
#include <array>
#include <limits>

#include "io/scene/scene_parts.hpp"

namespace carom::io {
namespace {

Law read_reflect(const SceneTable& contact) {
  contact.allow_only({"law"});
  return Reflect{};
}

Law read_impulse(const SceneTable& contact) {
  contact.allow_only({"law", "restitution", "friction"});
  Impulse law;
  contact.update(law.restitution, "restitution", &SceneTable::not_negative);
  contact.update(law.friction, "friction", &SceneTable::not_negative);
  return law;
}

template <class GranularLaw>
Law read_granular(const SceneTable& contact) {
  contact.allow_only(
      {"law", "kn", "kt", "gamma_n", "gamma_t", "friction", "rolling_friction", "corrected_friction"});
  GranularLaw law;
  contact.update(law.kn, "kn", &SceneTable::not_negative);
  contact.update(law.kt, "kt", &SceneTable::not_negative);
  contact.update(law.gamma_n, "gamma_n", &SceneTable::not_negative);
  contact.update(law.gamma_t, "gamma_t", &SceneTable::not_negative);
  contact.update(law.friction, "friction", &SceneTable::not_negative);
  contact.update(law.rolling_friction, "rolling_friction", &SceneTable::not_negative);
  law.corrected_friction = contact.flag("corrected_friction");
  return law;
}

struct LawReader {
  std::string_view name;
  Law (*read)(const SceneTable& contact);
};

/// The first is the default.
constexpr std::array kLawReaders = {LawReader{"impulse", read_impulse}, LawReader{"reflect", read_reflect},
                                    LawReader{"hooke", read_granular<Hooke>},
                                    LawReader{"hertz", read_granular<Hertz>}};

}  // namespace

std::uint32_t read_type(const SceneTable& table) {
  const std::uint64_t type = table.has("type") ? table.whole("type") : 1;
  if (type > std::numeric_limits<std::uint32_t>::max()) table.refuse("type", "must be below 2^32");
  return static_cast<std::uint32_t>(type);
}

Material read_material(const SceneTable& table) {
  table.allow_only(
      {"type", "youngs_modulus", "poissons_ratio", "restitution", "friction", "rolling_friction"});
  Material material{.type = read_type(table)};
  if (table.has("poissons_ratio")) material.poissons_ratio = table.number("poissons_ratio");
  table.update(material.youngs_modulus, "youngs_modulus", &SceneTable::not_negative);
  table.update(material.restitution, "restitution", &SceneTable::not_negative);
  table.update(material.friction, "friction", &SceneTable::not_negative);
  table.update(material.rolling_friction, "rolling_friction", &SceneTable::not_negative);
  return material;
}

Law read_contact(const SceneTable& contact) {
  SceneTable::Names names(kLawReaders.size());
  std::ranges::transform(kLawReaders, names.begin(), &LawReader::name);
  return kLawReaders[contact.has("law") ? contact.choice("law", names) : 0].read(contact);
}

}  // namespace carom::io
