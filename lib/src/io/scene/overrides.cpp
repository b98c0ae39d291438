#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <ranges>
#include <span>

#include "carom/error.hpp"
#include "io/scene/toml_document.hpp"
#include "io/stream/numbers.hpp"
#include "io/stream/text.hpp"

namespace carom::io {
namespace {

/// "wall[0].mass" has the parts "wall", "[0]" and "mass".
using KeyParts = std::span<const std::string>;

std::vector<std::string> parts_of(std::string_view key) {
  std::vector<std::string> parts(1);
  for (const char letter : key) {
    if (letter == '.' || letter == '[') parts.emplace_back();
    if (letter != '.') parts.back() += letter;
  }
  for (std::string& part : parts) part = std::string(trim(part));
  return parts;
}

std::string_view without_brackets(std::string_view part) {
  return part.size() >= 2 && part.front() == '[' && part.back() == ']' ? part.substr(1, part.size() - 2)
                                                                       : part;
}

std::optional<std::uint64_t> index_in(std::string_view part) {
  return parse_whole(without_brackets(part), kNoMark);
}

class Override {
 public:
  explicit Override(std::string_view setting) : origin_("override " + excerpt(setting)) {
    const std::size_t equals = std::min(setting.find('='), setting.size());
    parts_ = parts_of(setting.substr(0, equals));
    value_ = trim(setting.substr(std::min(equals + 1, setting.size())));
    if (value_.empty() || std::ranges::any_of(parts_, &std::string::empty))
      refuse(
          "it must be a key and a value, as in contact.friction=0.1; to leave a key out, give the value "
          "unset");
    if (parts_.size() > kMostKeyParts || has_too_deep_key(value_))
      refuse(fmt::format("a key has more dotted parts than the limit of {}", kMostKeyParts));
  }

  void apply_to(toml::table& document) const { set_in(document, parts_); }

 private:
  [[noreturn]] void refuse(const std::string& problem) const { throw Error(origin_ + ": " + problem); }
  bool unsets() const { return value_ == "unset"; }

  /// As the only key of a table, so that it knows its origin.
  toml::table parsed(std::string_view value) const {
    return toml::parse(fmt::format("v = {}", value), origin_);
  }

  /// A shell takes the quotes off a text, and prints a half as .5.
  toml::table value() const {
    try {
      if (toml::table given = parsed(value_); given.size() == 1) return given;
    } catch (const toml::parse_error& error) {
      if (value_.find_first_of("[{\"'") == 0)
        refuse(fmt::format("its value is not TOML: {}", error.description()));
    }
    if (const std::optional<double> number = parse_number(value_))
      return parsed(fmt::format("{:.17e}", *number));
    toml::table text = parsed("''");
    text["v"].as_string()->get() = value_;
    return text;
  }

  /// What the rest of the key leads into.
  toml::table container_for(KeyParts rest) const {
    const bool is_axis = rest.size() == 1 && rest[0].size() == 1 &&
                         std::string_view("xyz").find(rest[0]) != std::string_view::npos;
    return parsed(is_axis ? "[0, 0, 0]" : index_in(rest.front()) ? "[]" : "{}");
  }

  void set_in(toml::node& node, KeyParts parts) const {
    node.is_table() ? set_in_table(*node.as_table(), parts) : set_in_list(*node.as_array(), parts);
  }

  void set_in_table(toml::table& table, KeyParts parts) const {
    const std::string& key = parts.front();
    const KeyParts rest = parts.subspan(1);
    if (unsets() && !table.contains(key))
      refuse(fmt::format("the scene has no {} there to unset", excerpt(key)));
    if (rest.empty())
      return unsets() ? void(table.erase(key))
                      : void(table.insert_or_assign(key, std::move(*value().get("v"))));
    if (!table.contains(key) || table.get(key)->is_value())
      table.insert_or_assign(key, std::move(*container_for(rest).get("v")));
    set_in(*table.get(key), rest);
  }

  void set_in_list(toml::array& list, KeyParts parts) const {
    const std::vector<std::size_t> places = places_in(list, parts);
    if (places.empty()) {
      if (list.size() == 1 && list.is_array_of_tables()) return set_in(list[0], parts);
      refuse(
          fmt::format("{0} has {1} entries; say which by its place from 0, as in {0}[0], by its name, by its "
                      "type, as in {0}.type2, or all by {0}.*",
                      name_before(parts), list.size()));
    }
    const KeyParts rest = parts.subspan(1);
    for (const std::size_t place : places | std::views::reverse) {
      if (place == list.size()) list.push_back(0);
      const auto* const at = &list[place];
      const auto position = list.cbegin() + static_cast<std::ptrdiff_t>(place);
      if (rest.empty()) {
        unsets() ? list.erase(position) : list.replace(position, std::move(*value().get("v")));
        continue;
      }
      if (at->is_value()) list.replace(position, std::move(*container_for(rest).get("v")));
      set_in(list[place], rest);
    }
  }

  /// Those that the first of `parts` chooses. The place after the last adds one.
  std::vector<std::size_t> places_in(const toml::array& list, KeyParts parts) const {
    const std::string_view part = without_brackets(parts.front());
    const std::optional<std::uint64_t> index = index_in(part);
    std::vector<std::size_t> places;
    for (std::size_t place = 0; place < list.size(); ++place) {
      const toml::node_view entry(list[place]);
      const std::string type = fmt::to_string(entry["type"].value_or(1.0));
      if (parts.front() == type && index != place && name_before(parts) == "material")
        refuse(
            fmt::format("material.{0} is unclear; write material.type{0} for that type, or material[{0}] for "
                        "that place, counted from 0",
                        type));
      const bool is_axis = entry.is_number() && place < 3 && part == std::string_view("xyz").substr(place, 1);
      if (part == "*" || is_axis ||
          (entry.is_table() && !index && (entry["name"] == part || part == "type" + type)))
        places.push_back(place);
    }
    if (!index) return places;
    if (*index >= list.size() + (unsets() ? 0 : 1))
      refuse(fmt::format("{} has {} entries, which count from 0", name_before(parts), list.size()));
    return {*index};
  }

  const std::string& name_before(KeyParts parts) const { return parts_[parts_.size() - parts.size() - 1]; }

  std::string origin_;
  std::vector<std::string> parts_;
  std::string value_;
};

}  // namespace

void apply_override(const std::string& setting, toml::table& document) {
  Override(setting).apply_to(document);
}

}  // namespace carom::io
