#include "run_log.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "dynamics/step/engine.hpp"
#include "io/stream/input_file.hpp"
#include "io/stream/numbers.hpp"
#include "walls/wall_changes.hpp"

namespace carom::command {
namespace {

std::string without_last_column(const std::string& line) { return line.substr(0, line.rfind(',')); }

/// The step, the balls and the contacts.
io::Fields counts_in(std::string_view row) {
  io::Fields fields = io::split(row, ',');
  fields.resize(3);
  return fields;
}

using Columns = std::vector<std::pair<std::string, std::optional<double>>>;

/// What a run has once all its stages have begun, so that its log has the same columns throughout.
struct Inventory {
  explicit Inventory(const WorldOptions& options)
      : walls(options.walls.size()),
        pours(options.pours.size()),
        outlets(options.outlets.size()),
        has_bonds(!options.bonds.empty()),
        has_cell(options.domain.period != Vec3{} && !options.stages.empty()) {
    for (const Stage& stage : options.stages) {
      walls += std::ranges::count_if(stage.walls, walls::has_shape);
      pours += stage.pours.size();
      outlets += stage.outlets.size();
      has_bonds = has_bonds || !stage.bonds.empty();
    }
  }

  std::size_t walls, pours, outlets;
  bool has_bonds, has_cell;
};

void add_walls(const World& world, std::size_t count, Columns& columns) {
  const dynamics::Walls& walls = dynamics::Engine::of(world).snapshot().walls;
  const std::vector<WallLoad> loads = world.mean_wall_loads();
  for (std::size_t wall = 0; wall < count; ++wall) {
    const bool is_there = wall < loads.size();
    const auto add = [&](const char* name, Vec3 vector) {
      for (std::size_t axis = 0; axis < 3; ++axis)
        columns.emplace_back(fmt::format("wall{}_{}_{}", wall, name, "xyz"[axis]), vector[axis]);
    };
    add("force", is_there ? loads[wall].force : Vec3{});
    add("torque", is_there ? loads[wall].torque : Vec3{});
    if (!walls.are_steady() || !world.options().stages.empty())
      add("shift", is_there ? walls.all()[wall].shift() : Vec3{});
  }
}

void add_flows(const char* name, std::vector<Tally> tallies, std::size_t count, Columns& columns) {
  tallies.resize(count);
  for (std::size_t k = 0; k < count; ++k) {
    columns.emplace_back(fmt::format("{}{}_balls", name, k), tallies[k].balls);
    columns.emplace_back(fmt::format("{}{}_mass", name, k), tallies[k].mass);
  }
}

}  // namespace

LogRow::LogRow(const World& world) {
  const Measures measures = world.measure();
  const auto if_volume = [&](double value) {
    return measures.volume > 0 ? std::optional(value) : std::nullopt;
  };
  Columns columns{{"time", world.time()},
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

  const Inventory inventory(world.options());
  add_walls(world, inventory.walls, columns);
  add_flows("pour", world.pour_tallies(), inventory.pours, columns);
  add_flows("outlet", world.outlet_tallies(), inventory.outlets, columns);
  if (inventory.has_cell || dynamics::Engine::of(world).state().cell) {
    const Domain& cell = world.options().domain;
    for (std::size_t axis = 0; axis < 3; ++axis)
      columns.emplace_back(fmt::format("period_{}", "xyz"[axis]), cell.period[axis]);
    columns.insert(columns.end(), {{"tilt_xy", cell.xy}, {"tilt_xz", cell.xz}, {"tilt_yz", cell.yz}});
  }
  if (inventory.has_bonds) columns.emplace_back("bonds", world.bond_count());
  if (!world.options().stages.empty())
    columns.emplace_back(
        "stage", std::max<std::size_t>(dynamics::Engine::of(world).state().stages.starts.size(), 1) - 1);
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
