#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "io/stream/input_file.hpp"
#include "io/stream/numbers.hpp"
#include "io/table/reading.hpp"

namespace carom::io {

/// With any marks, for when it is not yet known which of them is decimal.
bool looks_like_number(std::string_view field);

/// Finds out whether a table's numbers have decimal points or decimal commas. 1,000 could be either, so it is
/// read as 1 for the time being, and some other number must show that to be right.
class DecimalMark {
 public:
  /// Throws Error for an unknown ReadOptions::decimal.
  DecimalMark(const InputFile& file, const Reading& reading, char separator);

  /// kNoMark until it is certain.
  char settled() const { return is_settled_ ? mark_ : kNoMark; }

  /// A field of the file's latest line, with a decimal point and no thousands separator. Throws Error if it
  /// has another mark than earlier ones.
  std::string plain(std::string_view field);

  /// Throws Error if the table has ended, and a number could still be a thousand times larger.
  void check_settled() const;

 private:
  void learn_from(std::string_view field);
  std::string advice() const;

  const InputFile& file_;
  const Reading& reading_;
  char separator_;
  char mark_ = kNoMark;
  bool is_settled_ = false;
  /// Whether the other mark is known to group thousands.
  bool has_thousands_ = false;
  /// The first number with a mark.
  std::string doubt_;
  std::size_t doubt_line_ = 0;
};

}  // namespace carom::io
