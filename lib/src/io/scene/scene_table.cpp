#include "io/scene/scene_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>

#include "carom/error.hpp"
#include "geometry/limits.hpp"
#include "io/stream/fields.hpp"
#include "io/stream/input_file.hpp"

namespace carom::io {
namespace {

/// The fewest letters to insert, delete or replace to turn `typed` into `name`, ignoring its case.
std::size_t edit_distance(std::string_view typed, std::string_view name) {
  std::vector<std::size_t> costs(name.size() + 1);
  std::iota(costs.begin(), costs.end(), 0);
  for (const char letter : typed) {
    std::size_t diagonal = costs[0]++;
    for (std::size_t k = 1; k < costs.size(); ++k) {
      const std::size_t replaced = diagonal + (ascii_lower(letter) == name[k - 1] ? 0 : 1);
      diagonal = std::exchange(costs[k], std::min({replaced, costs[k] + 1, costs[k - 1] + 1}));
    }
  }
  return costs.back();
}

std::string suggestion(std::string_view typed, const SceneTable::Names& names) {
  // "walls" is one letter from both "wall" and "balls", and people seldom get the first letter wrong.
  const auto nearest = std::ranges::min(names, {}, [&](std::string_view name) {
    return std::pair(edit_distance(typed, name), !typed.starts_with(name.front()));
  });
  return fmt::format("the nearest is \"{}\" (known here: {})", nearest, fmt::join(names, ", "));
}

std::optional<double> to_number(const toml::node& value) {
  const auto number = value.is_number() ? value.value<double>() : std::nullopt;
  return number && is_coordinate(*number) ? number : std::nullopt;
}

/// TOML takes 1e6 for a float.
std::optional<std::uint64_t> to_whole(const toml::node& value) {
  if (const auto* integer = value.as_integer())
    return integer->get() >= 0 ? std::optional<std::uint64_t>(integer->get()) : std::nullopt;
  const auto number = to_number(value);
  return number ? parse_whole(to_text(*number)) : std::nullopt;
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

}  // namespace

struct SceneTable::Node {
  std::filesystem::path file;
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
    return SceneTable(std::make_shared<Node>(Node{file, document, inner, fmt::format("{}{}.", prefix, key)}));
  }

  [[noreturn]] void fail(const toml::node* place, std::string_view problem) const {
    const std::string line = place != nullptr ? fmt::format(":{}", place->source().begin.line) : "";
    throw Error(fmt::format("{}{}: {}", file.string(), line, problem));
  }
};

SceneTable SceneTable::open(const std::filesystem::path& path) {
  InputFile file(path);
  std::string text;
  for (auto part = file.take(InputFile::kWindow); !part.empty(); part = file.take(InputFile::kWindow))
    text += part;
  try {
    const auto document = std::make_shared<const toml::table>(toml::parse(text));
    return SceneTable(std::make_shared<Node>(Node{path, document, document.get(), ""}));
  } catch (const toml::parse_error& error) {
    file.fail_at(error.source().begin.line, fmt::format("this is not a TOML scene: {}", error.description()));
  }
}

void SceneTable::allow_only(const Names& keys) const {
  if (node_->table == nullptr) return;
  for (const auto& [key, value] : *node_->table) {
    if (std::ranges::count(keys, key.str()) > 0) continue;
    node_->fail(&value, fmt::format("unknown key {}; {}", excerpt(node_->prefix + std::string(key.str())),
                                    suggestion(key.str(), keys)));
  }
}

bool SceneTable::has(std::string_view key) const { return node_->find(key) != nullptr; }

bool SceneTable::has_text(std::string_view key) const { return has(key) && node_->at(key).is_string(); }

bool SceneTable::has_table(std::string_view key) const { return has(key) && node_->at(key).is_table(); }

std::string_view SceneTable::one_of(const Names& keys) const {
  Names given = keys;
  std::erase_if(given, [&](std::string_view key) { return !has(key); });
  if (given.size() > 1) refuse(given[1], fmt::format("cannot be given beside {}", given[0]));
  if (given.empty()) {
    const std::string_view table = std::string_view(node_->prefix).substr(0, node_->prefix.size() - 1);
    node_->fail(node_->table, fmt::format("{} needs one of: {}", table, fmt::join(keys, ", ")));
  }
  return given[0];
}

std::vector<double> SceneTable::numbers(std::string_view key) const {
  auto list = to_list(node_->at(key), to_number);
  if (!list) refuse(key, "must be a list of finite numbers, such as [0.5, 1]");
  return std::move(*list);
}

bool SceneTable::flag(std::string_view key) const {
  if (has(key) && !node_->at(key).is_boolean()) refuse(key, "must be true or false");
  return has(key) && node_->at(key).as_boolean()->get();
}

void SceneTable::check(std::string_view key, const std::function<void(const std::string& name)>& test) const {
  test(fmt::format("{}:{}: {}{}", node_->file.string(), node_->at(key).source().begin.line, node_->prefix,
                   key));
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
  if (list == nullptr || !(list->empty() || list->is_array_of_tables()))
    refuse(key, fmt::format("must be a list of tables, each written [[{}]]", key));
  std::vector<SceneTable> inner;
  for (const toml::node& element : *list) inner.push_back(node_->child(element.as_table(), key));
  return inner;
}

double SceneTable::positive(std::string_view key) const {
  const double value = number(key);
  if (value <= 0) refuse(key, fmt::format("is {}; it must be positive", value));
  return value;
}

double SceneTable::not_negative(std::string_view key) const {
  const double value = number(key);
  if (value < 0) refuse(key, fmt::format("is {}; it must not be negative", value));
  return value;
}

Vec3 SceneTable::vector(std::string_view key) const {
  const auto list = to_list(node_->at(key), to_number);
  if (!list || list->size() != 3) refuse(key, "must be three finite numbers, such as [0, 1, 0]");
  return {(*list)[0], (*list)[1], (*list)[2]};
}

std::uint64_t SceneTable::whole(std::string_view key) const {
  const auto value = to_whole(node_->at(key));
  if (!value) refuse(key, "must be a whole number from 0 up");
  return *value;
}

std::vector<std::uint64_t> SceneTable::wholes(std::string_view key) const {
  auto list = to_list(node_->at(key), to_whole);
  if (!list) refuse(key, "must be a list of whole numbers from 0 up, such as [2, 3]");
  return std::move(*list);
}

std::filesystem::path SceneTable::path(std::string_view key) const {
  return node_->file.parent_path() / text(key);
}

std::size_t SceneTable::choice(std::string_view key, const Names& names) const {
  const std::string typed = text(key);
  const auto found = std::ranges::find(names, typed);
  if (found == names.end())
    refuse(key, fmt::format("cannot be {}; {}", excerpt(typed), suggestion(typed, names)));
  return static_cast<std::size_t>(found - names.begin());
}

void SceneTable::refuse(std::string_view key, std::string_view problem) const {
  node_->fail(&node_->at(key), fmt::format("{}{} {}", node_->prefix, key, problem));
}

double SceneTable::number(std::string_view key) const {
  const auto value = to_number(node_->at(key));
  if (!value) refuse(key, "must be a finite number, at most 1e150 in size");
  return *value;
}

std::string SceneTable::text(std::string_view key) const {
  const auto* value = node_->at(key).as_string();
  if (value == nullptr) refuse(key, "must be a string in quotes");
  return value->get();
}

}  // namespace carom::io
