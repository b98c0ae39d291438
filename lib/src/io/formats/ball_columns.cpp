#include "io/formats/ball_columns.hpp"

#include <fmt/format.h>

#include "carom/error.hpp"

namespace carom::io {

void check_column_lengths(const Balls& balls) {
  const auto check = [&](Quantity quantity, const auto& column) {
    if (column.size() == balls.size()) return;
    throw Error(
        fmt::format("column {} has {} rows for {} balls", name_of(quantity), column.size(), balls.size()));
  };
  if (!balls.id.empty()) check(Quantity::id, balls.id);
  for_each_column(balls, check);
}

void write_rows(OutputFile& file, const Balls& balls, std::string_view prefix, std::string_view separator) {
  for (std::size_t row = 0; row < balls.size(); ++row) {
    file.write(prefix);
    write_digits(file, id_of(balls, row));
    for_each_column(balls, [&](Quantity, const auto& column) {
      file.write(separator);
      write_digits(file, column[row]);
    });
    file.write("\n");
  }
}

}  // namespace carom::io
