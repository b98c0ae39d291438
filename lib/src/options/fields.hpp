#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <variant>
#include <vector>

#include "carom/error.hpp"
#include "geometry/limits.hpp"

// How a struct of options declares its fields, once, for the engine's checks, scene files, checkpoints and
// Python to walk.
namespace carom::options {

/// As a key: a scene file has it elsewhere than in the struct's own table, or not at all.
inline constexpr const char* kNoKey = "";

struct Rules {
  /// For each number that is given. Throws Error as "<name> is ...".
  void (*check)(std::string_view name, double value) = check_coordinate;
  /// Whether a scene file must give it.
  bool is_required = false;
  /// In a scene file, if that is not its name.
  const char* key = nullptr;
  /// Whether it changes only the speed, so that a checkpoint leaves it out.
  bool is_tuning = false;
  /// Whether a struct is a table of its own in a scene file. One that is optional, or in a list, always is.
  bool has_own_table = false;
};

/// A field of a struct, by its name.
template <class Struct, class Member>
struct Key {
  /// Part of the format of a checkpoint, so it never changes.
  const char* name;
  Member Struct::* member;
  Rules rules;
};

template <class Struct, class Member>
constexpr Key<Struct, Member> field(const char* name, Member Struct::* member, Rules rules = {}) {
  return {name, member, rules};
}

template <class... Fields>
struct Declaration {
  /// In C++ and Python.
  const char* type;
  /// In files, where it is one of several kinds.
  const char* tag;
  std::tuple<Fields...> fields;
};

template <class... Fields>
constexpr Declaration<Fields...> declare(const char* type, const char* tag, Fields... fields) {
  return {type, tag, {fields...}};
}

template <class Struct>
inline constexpr std::nullptr_t kDeclared{};

/// What files and Python call the values of an enum, in their order. Use a copy, since g++ would export
/// this from a plugin.
template <class Enum>
inline constexpr std::nullptr_t kNamesOf{};

template <class Enum>
concept Named = requires { kNamesOf<Enum>.size(); };

template <Named Enum>
std::string_view name_of(Enum value) {
  constexpr auto kNames = kNamesOf<Enum>;
  return kNames.at(static_cast<std::size_t>(value));
}

/// Throws Error as "<field> is ...".
template <Named Enum>
Enum value_named(const std::string& field, const std::string& name) {
  constexpr auto kNames = kNamesOf<Enum>;
  std::string known;
  for (std::size_t k = 0; k < kNames.size(); ++k) {
    if (kNames[k] == name) return static_cast<Enum>(k);
    known += (k > 0 ? ", " : "") + std::string(kNames[k]);
  }
  throw Error(field + " is \"" + name + "\"; it must be one of " + known);
}

template <class Struct>
concept Declared = requires { kDeclared<Struct>.fields; };

template <Declared Struct, class Visit>
void for_each_field(const Visit& visit) {
  std::apply([&](const auto&... fields) { (visit(fields), ...); }, kDeclared<Struct>.fields);
}

/// Calls `visit(alternative)` with a default value of each alternative of a variant.
template <class Variant, class Visit>
void for_each_kind(const Visit& visit) {
  [&]<class... Kinds>(const std::variant<Kinds...>*) {
    (visit(Kinds{}), ...);
  }(static_cast<const Variant*>(nullptr));
}

template <class T, template <class...> class Template>
inline constexpr bool kIs = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool kIs<Template<Arguments...>, Template> = true;

/// Throws Error as "<prefix><field> is ..." for the first of a struct's own numbers that is out of range.
template <Declared Struct>
void check_numbers(const Struct& given, const std::string& prefix) {
  const Struct defaults{};
  for_each_field<Struct>([&]<class Member>(const Key<Struct, Member>& field) {
    // An infinite default stands for "never" or "unstated".
    [[maybe_unused]] const auto check = [&](const char* axis, double value, double usual) {
      if (value != usual || std::isfinite(usual)) field.rules.check(prefix + field.name + axis, value);
    };
    const Member& value = given.*field.member;
    if constexpr (std::is_same_v<Member, double>) {
      check("", value, defaults.*field.member);
    } else if constexpr (std::is_same_v<Member, std::optional<double>>) {
      if (value) check("", *value, 0);
    } else if constexpr (std::is_same_v<Member, Vec3>) {
      for (std::size_t axis = 0; axis < 3; ++axis)
        check(std::array{" x", " y", " z"}[axis], value[axis], (defaults.*field.member)[axis]);
    }
  });
}

/// Whether two options, or lists of them, would give the same results.
template <class T>
bool same(const T& a, const T& b) {
  if constexpr (Declared<T>) {
    bool agree = true;
    for_each_field<T>([&](const auto& field) {
      agree = agree && (field.rules.is_tuning || same(a.*field.member, b.*field.member));
    });
    return agree;
  } else if constexpr (kIs<T, std::variant>) {
    return a.index() == b.index() &&
           std::visit([&]<class Kind>(const Kind& held) { return same(held, std::get<Kind>(b)); }, a);
  } else if constexpr (kIs<T, std::optional>) {
    return a && b ? same(*a, *b) : !a && !b;
  } else if constexpr (kIs<T, std::vector>) {
    return std::ranges::equal(a, b, same<typename T::value_type>);
  } else {
    return a == b;
  }
}

/// The names of the fields that are not the same.
template <Declared Struct>
std::vector<std::string> differences(const Struct& a, const Struct& b) {
  std::vector<std::string> names;
  for_each_field<Struct>([&](const auto& field) {
    if (!field.rules.is_tuning && !same(a.*field.member, b.*field.member)) names.emplace_back(field.name);
  });
  return names;
}

}  // namespace carom::options
