#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "carom/shapes.hpp"
#include "carom/vec3.hpp"
#include "io/scene/key_hints.hpp"

namespace carom::io {

/// One table of a scene file. Each getter throws Error, naming the file,
/// line and key, if the key is missing or its value is of another kind.
class SceneTable {
 public:
  /// The top level of a file. `directory` must outlive all its tables.
  static SceneTable open(const std::filesystem::path& path, const std::vector<std::string>& overrides,
                         const KeyDirectory& directory);

  /// Throws Error for any other key. Call it first, so that a misspelled key is not reported as missing.
  void allow_only(const Names& keys) const;
  bool has(std::string_view key) const;
  bool has_text(std::string_view key) const;
  bool has_list(std::string_view key) const;
  bool has_table(std::string_view key) const;
  /// The only one of `keys` that the table has.
  std::string_view one_of(const Names& keys) const;

  /// [key]; an empty table if there is none.
  SceneTable table(std::string_view key) const;
  /// Every [[key]].
  std::vector<SceneTable> tables(std::string_view key) const;

  double number(std::string_view key) const;
  Vec3 vector(std::string_view key) const;
  std::vector<double> numbers(std::string_view key) const;
  /// Of four numbers each: [[0, 0, 0, 1], [1, 0, 0, 1]].
  std::vector<Sphere> balls(std::string_view key) const;
  bool flag(std::string_view key) const;
  std::uint64_t whole(std::string_view key) const;
  std::vector<std::uint64_t> wholes(std::string_view key) const;
  /// Of whole numbers: [[0, 1], [1, 2]].
  std::vector<std::array<std::uint64_t, 2>> pairs(std::string_view key) const;
  std::string text(std::string_view key) const;
  std::vector<std::string> texts(std::string_view key) const;
  /// A string that names a file, relative to the scene file, or in an override to the present folder.
  std::filesystem::path path(std::string_view key) const;
  /// A string that is one of `names` in any letter case, as its place among them.
  std::size_t choice(std::string_view key, const Names& names) const;
  /// One of those, or a list.
  std::vector<std::size_t> choices(std::string_view key, const Names& names) const;

  /// "<file>:<line>: <table>.<key>", for the engine's own checks to begin their messages with.
  std::string name_of(std::string_view key) const;

  /// Throws Error as "<file>:<line>: <table>.<key> <problem>".
  [[noreturn]] void refuse(std::string_view key, std::string_view problem) const;

 private:
  struct Node;

  explicit SceneTable(std::shared_ptr<const Node> node) : node_(std::move(node)) {}

  std::size_t place_among(std::string_view key, const std::string& typed, const Names& names) const;
  /// Also says so if the value is only in quotes.
  [[noreturn]] void refuse_kind(std::string_view key, std::string_view kind) const;

  std::shared_ptr<const Node> node_;
};

}  // namespace carom::io
