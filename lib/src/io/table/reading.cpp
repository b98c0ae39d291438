#include "io/table/reading.hpp"

#include <fmt/format.h>

#include "io/stream/numbers.hpp"

namespace carom::io {

std::string Reading::option(std::string_view name, std::string_view value) const {
  if (caller == Caller::command) {
    // After a space, a value with a leading dash would pass for a flag.
    return fmt::format("--{}{}{}", name, value.empty() ? "" : value.starts_with('-') ? "=" : " ", value);
  }
  const std::string shown = value.empty()         ? "..."
                            : parse_number(value) ? std::string(value)
                                                  : fmt::format("\"{}\"", value);
  return caller == Caller::python
             ? fmt::format("{}={}", name, shown)
             : fmt::format("{}.{} = {}", name == "periodic" ? "world" : "balls", name, shown);
}

}  // namespace carom::io
