#pragma once

#include <string>
#include <string_view>

#include "carom/io/read.hpp"
#include "options/fields.hpp"

namespace carom::io {

/// ReadOptions, and what the readers must know of whoever asks.
struct Reading : ReadOptions {
  /// Where the user can give an option.
  enum class Caller : unsigned char { command, scene, python };

  Caller caller = Caller::command;
  /// Whether the caller says which axes repeat, so that a file need not.
  bool gives_domain = false;
  /// Whether a result names balls by their ids, also with `geometry_only`.
  bool needs_ids = false;

  /// As the user would write it: "--frame 3", "balls.frame = 3" or "frame=3".
  std::string option(std::string_view name, std::string_view value = {}) const;
};

}  // namespace carom::io

template <>
inline constexpr auto carom::options::kDeclared<carom::io::ReadOptions> = declare(
    "ReadOptions", "", field("radius", &io::ReadOptions::radius, {check_length}),
    field("columns", &io::ReadOptions::columns), field("format", &io::ReadOptions::format),
    field("frame", &io::ReadOptions::frame, {.key = kNoKey}), field("decimal", &io::ReadOptions::decimal));
