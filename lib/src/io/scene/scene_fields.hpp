#pragma once

#include <limits>

#include "io/scene/scene_table.hpp"
#include "options/declared.hpp"

// Reads any struct of options from a table, by its declared fields. One that is a struct too has its keys in
// the same table.
namespace carom::io {

/// The members that are written otherwise than as one key with a plain value.
template <class Member>
concept HasSceneForm = std::same_as<Member, Quaternion> || std::same_as<Member, Region> ||
                       std::same_as<Member, std::optional<Region>> || std::same_as<Member, WallShape> ||
                       std::same_as<Member, Sizes> || std::same_as<Member, std::vector<Triangle>>;

/// For each of those: the keys that it may have, and how to read it from them.
Names keys_of_form(const Quaternion&);
Names keys_of_form(const Region&);
Names keys_of_form(const std::optional<Region>&);
Names keys_of_form(const WallShape&);
Names keys_of_form(const Sizes&);
Names keys_of_form(const std::vector<Triangle>&);
void read_form(const SceneTable& table, Quaternion& member);
void read_form(const SceneTable& table, Region& member);
void read_form(const SceneTable& table, std::optional<Region>& member);
void read_form(const SceneTable& table, WallShape& member);
void read_form(const SceneTable& table, Sizes& member);
void read_form(const SceneTable& table, std::vector<Triangle>& member);

/// Types, two of them, bins, and pairs of ids.
void read_wholes(const SceneTable& table, std::string_view key, std::vector<std::uint32_t>& types);
void read_wholes(const SceneTable& table, std::string_view key, std::array<std::uint32_t, 2>& types);
void read_wholes(const SceneTable& table, std::string_view key, std::array<std::uint32_t, 3>& bins);
void read_wholes(const SceneTable& table, std::string_view key, std::vector<std::array<Id, 2>>& pairs);

std::vector<Sphere> read_clump(const SceneTable& table, std::string_view key);
std::vector<Keyframe> read_poses(const SceneTable& table, std::string_view key);

template <class Field>
std::string_view key_of(const Field& field) {
  return field.rules.key != nullptr ? field.rules.key : field.name;
}

template <options::Declared Struct>
Names keys_of() {
  Names keys;
  options::for_each_field<Struct>([&]<class Member>(const options::Key<Struct, Member>& field) {
    if (key_of(field).empty()) return;
    if constexpr (HasSceneForm<Member>) {
      keys = keys + keys_of_form(Member{});
    } else if constexpr (options::Declared<Member>) {
      keys = keys + (field.rules.has_own_table ? Names{key_of(field)} : keys_of<Member>());
    } else {
      keys.push_back(key_of(field));
    }
  });
  return keys;
}

inline double checked_number(const SceneTable& table, std::string_view key,
                             decltype(options::Rules::check) check) {
  const double number = table.number(key);
  check(table.name_of(key), number);
  return number;
}

/// From a table that has no other keys but `more`.
template <options::Declared Struct>
Struct read_struct(const SceneTable& table, Struct given = {}, const Names& more = {});

template <class Value>
void read_value(const SceneTable& table, std::string_view key, const options::Rules& rules, Value& value) {
  if constexpr (options::kIs<Value, std::optional>) {
    read_value(table, key, rules, value.emplace());
  } else if constexpr (std::is_same_v<Value, double>) {
    value = checked_number(table, key, rules.check);
  } else if constexpr (std::is_same_v<Value, bool>) {
    value = table.flag(key);
  } else if constexpr (std::is_unsigned_v<Value>) {
    if (table.whole(key) > std::numeric_limits<Value>::max())
      table.refuse(key, "must be below 2^" + std::to_string(8 * sizeof value));
    value = static_cast<Value>(table.whole(key));
  } else if constexpr (std::is_same_v<Value, Vec3>) {
    value = table.vector(key);
  } else if constexpr (std::is_same_v<Value, std::vector<double>>) {
    value = table.numbers(key);
  } else if constexpr (options::Named<Value>) {
    constexpr auto kNames = options::kNamesOf<Value>;
    value = static_cast<Value>(table.choice(key, {kNames.begin(), kNames.end()}));
  } else if constexpr (std::is_same_v<Value, std::vector<Observable>>) {
    constexpr auto kNames = options::kNamesOf<Observable>;
    for (const std::size_t place : table.choices(key, {kNames.begin(), kNames.end()}))
      value.push_back(static_cast<Observable>(place));
  } else if constexpr (requires { read_wholes(table, key, value); }) {
    read_wholes(table, key, value);
  } else if constexpr (std::is_same_v<Value, std::string>) {
    value = table.text(key);
  } else if constexpr (std::is_same_v<Value, std::vector<std::string>>) {
    value = table.texts(key);
  } else if constexpr (std::is_same_v<Value, std::vector<Keyframe>>) {
    value = read_poses(table, key);
  } else if constexpr (std::is_same_v<Value, std::vector<Sphere>>) {
    value = read_clump(table, key);
  } else if constexpr (options::Declared<Value>) {
    value = read_struct(table.table(key), value);
  } else {
    table.refuse(key, "cannot be given in a scene");
  }
}

/// What the table leaves out stays as it is.
template <options::Declared Struct>
void read_fields(const SceneTable& table, Struct& given) {
  options::for_each_field<Struct>([&]<class Member>(const options::Key<Struct, Member>& field) {
    if (key_of(field).empty()) return;
    if constexpr (HasSceneForm<Member>) {
      read_form(table, given.*field.member);
    } else if constexpr (options::Declared<Member>) {
      if (!field.rules.has_own_table) return read_fields(table, given.*field.member);
      if (table.has(key_of(field)) || field.rules.is_required)
        read_value(table, key_of(field), field.rules, given.*field.member);
    } else if (table.has(key_of(field)) || field.rules.is_required) {
      read_value(table, key_of(field), field.rules, given.*field.member);
    }
  });
}

template <options::Declared Struct>
Struct read_struct(const SceneTable& table, Struct given, const Names& more) {
  table.allow_only(more + keys_of<Struct>());
  read_fields(table, given);
  return given;
}

}  // namespace carom::io
