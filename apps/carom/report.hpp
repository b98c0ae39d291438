#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "carom/results/thread_stats.hpp"

namespace carom::command {

/// A subcommand's results, in order: as a table for people, or as one JSON object with the same keys.
class Report {
 public:
  void add_count(std::string key, std::uint64_t count);
  /// A result, shown in digits that read back to the same bits. JSON has null for none.
  void add_number(std::string key, std::optional<double> number);
  /// A time or a rate, which the table rounds.
  void add_measurement(std::string key, double measurement);
  void add_flag(std::string key, bool flag);
  void add_text(std::string key, const std::string& text);
  /// An array in JSON. The table leaves them out, since people have read them on standard error.
  void add_sentences(std::string key, std::vector<std::string> sentences);
  /// As 16 hexadecimal digits in a string, since JSON's readers round large numbers.
  void add_digest(std::uint64_t digest);
  /// Reports with like keys: an array of objects, or a table with a column for each key.
  void add_rows(std::string key, const std::vector<Report>& rows);

  /// Without its tables.
  void add_entries_of(const Report& other) {
    entries_.insert(entries_.end(), other.entries_.begin(), other.entries_.end());
  }

  void print(bool json) const;
  std::string as_json() const;
  /// Of the table with that key.
  std::string as_csv(const std::string& key) const;

 private:
  struct Entry {
    std::string key;
    std::variant<std::uint64_t, double, bool, std::string> value;
    std::string shown;
  };
  struct Table {
    std::string key;
    std::vector<std::vector<Entry>> rows;

    /// Of all rows, in the order in which they first come.
    std::vector<std::string> keys() const;
  };

  void print_entries() const;
  static void print_table(const Table& table);

  std::vector<Entry> entries_;
  std::vector<Table> tables_;
  std::vector<std::pair<std::string, std::vector<std::string>>> sentences_;
};

void add_thread_use(Report& report, const ThreadStats& stats);

/// With a replacement character for each byte that is not valid, as a file's name may have.
std::string as_utf8(const std::string& text);

/// On standard error.
void print_notes(const std::vector<std::string>& notes);

}  // namespace carom::command
