#include "carom/io/write.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <tuple>

#include "carom/error.hpp"
#include "io/formats/ball_columns.hpp"
#include "io/formats/frame_writers.hpp"
#include "io/formats/npy_header.hpp"
#include "io/formats/writable.hpp"
#include "io/stream/text.hpp"
#include "parallel/float_mode.hpp"

namespace carom::io {
namespace {

/// Otherwise the file is CSV.
bool is_array(const std::filesystem::path& path, Content content) {
  const std::string extension = lowered(path.extension().string());
  if (extension == ".npy" || extension == ".csv" || extension == ".txt" || extension.empty())
    return extension == ".npy";
  throw Error(fmt::format("{}: cannot write {} files; use .csv or .npy{}", path.string(), extension,
                          content == Content::balls ? ", or else .xyz, .dump, .data or .vtk" : ""));
}

template <class... Numbers>
void write_record(OutputFile& file, bool as_bits, Numbers... values) {
  if (as_bits) return (file.write({reinterpret_cast<const char*>(&values), sizeof values}), ...);
  std::string_view separator;
  ((file.write(std::exchange(separator, ",")), write_digits(file, values)), ...);
  file.write("\n");
}

void write_state_csv(OutputFile& file, const FrameView& frame) {
  file.write(name_of(Quantity::id));
  for_each_column(frame.balls,
                  [&](Quantity quantity, const auto&) { file.write(fmt::format(",{}", name_of(quantity))); });
  file.write("\n");
  for (std::size_t row = 0; row < frame.balls.size(); ++row) {
    write_digits(file, id_of(frame.balls, row));
    for_each_column(frame.balls, [&](Quantity, const auto& column) {
      file.write(",");
      write_digits(file, column[row]);
    });
    file.write("\n");
  }
}

void write_balls_npy(OutputFile& file, const FrameView& frame) {
  const Balls& balls = frame.balls;
  file.write(npy_header_bytes(npy_type("f8"), fmt::format("{}, 4", balls.size())));
  for (std::size_t row = 0; row < balls.size(); ++row)
    write_record(file, true, balls.x[row], balls.y[row], balls.z[row], balls.radius[row]);
}

FrameWriter ball_writer_for(const std::filesystem::path& path) {
  if (const FrameWriter writer = frame_writer_for(path)) return writer;
  return is_array(path, Content::balls) ? write_balls_npy : write_state_csv;
}

/// Fields are doubles, but for the first, which have `types`.
std::string records_header(bool as_array, std::initializer_list<const char*> names,
                           std::initializer_list<const char*> types, std::size_t count) {
  if (!as_array) return fmt::format("{}\n", fmt::join(names, ","));
  std::string fields;
  const auto* type = types.begin();
  for (const char* name : names)
    fields += fmt::format("('{}', {}), ", name, npy_type(type != types.end() ? *type++ : "f8"));
  return npy_header_bytes('[' + fields + ']', fmt::format("{},", count));
}

}  // namespace

FrameWriter frame_writer_for(const std::filesystem::path& path) {
  const std::string extension = lowered(path.extension().string());
  if (extension == ".xyz" || extension == ".extxyz") return write_xyz;
  if (extension == ".dump" || extension == ".lammpstrj") return write_lammps_dump;
  if (extension == ".data" || extension == ".lmp") return write_lammps_data;
  return extension == ".vtk" ? write_vtk : nullptr;
}

void write_balls(const std::filesystem::path& path, const Balls& balls, const Domain& domain,
                 std::uint64_t step, double time) {
  const parallel::StandardFloatMode float_mode;
  const FrameWriter write = ball_writer_for(path);
  check_column_lengths(balls);
  LammpsNumbering numbering;
  numbering.admit(balls, true);
  OutputFile file(path);
  write(file, {balls, domain, step, time, numbering});
  file.commit();
}

void write_pairs(const std::filesystem::path& path, std::span<const Pair> pairs, std::span<const Id> ids) {
  const bool as_array = is_array(path, Content::pairs);
  const bool with_ids = !as_array && !ids.empty();
  OutputFile file(path);
  file.write(as_array   ? npy_header_bytes(npy_type("u4"), fmt::format("{}, 2", pairs.size()))
             : with_ids ? "i,j,id_i,id_j\n"
                        : "i,j\n");
  for (const auto [i, j] : pairs) {
    if (with_ids && std::max(i, j) >= ids.size())
      throw Error(fmt::format("row {} has no id", std::max(i, j)));
    with_ids ? write_record(file, false, i, j, ids[i], ids[j]) : write_record(file, as_array, i, j);
  }
  file.commit();
}

void write_contacts(const std::filesystem::path& path, std::span<const LiveContact> contacts) {
  const parallel::StandardFloatMode float_mode;
  const bool as_array = is_array(path, Content::contacts);
  OutputFile file(path);
  file.write(records_header(
      as_array, {"a", "b", "with_wall", "nx", "ny", "nz", "depth", "x", "y", "z", "fx", "fy", "fz"},
      {"u8", "u8", "u1"}, contacts.size()));
  for (const auto& [key, normal, depth, point, force] : contacts) {
    write_record(file, as_array, key.a, key.b, static_cast<std::uint8_t>(key.with_wall), normal.x, normal.y,
                 normal.z, depth, point.x, point.y, point.z, force.x, force.y, force.z);
  }
  file.commit();
}

void write_bonds(const std::filesystem::path& path, std::span<const Bond> bonds) {
  const parallel::StandardFloatMode float_mode;
  const bool as_array = is_array(path, Content::contacts);
  OutputFile file(path);
  file.write(records_header(as_array,
                            {"a", "b", "kind", "rest_length", "length", "fx", "fy", "fz", "mx", "my", "mz",
                             "tensile_stress", "shear_stress"},
                            {"u8", "u8", "u8"}, bonds.size()));
  for (const auto& [a, b, kind, rest_length, length, force, moment, tension, shear] : bonds)
    write_record(file, as_array, a, b, kind, rest_length, length, force.x, force.y, force.z, moment.x,
                 moment.y, moment.z, tension, shear);
  file.commit();
}

void check_extension(const std::filesystem::path& path, Content content) {
  if (content == Content::field) {
    if (const std::string extension = lowered(path.extension().string());
        extension != ".csv" && extension != ".vtk")
      throw Error(path.string() + ": a field's name must end in .csv or .vtk");
  } else if (content != Content::balls || frame_writer_for(path) == nullptr)
    is_array(path, content);
}

}  // namespace carom::io
