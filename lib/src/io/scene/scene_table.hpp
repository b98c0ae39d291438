#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "carom/vec3.hpp"

namespace carom::io {

/// One table of a scene file, and the only code that knows TOML. Each getter throws Error, naming the file,
/// line and key, if the key is missing or its value is of another kind or out of range.
class SceneTable {
 public:
  using Names = std::vector<std::string_view>;

  /// The top level of a file.
  static SceneTable open(const std::filesystem::path& path);

  /// Throws Error for any other key. Call it first, so that a misspelled key is not reported as missing.
  void allow_only(const Names& keys) const;
  bool has(std::string_view key) const;
  bool has_text(std::string_view key) const;
  bool has_table(std::string_view key) const;
  /// The only one of `keys` that the table has.
  std::string_view one_of(const Names& keys) const;

  /// [key]; an empty table if there is none.
  SceneTable table(std::string_view key) const;
  /// Every [[key]].
  std::vector<SceneTable> tables(std::string_view key) const;

  double number(std::string_view key) const;
  double positive(std::string_view key) const;
  double not_negative(std::string_view key) const;
  Vec3 vector(std::string_view key) const;
  std::vector<double> numbers(std::string_view key) const;
  /// False if it is missing.
  bool flag(std::string_view key) const;
  std::uint64_t whole(std::string_view key) const;
  std::vector<std::uint64_t> wholes(std::string_view key) const;
  std::string text(std::string_view key) const;
  /// A string that names a file, relative to the scene file.
  std::filesystem::path path(std::string_view key) const;
  /// A string that is one of `names`, as its place among them.
  std::size_t choice(std::string_view key, const Names& names) const;

  template <class T>
  std::optional<T> if_given(std::string_view key, T (SceneTable::*getter)(std::string_view) const) const {
    return has(key) ? std::optional((this->*getter)(key)) : std::nullopt;
  }

  /// Leaves `value` at its default if the key is missing.
  template <class T>
  void update(T& value, std::string_view key, T (SceneTable::*getter)(std::string_view) const) const {
    value = if_given(key, getter).value_or(value);
  }

  /// Runs one of the engine's own checks, and gives it "<file>:<line>: <table>.<key>" as the name to use.
  void check(std::string_view key, const std::function<void(const std::string& name)>& test) const;

  /// Throws Error as "<file>:<line>: <table>.<key> <problem>".
  [[noreturn]] void refuse(std::string_view key, std::string_view problem) const;

 private:
  struct Node;

  explicit SceneTable(std::shared_ptr<const Node> node) : node_(std::move(node)) {}

  std::shared_ptr<const Node> node_;
};

}  // namespace carom::io
