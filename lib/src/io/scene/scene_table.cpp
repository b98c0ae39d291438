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
#include "io/stream/input_file.hpp"
#include "io/stream/numbers.hpp"
#include "io/stream/text.hpp"

namespace carom::io {
namespace {

constexpr std::size_t kMostSceneMebibytes = 16;

/// toml++ calls itself for each part of a dotted key, and has no limit for them. This counts the dots that
/// another part follows, which a number's never is.
void check_key_depth(std::string_view text, const InputFile& file) {
  constexpr int kMostParts = 32;
  constexpr std::string_view kBareLetters =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-";
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::string_view line = take_line(text);
    int parts = 2;
    for (std::size_t dot = line.find('.'); dot != std::string_view::npos; dot = line.find('.', dot + 1)) {
      const std::size_t first = std::min(line.find_first_not_of(" \t", dot + 1), line.size());
      const std::size_t last = std::min(line.find_first_not_of(kBareLetters, first), line.size());
      const std::size_t next = std::min(line.find_first_not_of(" \t", last), line.size());
      const bool goes_on =
          next < line.size() && (last > first ? line[next] == '.' : line[next] == '"' || line[next] == '\'');
      if (goes_on && ++parts > kMostParts)
        file.fail_at(number, fmt::format("a key has more dotted parts than the limit of {}", kMostParts));
    }
  }
}

/// For the slips that TOML's own words do not explain.
std::string_view advice_on(std::string_view text, std::size_t number) {
  std::string_view line;
  while (number-- > 0) line = take_line(text);
  if (line.find('\\') != std::string_view::npos)
    return "; a backslash begins an escape, so set folders apart with /";
  const auto is_digit = [&](std::size_t at) {
    return at < line.size() && line[at] >= '0' && line[at] <= '9';
  };
  for (std::size_t dot = line.find('.'); dot != std::string_view::npos; dot = line.find('.', dot + 1)) {
    if (is_digit(dot - 1) != is_digit(dot + 1))
      return "; a decimal point needs a digit on both sides, as in 0.5 or 2.0";
  }
  return "";
}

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

  [[noreturn]] void fail(const toml::node* place, std::string_view problem) const {
    const std::string line = place != nullptr ? fmt::format(":{}", place->source().begin.line) : "";
    throw Error(fmt::format("{}{}: {}", file.string(), line, problem));
  }
};

SceneTable SceneTable::open(const std::filesystem::path& path, const KeyDirectory& directory) {
  InputFile file(path);
  const std::string stored = file.take_rest(kMostSceneMebibytes);
  check_key_depth(stored, file);
  // TOML knows no old Macintosh line ends.
  std::string text;
  for (std::string_view rest = stored; !rest.empty();) text.append(take_line(rest)).append("\n");
  try {
    const auto document = std::make_shared<const toml::table>(toml::parse(text));
    return SceneTable(std::make_shared<Node>(Node{path, directory, document, document.get(), ""}));
  } catch (const toml::parse_error& error) {
    const toml::source_position place = error.source().begin;
    file.fail_at(place.line, fmt::format("this is not a TOML scene: {}{}", error.description(),
                                         advice_on(text, place.line)));
  }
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
  return fmt::format("{}:{}: {}{}", node_->file.string(), node_->at(key).source().begin.line, node_->prefix,
                     key);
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
  return node_->file.parent_path() / name;
}

std::size_t SceneTable::choice(std::string_view key, const Names& names) const {
  const std::string typed = text(key);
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
  const bool has_quotes =
      value.is_string() ||
      (value.is_array() && std::ranges::any_of(*value.as_array(), &toml::node::is_string));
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
