#include "report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

namespace carom::command {

void Report::add_count(std::string key, std::uint64_t count) {
  entries_.push_back({std::move(key), count, std::to_string(count)});
}

void Report::add_number(std::string key, double number) {
  entries_.push_back({std::move(key), number, fmt::format("{}", number)});
}

void Report::add_measurement(std::string key, double measurement) {
  const int decimals = measurement < 10 ? 3 : measurement < 1000 ? 1 : 0;
  entries_.push_back({std::move(key), measurement, fmt::format("{:.{}f}", measurement, decimals)});
}

void Report::add_text(std::string key, const std::string& text) {
  entries_.push_back({std::move(key), text, text});
}

void Report::add_digest(std::uint64_t digest) { add_text("digest", fmt::format("{:016x}", digest)); }

void Report::print(bool json) const { json ? print_json() : print_table(); }

void Report::print_json() const {
  nlohmann::ordered_json object;
  for (const Entry& entry : entries_)
    std::visit([&](const auto& value) { object[entry.key] = value; }, entry.value);
  fmt::print("{}\n", object.dump());
}

void Report::print_table() const {
  std::size_t width = 0;
  for (const Entry& entry : entries_) width = std::max(width, entry.key.size());
  for (const Entry& entry : entries_) {
    std::string label = entry.key;
    std::ranges::replace(label, '_', ' ');
    fmt::print("{:<{}}  {}\n", label, width, entry.shown);
  }
}

}  // namespace carom::command
