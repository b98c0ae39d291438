#include "run_log.hpp"

#include <fmt/format.h>

#include <utility>
#include <vector>

#include "io/stream/input_file.hpp"
#include "io/stream/numbers.hpp"

namespace carom::command {
namespace {

std::string without_last_column(const std::string& line) { return line.substr(0, line.rfind(',')); }

/// The step, the balls and the contacts.
io::Fields counts_in(std::string_view row) {
  io::Fields fields = io::split(row, ',');
  fields.resize(3);
  return fields;
}

}  // namespace

LogRow::LogRow(const World& world) {
  const Measures measures = world.measure();
  const auto if_volume = [&](double value) {
    return measures.volume > 0 ? std::optional(value) : std::nullopt;
  };
  std::vector<std::pair<std::string, std::optional<double>>> columns{
      {"time", world.time()},
      {"kinetic_energy", measures.kinetic_energy},
      {"rotational_energy", measures.rotational_energy},
      {"gravitational_energy", measures.gravitational_energy},
      {"elastic_energy", measures.elastic_energy},
      {"coordination_number", measures.coordination_number},
      {"packing_fraction", if_volume(measures.packing_fraction)}};
  for (std::size_t axis = 0; axis < 3; ++axis)
    columns.emplace_back(fmt::format("momentum_{}", "xyz"[axis]), measures.momentum[axis]);
  for (std::size_t k = 0; k < 9; ++k)
    columns.emplace_back(fmt::format("stress_{}{}", "xyz"[k / 3], "xyz"[k % 3]),
                         if_volume(measures.stress[k / 3][k % 3]));

  const std::vector<WallLoad> loads = world.mean_wall_loads();
  for (std::size_t wall = 0; wall < loads.size(); ++wall) {
    for (const auto& [name, vector] :
         {std::pair("force", loads[wall].force), std::pair("torque", loads[wall].torque)}) {
      for (std::size_t axis = 0; axis < 3; ++axis)
        columns.emplace_back(fmt::format("wall{}_{}_{}", wall, name, "xyz"[axis]), vector[axis]);
    }
  }
  for (const auto& [name, tallies] :
       {std::pair("pour", world.pour_tallies()), std::pair("outlet", world.outlet_tallies())}) {
    for (std::size_t k = 0; k < tallies.size(); ++k) {
      columns.emplace_back(fmt::format("{}{}_balls", name, k), tallies[k].balls);
      columns.emplace_back(fmt::format("{}{}_mass", name, k), tallies[k].mass);
    }
  }
  if (!world.options().bonds.empty()) columns.emplace_back("bonds", world.bond_count());
  columns.emplace_back("deepest_overlap", measures.deepest_overlap);

  header = "step,balls,contacts";
  text = fmt::format("{},{},{}", world.steps(), world.size(), world.contact_count());
  for (const auto& [name, value] : columns) {
    header += ',' + name;
    text += value ? fmt::format(",{}", *value) : ",";
  }
}

void RunLog::check_extension(const std::string& path) {
  const std::string extension = io::lowered(std::filesystem::path(path).extension().string());
  constexpr std::array kOthers{".toml", ".npy", ".h5", ".html", ".png", ".gz", ".stl", ".obj"};
  if (std::ranges::count(kOthers, extension) > 0 || io::frame_writer_for(path) != nullptr)
    throw Error(fmt::format("{}: a log is plain CSV, and no {} file; choose a name that ends in .csv", path,
                            extension));
}

RunLog::RunLog(std::string path, const LogRow& first_row, std::optional<std::uint64_t> first_step,
               const Job& job)
    : path_(std::move(path)), header_(first_row.header) {
  if (!first_step || !io::is_replaceable(path_) || !std::filesystem::exists(path_)) return;
  io::InputFile earlier(path_, io::InputFile::Gzip::never);
  const std::optional<std::string_view> first = earlier.next_line();
  if (!first) return;
  lacks_last_column_ = *first == without_last_column(header_);
  if (*first != header_ && !lacks_last_column_)
    earlier.fail("this log has other columns, so the resumed run cannot add to it; choose another name");
  if (job.is_renumbered)
    earlier.fail(
        "the scene numbers its walls, pours or outlets otherwise than this log's columns do, so the resumed "
        "run cannot add to it; choose another name");
  if (earlier.line_has_end()) kept_bytes_ = earlier.offset();
  for (auto line = earlier.next_line(); line && earlier.line_has_end(); line = earlier.next_line()) {
    const std::optional<std::uint64_t> step = io::parse_whole(line->substr(0, line->find(',')));
    if (step == first_step && !job.has_changed && counts_in(*line) != counts_in(first_row.text))
      earlier.fail_here(
          "this row has other balls or contacts than the checkpoint, so the resumed run cannot add to it; "
          "choose another name");
    cut_.add(step.value_or(0), *first_step);
    if (step && step < first_step && cut_.last == 0) kept_bytes_ = earlier.offset();
  }
}

void RunLog::begin() {
  file_ = std::make_unique<io::OutputFile>(path_, io::OutputFile::Growing{kept_bytes_});
  if (kept_bytes_ == 0) file_->write((lacks_last_column_ ? without_last_column(header_) : header_) + '\n');
}

void RunLog::sync() { file_->commit(); }

void RunLog::add(const LogRow& row) {
  file_->write((lacks_last_column_ ? without_last_column(row.text) : row.text) + '\n');
  file_->flush();
}

}  // namespace carom::command
