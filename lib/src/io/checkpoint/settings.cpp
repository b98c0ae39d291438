// The names here are part of the format of a checkpoint, and never change.
#include "io/checkpoint/settings.hpp"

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
constexpr std::array<const char*, 4> kAlternatives<Law>{"impulse", "reflect", "hooke", "hertz"};
template <>
constexpr std::array<const char*, 5> kAlternatives<WallShape>{"plane", "box", "cylinder", "cone", "mesh"};
template <>
constexpr std::array<const char*, 4> kAlternatives<Region>{"box", "sphere", "cylinder", "cone"};
template <>
constexpr std::array<const char*, 4> kAlternatives<Sizes>{"radius", "uniform", "log_normal", "sieve"};

/// The stored members of a struct, each with its name.
#define CAROM_MEMBERS(Type, ...)         \
  template <std::same_as<Type> T>        \
  auto members_of(const T& /*value*/) {  \
    return std::make_tuple(__VA_ARGS__); \
  }
#define M(name) std::pair(#name, &T::name)

CAROM_MEMBERS(Quaternion, M(w), M(x), M(y), M(z))
CAROM_MEMBERS(Pose, M(position), M(rotation))
CAROM_MEMBERS(Domain, M(period), M(origin), M(xy), M(xz), M(yz), M(rotation))
CAROM_MEMBERS(Plane, M(point), M(normal))
CAROM_MEMBERS(Box, M(min), M(max))
CAROM_MEMBERS(Sphere, M(center), M(radius))
CAROM_MEMBERS(Cylinder, M(from), M(to), M(radius), M(closed))
CAROM_MEMBERS(Cone, M(from), M(to), M(from_radius), M(to_radius), M(closed))
CAROM_MEMBERS(Mesh, M(scale), M(pose))
CAROM_MEMBERS(Reflect, )
CAROM_MEMBERS(Impulse, M(restitution), M(friction))
CAROM_MEMBERS(Hooke, M(kn), M(kt), M(gamma_n), M(gamma_t), M(friction), M(rolling_friction),
              M(corrected_friction))
CAROM_MEMBERS(Hertz, M(kn), M(kt), M(gamma_n), M(gamma_t), M(friction), M(rolling_friction),
              M(corrected_friction))
CAROM_MEMBERS(Material, M(type), M(youngs_modulus), M(poissons_ratio), M(restitution), M(friction),
              M(rolling_friction))
CAROM_MEMBERS(UniformSizes, M(min_radius), M(max_radius))
CAROM_MEMBERS(LogNormalSizes, M(median_radius), M(sigma), M(min_radius), M(max_radius))
CAROM_MEMBERS(SieveSizes, M(diameters), M(passing))
CAROM_MEMBERS(Grains, M(sizes), M(density), M(type), M(velocity), M(velocity_spread), M(seed), M(frozen))
CAROM_MEMBERS(Wall, M(shape), M(type), M(velocity), M(spin), M(pivot), M(start), M(stop), M(remove_at))
CAROM_MEMBERS(Fill, M(region), M(grains), M(count), M(mass), M(packing_fraction))
CAROM_MEMBERS(Pour, M(region), M(grains), M(rate), M(mass_rate), M(count), M(mass), M(start), M(stop),
              M(interval))
CAROM_MEMBERS(Outlet, M(region))
CAROM_MEMBERS(WorldOptions, M(dt), M(gravity), M(law), M(materials), M(walls), M(pours), M(outlets),
              M(domain), M(record_events))
CAROM_MEMBERS(Tally, M(balls), M(mass))
CAROM_MEMBERS(PourState, M(poured), M(drawn), M(waiting))
CAROM_MEMBERS(LoadSums, M(steps), M(terms))
CAROM_MEMBERS(Clock, M(dt), M(since_step), M(since_time))
CAROM_MEMBERS(State, M(pours), M(outlets), M(steps), M(next_id), M(remainder), M(load_sums),
              M(deepest_overlap), M(clock))

#undef M
#undef CAROM_MEMBERS

template <class T>
concept HasMembers = requires(const T& value) { members_of(value); };

}  // namespace carom

namespace nlohmann {

/// JSON has no infinity, so a time that never comes, and whatever is unstated, is null. A member that is
/// null, or that the file is too old to have, keeps its default.
template <carom::HasMembers T>
struct adl_serializer<T> {
  static void to_json(json& text, const T& value) {
    text = json::object();
    std::apply([&](auto... members) { ((text[members.first] = value.*members.second), ...); },
               members_of(value));
  }

  static void from_json(const json& text, T& value) {
    [[maybe_unused]] const auto read = [&](const char* name, auto& member) {
      if (text.contains(name) && !text.at(name).is_null()) text.at(name).get_to(member);
    };
    std::apply([&](auto... members) { (read(members.first, value.*members.second), ...); },
               members_of(value));
  }
};

template <>
struct adl_serializer<carom::Vec3> {
  static void to_json(json& text, carom::Vec3 v) { text = {v.x, v.y, v.z}; }
  static void from_json(const json& text, carom::Vec3& v) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (!text.at(axis).is_null()) text.at(axis).get_to(v[axis]);
    }
  }
};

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

namespace carom::io {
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

}  // namespace carom::io
