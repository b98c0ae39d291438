#include "report.hpp"

#include <fmt/format.h>

#include <fmt/ranges.h>
#include <algorithm>
#include <cmath>
#include <iomanip>
#include <nlohmann/json.hpp>
#include <sstream>
#include <utility>

namespace carom::command {
namespace {

std::string label_of(std::string key) {
  std::ranges::replace(key, '_', ' ');
  return key;
}

template <class Number>
std::string as_cell(Number number) {
  return fmt::format("{}", number);
}

std::string as_cell(const std::string& text) {
  std::ostringstream cell;
  // A spreadsheet would take a text that begins like a formula for one.
  cell << std::quoted(text.find_first_of("=+-@") == 0 ? "'" + text : text, '"', '"');
  return cell.str();
}

}  // namespace

void Report::add_count(std::string key, std::uint64_t count) {
  entries_.push_back({std::move(key), count, std::to_string(count)});
}

void Report::add_number(std::string key, std::optional<double> number) {
  entries_.push_back({std::move(key), number.value_or(NAN), number ? fmt::format("{}", *number) : "none"});
}

void Report::add_measurement(std::string key, double measurement) {
  const int decimals = measurement < 10 ? 3 : measurement < 1000 ? 1 : 0;
  entries_.push_back({std::move(key), measurement, fmt::format("{:.{}f}", measurement, decimals)});
}

void Report::add_flag(std::string key, bool flag) {
  entries_.push_back({std::move(key), flag, flag ? "yes" : "no"});
}

void Report::add_text(std::string key, const std::string& text) {
  entries_.push_back({std::move(key), text, text});
}

void Report::add_sentences(std::string key, std::vector<std::string> sentences) {
  sentences_.emplace_back(std::move(key), std::move(sentences));
}

void Report::add_digest(std::uint64_t digest) { add_text("digest", fmt::format("{:016x}", digest)); }

void Report::add_rows(std::string key, const std::vector<Report>& rows) {
  tables_.push_back({std::move(key), {}});
  for (const Report& row : rows) tables_.back().rows.push_back(row.entries_);
}

void Report::print(bool json) const {
  if (json) {
    fmt::print("{}", as_json());
    return;
  }
  for (const Table& table : tables_) print_table(table);
  print_entries();
}

std::string Report::as_json() const {
  const auto object_of = [](const std::vector<Entry>& entries) {
    nlohmann::ordered_json object;
    for (const Entry& entry : entries)
      std::visit([&](const auto& value) { object[entry.key] = value; }, entry.value);
    return object;
  };
  nlohmann::ordered_json object = object_of(entries_);
  for (const Table& table : tables_)
    for (const auto& row : table.rows) object[table.key].push_back(object_of(row));
  for (const auto& [key, sentences] : sentences_) object[key] = sentences;
  return object.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

std::string Report::as_csv(const std::string& key) const {
  const Table& table = *std::ranges::find(tables_, key, &Table::key);
  const std::vector<std::string> keys = table.keys();
  std::string text = fmt::format("{}\n", fmt::join(keys, ","));
  for (const std::vector<Entry>& row : table.rows) {
    std::vector<std::string> cells(keys.size());
    for (const Entry& entry : row)
      cells[std::ranges::find(keys, entry.key) - keys.begin()] =
          std::visit([](const auto& value) { return as_cell(value); }, entry.value);
    text += fmt::format("{}\n", fmt::join(cells, ","));
  }
  return text;
}

std::vector<std::string> Report::Table::keys() const {
  std::vector<std::string> all;
  for (const auto& row : rows)
    for (const Entry& entry : row)
      if (std::ranges::count(all, entry.key) == 0) all.push_back(entry.key);
  return all;
}

void Report::print_entries() const {
  std::size_t width = 0;
  for (const Entry& entry : entries_) width = std::max(width, entry.key.size());
  for (const Entry& entry : entries_) fmt::print("{:<{}}  {}\n", label_of(entry.key), width, entry.shown);
}

void Report::print_table(const Table& table) {
  const std::vector<std::string> keys = table.keys();
  std::vector<std::string> lines(1 + table.rows.size());
  for (const std::string& key : keys) {
    std::vector<std::string> cells = {label_of(key)};
    for (const auto& row : table.rows) {
      const auto entry = std::ranges::find(row, key, &Entry::key);
      cells.push_back(entry == row.end() ? "-" : entry->shown);
    }
    const std::size_t width = std::ranges::max(cells, {}, &std::string::size).size();
    for (std::size_t k = 0; k < lines.size(); ++k)
      lines[k] += key == keys.front() ? fmt::format("{:<{}}", cells[k], width)
                                      : fmt::format("  {:>{}}", cells[k], width);
  }
  for (const std::string& line : lines) fmt::print("{}\n", line);
  fmt::print("\n");
}

void add_thread_use(Report& report, const ThreadStats& stats) {
  report.add_count("threads_used", stats.threads);
  report.add_measurement("busy_milliseconds", 1e3 * stats.busy_seconds);
  report.add_measurement("idle_milliseconds", 1e3 * stats.idle_seconds);
  report.add_measurement("serial_milliseconds", 1e3 * stats.serial_seconds);
}

std::string as_utf8(const std::string& text) {
  return nlohmann::json::parse(
      nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

void print_notes(const std::vector<std::string>& notes) {
  for (const std::string& note : notes) fmt::print(stderr, "carom: note: {}\n", note);
}

}  // namespace carom::command
