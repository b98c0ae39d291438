#include "carom/io/write.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "carom/error.hpp"
#include "io/fields.hpp"
#include "io/npy_header.hpp"
#include "io/output_file.hpp"
#include "io/quantity.hpp"
#include "parallel/float_mode.hpp"

namespace carom::io {
namespace {

enum class OutputFormat : unsigned char { csv, npy };

OutputFormat format_for(const std::filesystem::path& path) {
  std::string extension = path.extension().string();
  for (char& c : extension) c = ascii_lower(c);
  if (extension == ".npy") return OutputFormat::npy;
  if (extension == ".csv" || extension == ".txt" || extension.empty()) return OutputFormat::csv;
  throw Error(fmt::format("{}: cannot write {} files; use .csv or .npy", path.string(), extension));
}

template <class Number>
void write_bits(OutputFile& file, Number value) {
  file.write({reinterpret_cast<const char*>(&value), sizeof value});
}

/// The shortest digits that read back as `value`.
template <class Number>
void write_digits(OutputFile& file, Number value) {
  std::array<char, 32> digits{};
  file.write({digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr});
}

/// Visits the columns of a state file that follow the id, in order.
template <class Visit>
void for_each_column(const Balls& balls, Visit visit) {
  using enum Quantity;
  // Without balls, an empty column is a full one.
  const auto is_present = [&](const auto& column) { return !column.empty() || balls.size() == 0; };
  for (const auto& [quantity, column] : {std::pair{x, &balls.x},
                                         {y, &balls.y},
                                         {z, &balls.z},
                                         {radius, &balls.radius},
                                         {vx, &balls.vx},
                                         {vy, &balls.vy},
                                         {vz, &balls.vz},
                                         {wx, &balls.wx},
                                         {wy, &balls.wy},
                                         {wz, &balls.wz},
                                         {mass, &balls.mass}}) {
    if (is_geometry(quantity) || is_present(*column)) visit(quantity, *column);
  }
  if (is_present(balls.type)) visit(type, balls.type);
  if (is_present(balls.frozen)) visit(frozen, balls.frozen);
}

void check_column_lengths(const Balls& balls) {
  const auto check = [&](Quantity quantity, const auto& column) {
    if (column.size() == balls.size()) return;
    throw Error(
        fmt::format("column {} has {} rows for {} balls", name_of(quantity), column.size(), balls.size()));
  };
  if (!balls.id.empty()) check(Quantity::id, balls.id);
  for_each_column(balls, check);
}

void write_state_csv(OutputFile& file, const Balls& balls) {
  file.write(name_of(Quantity::id));
  for_each_column(balls,
                  [&](Quantity quantity, const auto&) { file.write(fmt::format(",{}", name_of(quantity))); });
  file.write("\n");
  for (std::size_t row = 0; row < balls.size(); ++row) {
    write_digits(file, balls.id.empty() ? Id{row} : balls.id[row]);
    for_each_column(balls, [&](Quantity, const auto& column) {
      file.write(",");
      write_digits(file, column[row]);
    });
    file.write("\n");
  }
}

void write_balls_npy(OutputFile& file, const Balls& balls) {
  file.write(npy_header_bytes("f8", balls.size(), 4));
  for (std::size_t row = 0; row < balls.size(); ++row)
    write_bits(file, std::array{balls.x[row], balls.y[row], balls.z[row], balls.radius[row]});
}

void write_pairs_csv(OutputFile& file, std::span<const Pair> pairs) {
  file.write("i,j\n");
  for (const auto [i, j] : pairs) {
    write_digits(file, i);
    file.write(",");
    write_digits(file, j);
    file.write("\n");
  }
}

void write_pairs_npy(OutputFile& file, std::span<const Pair> pairs) {
  file.write(npy_header_bytes("u4", pairs.size(), 2));
  for (const auto [i, j] : pairs) write_bits(file, std::array{i, j});
}

}  // namespace

void write_balls(const std::filesystem::path& path, const Balls& balls) {
  const parallel::StandardFloatMode float_mode;
  const auto write = format_for(path) == OutputFormat::npy ? write_balls_npy : write_state_csv;
  check_column_lengths(balls);
  OutputFile file(path);
  write(file, balls);
  file.commit();
}

void write_pairs(const std::filesystem::path& path, std::span<const Pair> pairs) {
  const auto write = format_for(path) == OutputFormat::npy ? write_pairs_npy : write_pairs_csv;
  OutputFile file(path);
  write(file, pairs);
  file.commit();
}

void check_writable(const std::filesystem::path& path) {
  format_for(path);
  OutputFile::check(path);
}

}  // namespace carom::io
