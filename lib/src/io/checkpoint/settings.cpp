#include "io/checkpoint/settings.hpp"

#include <nlohmann/json.hpp>

#include "carom/error.hpp"
#include "dynamics/staging/stage_changes.hpp"
#include "io/stream/text.hpp"
#include "laws/contact_law.hpp"
#include "options/declared.hpp"

namespace carom::options {

template <>
inline constexpr auto kDeclared<Tally> =
    declare("Tally", "", field("balls", &Tally::balls), field("mass", &Tally::mass));
template <>
inline constexpr auto kDeclared<PourState> =
    declare("PourState", "", field("poured", &PourState::poured), field("drawn", &PourState::drawn),
            field("waiting", &PourState::waiting));
template <>
inline constexpr auto kDeclared<LoadSums> =
    declare("LoadSums", "", field("steps", &LoadSums::steps), field("terms", &LoadSums::terms));
template <>
inline constexpr auto kDeclared<Clock> =
    declare("Clock", "", field("dt", &Clock::dt), field("since_step", &Clock::since_step),
            field("since_time", &Clock::since_time));
template <>
inline constexpr auto kDeclared<BondBreak> =
    declare("BondBreak", "", field("step", &BondBreak::step), field("a", &BondBreak::a),
            field("b", &BondBreak::b), field("in_shear", &BondBreak::in_shear));
template <>
inline constexpr auto kDeclared<WallState> =
    declare("WallState", "", field("move", &WallState::move), field("velocity", &WallState::velocity),
            field("spin", &WallState::spin), field("max_speed", &WallState::max_speed));
template <>
inline constexpr auto kDeclared<Cell> =
    declare("Cell", "", field("a", &Cell::a), field("b", &Cell::b), field("c", &Cell::c));
template <>
inline constexpr auto kDeclared<CellState> =
    declare("CellState", "", field("domain", &CellState::domain), field("velocity", &CellState::velocity),
            field("held_rate", &CellState::held_rate), field("lasting_rate", &CellState::lasting_rate));
template <>
inline constexpr auto kDeclared<StageStart> =
    declare("StageStart", "", field("step", &StageStart::step), field("time", &StageStart::time));
template <>
inline constexpr auto kDeclared<StageProgress> = declare(
    "StageProgress", "", field("starts", &StageProgress::starts), field("is_over", &StageProgress::is_over),
    field("is_met", &StageProgress::is_met), field("calm_looks", &StageProgress::calm_looks),
    field("peak_energy", &StageProgress::peak_energy), field("wall_origin", &StageProgress::wall_origin),
    field("next_fill", &StageProgress::next_fill));
template <>
inline constexpr auto kDeclared<FlowSums> =
    declare("FlowSums", "", field("balls", &FlowSums::balls), field("mass", &FlowSums::mass));
/// Its numbers are too many for JSON.
template <>
inline constexpr auto kDeclared<FieldSums> = declare("FieldSums", "", field("samples", &FieldSums::samples));
template <>
inline constexpr auto kDeclared<State> =
    declare("State", "", field("pours", &State::pours), field("outlets", &State::outlets),
            field("steps", &State::steps), field("next_id", &State::next_id),
            field("remainder", &State::remainder), field("load_sums", &State::load_sums),
            field("deepest_overlap", &State::peak_overlap), field("clock", &State::clock),
            field("halvings", &State::halvings), field("started_bonds", &State::started_bonds),
            field("breaks", &State::breaks), field("walls", &State::walls), field("stages", &State::stages),
            field("cell", &State::cell), field("flows", &State::flows), field("fields", &State::fields),
            field("has_coupling", &State::has_coupling), field("stage_load_sums", &State::stage_load_sums));
template <>
inline constexpr auto kDeclared<io::SceneRecord> = declare(
    "SceneRecord", "", field("walls", &io::SceneRecord::walls), field("pours", &io::SceneRecord::pours),
    field("fills", &io::SceneRecord::fills), field("balls_digest", &io::SceneRecord::balls_digest),
    field("file_names", &io::SceneRecord::file_names), field("has_failed", &io::SceneRecord::has_failed),
    field("suggested_dt", &io::SceneRecord::suggested_dt));

}  // namespace carom::options

