// The names here are part of the format of a checkpoint, and never change.
#include "io/settings.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "carom/error.hpp"
#include "search/method_names.hpp"

namespace carom {

using nlohmann::json;

/// A variant is an object whose one key names the alternative.
template <class Variant>
constexpr std::array<const char*, std::variant_size_v<Variant>> kAlternatives;
template <>
constexpr std::array<const char*, 4> kAlternatives<Law>{"reflect", "impulse", "hooke", "hertz"};
template <>
constexpr std::array<const char*, 5> kAlternatives<WallShape>{"plane", "box", "cylinder", "cone", "mesh"};
template <>
constexpr std::array<const char*, 4> kAlternatives<Region>{"box", "sphere", "cylinder", "cone"};
template <>
constexpr std::array<const char*, 4> kAlternatives<Sizes>{"radius", "uniform", "log_normal", "sieve"};

}  // namespace carom

namespace nlohmann {

template <class... Kinds>
struct adl_serializer<std::variant<Kinds...>> {
  using Variant = std::variant<Kinds...>;

  static void to_json(json& text, const Variant& value) {
    std::visit([&](const auto& held) { text[carom::kAlternatives<Variant>[value.index()]] = held; }, value);
  }

  static void from_json(const json& text, Variant& value) {
    const auto* name = carom::kAlternatives<Variant>.begin();
    const bool is_known =
        ((text.contains(*name) ? (value = text.at(*name).template get<Kinds>(), true) : (++name, false)) ||
         ...);
    if (!is_known) throw carom::Error("a law, shape or distribution is of no known kind");
  }
};

template <class T>
struct adl_serializer<std::optional<T>> {
  static void to_json(json& text, const std::optional<T>& value) { text = value ? json(*value) : json(); }
  static void from_json(const json& text, std::optional<T>& value) {
    value = text.is_null() ? std::nullopt : std::optional(text.get<T>());
  }
};

}  // namespace nlohmann

namespace carom {

inline void to_json(json& text, const Vec3& v) { text = {v.x, v.y, v.z}; }
inline void from_json(const json& text, Vec3& v) { v = {text.at(0), text.at(1), text.at(2)}; }
inline void to_json(json& text, const Reflect& /*law*/) { text = json::object(); }
inline void from_json(const json& /*text*/, Reflect& /*law*/) {}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Quaternion, w, x, y, z)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Pose, position, rotation)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Domain, period, origin, xy, xz, yz)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Plane, point, normal)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Box, min, max)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Sphere, center, radius)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Cylinder, from, to, radius, closed)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Cone, from, to, from_radius, to_radius, closed)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Mesh, scale, pose)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Impulse, restitution, friction)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Hooke, kn, kt, gamma_n, gamma_t, friction, rolling_friction)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Hertz, kn, kt, gamma_n, gamma_t, friction, rolling_friction)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Material, type, youngs_modulus, poissons_ratio, restitution, friction,
                                   rolling_friction)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(UniformSizes, min_radius, max_radius)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LogNormalSizes, median_radius, sigma, min_radius, max_radius)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SieveSizes, diameters, passing)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Grains, sizes, density, type, velocity, velocity_spread, seed)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Outlet, region)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Fill, region, grains, count, mass, packing_fraction)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Tally, balls, mass)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PourState, poured, drawn, waiting)

// JSON has no infinity, so a time that never comes is null. A null member keeps its default.
#define CAROM_FROM_UNLESS_NULL(name) \
  if (!text.at(#name).is_null()) text.at(#name).get_to(value.name);
#define CAROM_TO(name) text[#name] = value.name;
#define CAROM_DEFINE_TIMED_TYPE(Type, ...)                                         \
  inline void to_json(json& text, const Type& value) {                             \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(CAROM_TO, __VA_ARGS__))               \
  }                                                                                \
  inline void from_json(const json& text, Type& value) {                           \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(CAROM_FROM_UNLESS_NULL, __VA_ARGS__)) \
  }

CAROM_DEFINE_TIMED_TYPE(Wall, shape, type, velocity, spin, pivot, start, stop, remove_at)
CAROM_DEFINE_TIMED_TYPE(Pour, region, grains, rate, mass_rate, count, mass, start, stop, interval)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(WorldOptions, dt, gravity, law, materials, walls, pours, outlets, domain,
                                   record_events)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(State, pours, outlets, steps, next_id, remainder)

namespace io {
namespace {

template <class Read>
auto parsed(const std::string& text, const Read& read) try {
  return read(json::parse(text));
} catch (const json::exception& error) {
  throw Error(std::string("an option is of the wrong kind: ") + error.what());
}

Method method_in(const json& options) {
  const json& name = options.at("method");
  for (const auto& [spelling, method] : kMethodNames) {
    if (name == spelling) return method;
  }
  throw Error("method is " + name.dump() + "; it must be hash, octree or brute");
}

}  // namespace

std::string settings_text(const WorldOptions& options, const State& state) {
  return json{{"options", options}, {"state", state}}.dump();
}

void read_settings(const std::string& text, WorldOptions& options, State& state) {
  parsed(text, [&](const json& settings) {
    settings.at("options").get_to(options);
    settings.at("state").get_to(state);
  });
}

SearchOptions search_options_from(const std::string& text) {
  return parsed(text, [](const json& given) -> SearchOptions {
    return {method_in(given),   given.at("strict"),  given.at("margin"),
            given.at("domain"), given.at("threads"), given.at("max_pairs")};
  });
}

WorldOptions world_options_from(const std::string& text) {
  return parsed(text, [](const json& given) {
    WorldOptions options = given;
    given.at("skin").get_to(options.skin);
    options.method = method_in(given);
    options.threads = given.at("threads");
    return options;
  });
}

Fill fill_from(const std::string& text) {
  return parsed(text, [](const json& given) { return given.get<Fill>(); });
}

Domain domain_from(const std::string& text) {
  return parsed(text, [](const json& given) { return given.get<Domain>(); });
}

std::string text_of(const Domain& domain) { return json(domain).dump(); }

std::vector<std::string> differences(const WorldOptions& a, const WorldOptions& b) {
  const auto same_triangles = [](const Wall& one, const Wall& other) {
    const auto* mesh = std::get_if<Mesh>(&one.shape);
    const auto* other_mesh = std::get_if<Mesh>(&other.shape);
    return mesh == nullptr || other_mesh == nullptr || mesh->triangles == other_mesh->triangles;
  };
  const json first = a;
  const json second = b;
  std::vector<std::string> names;
  for (const auto& item : first.items()) {
    const bool other_meshes = item.key() == "walls" && !std::ranges::equal(a.walls, b.walls, same_triangles);
    if (other_meshes || item.value() != second.at(item.key())) names.push_back(item.key());
  }
  return names;
}

}  // namespace io
}  // namespace carom
