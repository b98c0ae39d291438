#include "io/scene/scene_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "carom/error.hpp"
#include "geometry/limits.hpp"
#include "io/scene/toml_document.hpp"
#include "io/stream/numbers.hpp"
#include "io/stream/text.hpp"

namespace carom::io {
namespace {

std::optional<double> to_number(const toml::node& value) {
  const auto number = value.is_number() ? value.value<double>() : std::nullopt;
  return number && is_coordinate(*number) ? number : std::nullopt;
}

/// TOML takes 1e6 for a float.
std::optional<std::uint64_t> to_whole(const toml::node& value) {
  if (const auto* integer = value.as_integer())
    return integer->get() >= 0 ? std::optional<std::uint64_t>(integer->get()) : std::nullopt;
  return as_whole(to_number(value).value_or(-1));
}

/// Nothing unless `value` is an array and all its elements convert.
template <class Element>
std::optional<std::vector<Element>> to_list(const toml::node& value,
                                            std::optional<Element> (*convert)(const toml::node&)) {
  if (!value.is_array()) return std::nullopt;
  std::vector<Element> list;
  for (const toml::node& element : *value.as_array()) {
    const auto converted = convert(element);
    if (!converted) return std::nullopt;
    list.push_back(*converted);
  }
  return list;
}

std::optional<std::array<std::uint64_t, 2>> to_pair(const toml::node& value) {
  const auto list = to_list(value, to_whole);
  return list && list->size() == 2 ? std::optional(std::array{(*list)[0], (*list)[1]}) : std::nullopt;
}

std::optional<Sphere> to_ball(const toml::node& value) {
  const auto list = to_list(value, to_number);
  return list && list->size() == 4 ? std::optional(Sphere{{(*list)[0], (*list)[1], (*list)[2]}, (*list)[3]})
                                   : std::nullopt;
}

std::optional<std::string> to_string(const toml::node& value) { return value.value_exact<std::string>(); }

}  // namespace

struct SceneTable::Node {
  std::filesystem::path file;
  const KeyDirectory& directory;
  std::shared_ptr<const toml::table> document;
  const toml::table* table;  ///< Inside `document`, or null for a table that the file lacks.
  std::string prefix;        ///< Such as "world.".

  const toml::node* find(std::string_view key) const { return table != nullptr ? table->get(key) : nullptr; }

  const toml::node& at(std::string_view key) const {
    const toml::node* value = find(key);
    if (value == nullptr) fail(table, fmt::format("{}{} is missing", prefix, key));
    return *value;
  }

  SceneTable child(const toml::table* inner, std::string_view key) const {
    return SceneTable(
        std::make_shared<Node>(Node{file, directory, document, inner, fmt::format("{}{}.", prefix, key)}));
  }

  /// The file and line, or the override.
  std::string origin_of(const toml::node* place) const {
    if (place == nullptr) return file.string();
    if (const toml::array* list = place->as_array()) {
      const auto set = std::ranges::find_if(*list, is_override);
      if (set != list->end()) place = &*set;
    }
    return is_override(*place) ? *place->source().path
                               : fmt::format("{}:{}", file.string(), place->source().begin.line);
  }

