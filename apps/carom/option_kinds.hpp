// The kinds of value that options take.
#pragma once

#include <CLI/CLI.hpp>
#include <algorithm>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/stream/numbers.hpp"
#include "io/stream/text.hpp"

namespace carom::command {

inline constexpr std::uint64_t kAnyCount = std::numeric_limits<std::uint64_t>::max();

// CLI11's own conversions round twice, through long double, and take 010 for octal.
inline std::uint64_t count_in(std::string_view text, const std::string& name, std::uint64_t least,
                              std::uint64_t most) {
  const auto count = io::parse_whole(text);
  if (count && *count >= least && *count <= most) return *count;
  throw CLI::ValidationError(
      name, '"' + std::string(text) + "\" is not a whole number from " + std::to_string(least) +
                (most == kAnyCount ? " up to the limit of 2^53, or of 2^64 - 1 in plain digits"
                                   : " to " + std::to_string(most)));
}

template <class Target>
CLI::Option* add_count(CLI::App& command, const std::string& name, Target& target, const std::string& help,
                       std::uint64_t least = 0, std::uint64_t most = kAnyCount) {
  const auto store = [=, &target](const std::string& text) {
    target = static_cast<Target>(count_in(text, name, least, most));
  };
  return command.add_option_function<std::string>(name, store, help)->type_name("N");
}

/// Positive ones, with commas between them.
inline CLI::Option* add_counts(CLI::App& command, const std::string& name, std::vector<std::uint64_t>& target,
                               const std::string& help, std::uint64_t most = kAnyCount) {
  const auto store = [=, &target](const std::string& text) {
    for (const std::string_view part : io::split(text, ',')) target.push_back(count_in(part, name, 1, most));
  };
  return command.add_option_function<std::string>(name, store, help)->type_name("N,N,...");
}

/// The library checks the range.
template <class Target>
CLI::Option* add_length(CLI::App& command, const std::string& name, Target& target, const std::string& help) {
  const auto store = [=, &target](const std::string& text) {
    const auto length = io::parse_number(text);
    if (!length) throw CLI::ValidationError(name, '"' + text + "\" is not a number");
    const double value = *length;
    target = value;
  };
  return command.add_option_function<std::string>(name, store, help)->type_name("LENGTH");
}

inline CLI::Option* add_path(CLI::App& command, const std::string& name, std::optional<std::string>& target,
                             const std::string& help) {
  const auto store = [&target](const std::string& text) { target = text; };
  return command.add_option_function<std::string>(name, store, help)->type_name("FILE");
}

/// One that may be repeated. CLI11's own lists would take apart a text in brackets.
inline CLI::Option* add_texts(CLI::App& command, const std::string& name, std::vector<std::string>& target,
                              const std::string& help) {
  const auto store = [&target](const std::string& text) { target.push_back(text); };
  return command.add_option_function<std::string>(name, store, help + "; may be repeated")
      ->trigger_on_parse();
}

/// Stores the place of the given name among `names`.
template <class Target>
void add_choice(CLI::App& command, const std::string& name, std::optional<Target>& target,
                const std::vector<std::string>& names, const std::string& help) {
  const auto store = [=, &target](const std::string& text) {
    target = static_cast<Target>(std::ranges::find(names, text) - names.begin());
  };
  command.add_option_function<std::string>(name, store, help)
      ->transform(CLI::IsMember(names, CLI::ignore_case))
      ->type_name("NAME");
}

}  // namespace carom::command
