#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace carom::command {

/// A subcommand's results, in order: as a table for people, or as one JSON object with the same keys.
class Report {
 public:
  void add_count(std::string key, std::uint64_t count);
  /// A result, shown in digits that read back to the same bits.
  void add_number(std::string key, double number);
  /// A time or a rate, which the table rounds.
  void add_measurement(std::string key, double measurement);
  void add_text(std::string key, const std::string& text);
  /// As 16 hexadecimal digits in a string, since JSON's readers round large numbers.
  void add_digest(std::uint64_t digest);

  void print(bool json) const;

 private:
  struct Entry {
    std::string key;
    std::variant<std::uint64_t, double, std::string> value;
    std::string shown;
  };

  void print_json() const;
  void print_table() const;

  std::vector<Entry> entries_;
};

}  // namespace carom::command