  [[noreturn]] void fail(const toml::node* place, std::string_view problem) const {
    throw Error(fmt::format("{}: {}", origin_of(place), problem));
  }
};

SceneTable SceneTable::open(const std::filesystem::path& path, const std::vector<std::string>& overrides,
                            const KeyDirectory& directory) {
  const auto document = std::make_shared<toml::table>(read_toml(path));
  for (const std::string& setting : overrides) apply_override(setting, *document);
  return SceneTable(std::make_shared<Node>(Node{path, directory, document, document.get(), ""}));
}

void SceneTable::allow_only(const Names& keys) const {
  if (node_->table == nullptr) return;
  for (const auto& [key, value] : *node_->table) {
    if (std::ranges::count(keys, key.str()) > 0) continue;
    node_->fail(&value, fmt::format("unknown key {}; {}", excerpt(node_->prefix + std::string(key.str())),
                                    hint_for(key.str(), keys, node_->directory)));
  }
}

bool SceneTable::has(std::string_view key) const { return node_->find(key) != nullptr; }

bool SceneTable::has_text(std::string_view key) const { return has(key) && node_->at(key).is_string(); }

bool SceneTable::has_list(std::string_view key) const { return has(key) && node_->at(key).is_array(); }

bool SceneTable::has_table(std::string_view key) const { return has(key) && node_->at(key).is_table(); }

std::string_view SceneTable::one_of(const Names& keys) const {
  Names given = keys;
  std::erase_if(given, [&](std::string_view key) { return !has(key); });
  if (given.size() > 1) {
    if (is_override(node_->at(given[0]))) std::swap(given[0], given[1]);
    refuse(given[1],
           fmt::format("cannot be given beside {}{}", given[0],
                       is_override(node_->at(given[1]))
                           ? fmt::format("; override {} too, with unset or in Python None", given[0])
                           : ""));
  }
  if (given.empty()) {
    const std::string_view table = std::string_view(node_->prefix).substr(0, node_->prefix.size() - 1);
    node_->fail(node_->table, fmt::format("{} needs one of: {}", table, fmt::join(keys, ", ")));
  }
  return given[0];
}

std::vector<double> SceneTable::numbers(std::string_view key) const {
  auto list = to_list(node_->at(key), to_number);
  if (!list) refuse_kind(key, "a list of finite numbers, such as [0.5, 1]");
  return std::move(*list);
}

std::vector<Sphere> SceneTable::balls(std::string_view key) const {
  auto list = to_list(node_->at(key), to_ball);
  if (!list)
    refuse(key,
           "must be the name of a file of balls, or rows of x, y, z and radius such as [[0, 0, 0, 1], [1, 0, "
           "0, 1]]");
  return std::move(*list);
}

bool SceneTable::flag(std::string_view key) const {
  if (!node_->at(key).is_boolean()) refuse_kind(key, "true or false");
  return node_->at(key).as_boolean()->get();
}

std::string SceneTable::name_of(std::string_view key) const {
  return fmt::format("{}: {}{}", node_->origin_of(&node_->at(key)), node_->prefix, key);
}

SceneTable SceneTable::table(std::string_view key) const {
  if (!has(key)) return node_->child(nullptr, key);
  if (!node_->at(key).is_table())
    refuse(key, fmt::format(fmt::runtime(node_->prefix.empty() ? "must be a table, written [{}]"
                                                               : "must be a table, written {} = {{ ... }}"),
                            key));
  return node_->child(node_->at(key).as_table(), key);
}

std::vector<SceneTable> SceneTable::tables(std::string_view key) const {
  if (!has(key)) return {};
  const toml::array* list = node_->at(key).as_array();
  if (list == nullptr && is_override(node_->at(key)))
    refuse(key, fmt::format("is a list of tables, and the scene has none; to add one, write {}[0]", key));
  if (list == nullptr || !(list->empty() || list->is_array_of_tables()))
    refuse(key, fmt::format("must be a list of tables, each written [[{}{}]]", node_->prefix, key));
  std::vector<SceneTable> inner;
  for (const toml::node& element : *list) inner.push_back(node_->child(element.as_table(), key));
  return inner;
}

Vec3 SceneTable::vector(std::string_view key) const {
  const auto list = to_list(node_->at(key), to_number);
  if (!list || list->size() != 3) refuse_kind(key, "three finite numbers, such as [0, 1, 0]");
  return {(*list)[0], (*list)[1], (*list)[2]};
}

std::uint64_t SceneTable::whole(std::string_view key) const {
  const auto value = to_whole(node_->at(key));
  if (const double number = node_->at(key).value_or(0.0); !value && number >= 0x1p53)
    refuse(key,
           fmt::format("is {}, which is more than the limit of 2^53, or of 2^63 in plain digits", number));
  if (!value) refuse_kind(key, "a whole number from 0 up");
  return *value;
}

std::vector<std::uint64_t> SceneTable::wholes(std::string_view key) const {
  auto list = to_list(node_->at(key), to_whole);
  if (!list) refuse_kind(key, "a list of whole numbers from 0 up, such as [2, 3]");
  return std::move(*list);
}

std::vector<std::array<std::uint64_t, 2>> SceneTable::pairs(std::string_view key) const {
  auto list = to_list(node_->at(key), to_pair);
  if (!list) refuse_kind(key, "a list of pairs of whole numbers, such as [[0, 1], [1, 2]]");
  return std::move(*list);
}

std::vector<std::string> SceneTable::texts(std::string_view key) const {
  auto list = to_list(node_->at(key), to_string);
  if (!list) refuse(key, R"(must be a list of strings, such as ["lid"])");
  return std::move(*list);
}

std::filesystem::path SceneTable::path(std::string_view key) const {
  const std::string name = text(key);
  if (std::ranges::any_of(name, [](unsigned char letter) { return letter < ' '; }))
    refuse(key,
           fmt::format("is {}; a backslash begins an escape, so set folders apart with /", excerpt(name)));
  return is_override(node_->at(key)) ? std::filesystem::path(name) : node_->file.parent_path() / name;
}

std::size_t SceneTable::choice(std::string_view key, const Names& names) const {
  return place_among(key, text(key), names);
}

std::vector<std::size_t> SceneTable::choices(std::string_view key, const Names& names) const {
  if (!has_list(key)) return {choice(key, names)};
  std::vector<std::size_t> places;
  for (const std::string& typed : texts(key)) places.push_back(place_among(key, typed, names));
  if (places.empty()) refuse(key, "is empty");
  return places;
}

std::size_t SceneTable::place_among(std::string_view key, const std::string& typed,
                                    const Names& names) const {
  const auto found = std::ranges::find(names, lowered(typed));
  if (found == names.end())
    refuse(key, fmt::format("cannot be {}; {}", excerpt(typed), hint_for(typed, names)));
  return static_cast<std::size_t>(found - names.begin());
}

void SceneTable::refuse(std::string_view key, std::string_view problem) const {
  node_->fail(&node_->at(key), fmt::format("{}{} {}", node_->prefix, key, problem));
}

void SceneTable::refuse_kind(std::string_view key, std::string_view kind) const {
  const toml::node& value = node_->at(key);
  const auto is_quoted = [](const toml::node& part) { return part.is_string() && !is_override(part); };
  const bool has_quotes =
      is_quoted(value) || (value.is_array() && std::ranges::any_of(*value.as_array(), is_quoted));
  refuse(key,
         fmt::format("must be {}{}", kind, has_quotes ? "; leave out the quotes, which make it text" : ""));
}

double SceneTable::number(std::string_view key) const {
  const auto value = to_number(node_->at(key));
  if (!value) refuse_kind(key, "a finite number, at most 1e150 in size");
  return *value;
}

std::string SceneTable::text(std::string_view key) const {
  const auto* value = node_->at(key).as_string();
  if (value == nullptr) refuse(key, "must be a string in quotes");
  return value->get();
}

}  // namespace carom::io