namespace carom::io {
namespace {

using nlohmann::json;
using options::kIs;

/// The one key of the object that a variant is stored as.
template <class Kind>
const char* tag_of() {
  if constexpr (options::Declared<Kind>) {
    return options::kDeclared<Kind>.tag;
  } else {
    return "radius";
  }
}

template <class Struct, class Visit>
void for_each_stored_field(const Visit& visit) {
  options::for_each_field<Struct>([&]<class Member>(const options::Key<Struct, Member>& field) {
    if constexpr (!std::is_same_v<Member, std::vector<Triangle>>) {
      if (!field.rules.is_tuning) visit(field);
    }
  });
}

/// JSON has no infinity, so a time that never comes, and whatever is unstated, is null.
template <class T>
json to_json(const T& value) {
  if constexpr (options::Declared<T>) {
    json object = json::object();
    for_each_stored_field<T>([&](const auto& field) { object[field.name] = to_json(value.*field.member); });
    return object;
  } else if constexpr (kIs<T, std::variant>) {
    return std::visit(
        []<class Kind>(const Kind& held) { return json::object({{tag_of<Kind>(), to_json(held)}}); }, value);
  } else if constexpr (kIs<T, std::optional>) {
    return value ? to_json(*value) : json();
  } else if constexpr (kIs<T, std::vector>) {
    json list = json::array();
    for (const auto& element : value) list.push_back(to_json(element));
    return list;
  } else if constexpr (std::is_same_v<T, Vec3>) {
    return json::array({value.x, value.y, value.z});
  } else if constexpr (options::Named<T>) {
    return options::name_of(value);
  } else {
    return value;
  }
}

[[noreturn]] void refuse_unknown(const std::string& name) {
  throw Error("the checkpoint has " + excerpt(name) +
              ", which this carom does not know; it may be from a later release");
}

template <class T>
void from_json(const json& text, T& value);

template <class Struct>
void member_from_json(const std::string& name, const json& text, Struct& value) {
  bool is_known = false;
  for_each_stored_field<Struct>([&](const auto& field) {
    if (name != field.name) return;
    from_json(text, value.*field.member);
    is_known = true;
  });
  if (!is_known) refuse_unknown(name);
}

template <class Variant>
void kind_from_json(const std::string& tag, const json& text, Variant& value) {
  bool is_known = false;
  options::for_each_kind<Variant>([&]<class Kind>(const Kind&) {
    if (tag != tag_of<Kind>()) return;
    from_json(text, value.template emplace<Kind>());
    is_known = true;
  });
  if (!is_known) refuse_unknown(tag);
}

/// The library would cast any number to a whole one, whether it fits or not.
template <class T>
void read_plain(const json& text, T& value) {
  if constexpr (std::is_integral_v<T>) {
    if (text.is_number_float() || json(text.get<T>()) != text)
      throw Error("the file is damaged: " + text.dump() + " does not fit a setting that is a whole number");
  }
  text.get_to(value);
}

/// What is null, or what the file is too old to have, keeps its default.
template <class T>
void from_json(const json& text, T& value) {
  if (text.is_null()) {
    // Only an infinite time is null where the default is a number.
    if constexpr (std::is_same_v<T, double>) value = std::isfinite(value) ? kNever : value;
    return;
  }
  if constexpr (options::Declared<T>) {
    for (const auto& [name, member] : text.get_ref<const json::object_t&>())
      member_from_json(name, member, value);
  } else if constexpr (kIs<T, std::variant>) {
    for (const auto& [tag, held] : text.get_ref<const json::object_t&>()) kind_from_json(tag, held, value);
  } else if constexpr (kIs<T, std::optional>) {
    from_json(text, value.emplace());
  } else if constexpr (kIs<T, std::vector>) {
    for (const json& element : text.get_ref<const json::array_t&>()) from_json(element, value.emplace_back());
  } else if constexpr (std::is_same_v<T, Vec3>) {
    for (std::size_t axis = 0; axis < 3; ++axis) from_json(text.at(axis), value[axis]);
  } else if constexpr (options::Named<T>) {
    value = options::value_named<T>("a setting", text.get<std::string>());
  } else if constexpr (requires { std::tuple_size<T>::value; }) {
    std::size_t place = 0;
    std::apply([&](auto&... members) { (from_json(text.at(place++), members), ...); }, value);
  } else {
    read_plain(text, value);
  }
}

}  // namespace

std::string settings_text(const WorldOptions& options, const State& summary, const SceneRecord* record) {
  json settings{{"options", to_json(options)}, {"state", to_json(summary)}};
  if (record != nullptr) settings["scene"] = to_json(*record);
  if (options.custom_law) settings["custom_law"] = options.custom_law->name();
  return settings.dump(-1, ' ', false, json::error_handler_t::replace);
}

void read_settings(const std::string& text, WorldOptions& options, State& summary, SceneRecord& record) try {
  const json settings = json::parse(text);
  from_json(settings.at("options"), options);
  from_json(settings.at("state"), summary);
  if (settings.contains("custom_law")) options.custom_law = laws::absent_law(settings.at("custom_law"));
  settings.contains("scene") ? from_json(settings.at("scene"), record)
                             : void(record = SceneRecord::of(options));
  const auto fits = [](const auto& list, const auto& other) { return list.size() == other.size(); };
  const WorldOptions present = dynamics::options_in(summary, options);
  if (!fits(record.walls, options.walls) || !fits(record.pours, options.pours) ||
      !fits(summary.pours, present.pours) || !fits(summary.outlets, present.outlets))
    throw Error("the file is damaged: its lists of equipment differ in length");
} catch (const json::exception& error) {
  throw Error(std::string("the file is damaged: a setting is of the wrong kind: ") + error.what());
}

}  // namespace carom::io
