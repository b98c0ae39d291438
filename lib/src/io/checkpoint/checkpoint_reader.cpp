#include "io/checkpoint/checkpoint_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "carom/error.hpp"
#include "dynamics/observe/digest.hpp"
#include "dynamics/restoring.hpp"
#include "dynamics/staging/stage_changes.hpp"
#include "dynamics/staging/staged_run.hpp"
#include "geometry/columns.hpp"
#include "io/checkpoint/layout.hpp"
#include "io/checkpoint/settings.hpp"
#include "io/stream/naming_file.hpp"
#include "parallel/float_mode.hpp"

namespace carom::io {
namespace {

constexpr std::uint64_t kMostSettingsBytes = 1 << 28;

template <class Row>
std::vector<Row> read_doubles(const Hdf5File& file, const std::string& name, std::uint64_t first,
                              std::uint64_t count) {
  const std::vector<double> numbers = file.read<double>(name, first, count, sizeof(Row) / sizeof(double));
  std::vector<Row> rows(count);
  if (count > 0) std::memcpy(static_cast<void*>(rows.data()), numbers.data(), count * sizeof(Row));
  return rows;
}

std::vector<ContactKey> read_keys(const Hdf5File& file, const std::string& name, std::uint64_t first,
                                  std::uint64_t count) {
  const std::vector<std::uint64_t> numbers = file.read<std::uint64_t>(name, first, count, kKeyWidth);
  std::vector<ContactKey> keys;
  for (std::size_t k = 0; k < numbers.size(); k += kKeyWidth)
    keys.push_back(
        {numbers[k], numbers[k + 1] != 0, numbers[k + 2], static_cast<std::uint32_t>(numbers[k + 3])});
  return keys;
}

std::vector<dynamics::ContactTable::Column> contact_columns_of(const Hdf5File& file) {
  constexpr std::uint64_t kMostNumbersOfAContact = 4096;
  std::vector<dynamics::ContactTable::Column> columns;
  std::uint64_t numbers = 0;
  for (const std::string& name : file.names_in(kContactGroup)) {
    if (name == "key") continue;
    const std::string dataset = kContactGroup + ("/" + name);
    const std::uint64_t width = file.width(dataset);
    if (width > kMostNumbersOfAContact - numbers)
      file.fail("a contact has more than the limit of 4,096 numbers");
    numbers += width;
    columns.push_back({name, width});
  }
  return columns;
}

/// Calls `read(first, count)` for runs of rows that together are `count` from `first` on.
template <class Read>
void in_pieces(std::uint64_t first, std::uint64_t count, const Read& read) {
  const std::uint64_t most = dynamics::StatePiece::usual_size(count);
  for (std::uint64_t done = 0; done < count; done += most) read(first + done, std::min(most, count - done));
}

}  // namespace

bool is_hdf5(std::string_view start) { return start.starts_with("\x89HDF\r\n\x1a\n"); }

bool is_checkpoint(const std::filesystem::path& path) {
  std::error_code missing;
  if (!std::filesystem::is_regular_file(path, missing)) return false;
  std::array<char, 8> start{};
  const CFile file(std::fopen(path.c_str(), "rbe"));
  return file && is_hdf5({start.data(), std::fread(start.data(), 1, start.size(), file.get())});
}

CheckpointReader::CheckpointReader(const std::filesystem::path& path) : name_(path), file_(path) {
  const parallel::StandardFloatMode float_mode;
  if (!file_.has_attribute(kVersionKey)) file_.fail("this HDF5 file is no checkpoint of carom's");
  const std::uint64_t version = file_.get(kVersionKey);
  if (version > kCheckpointVersion)
    file_.fail(fmt::format("the checkpoint has format version {}, and this carom reads up to {}", version,
                           kCheckpointVersion));
  const std::vector<std::string> of_balls = file_.names_in("balls");
  predates_half_steps_ = std::ranges::count(of_balls, "half_step") == 0;
  const auto rows = [&](const char* dataset) {
    return has_dataset(version, predates_half_steps_, dataset) ? file_.rows(dataset) : 0;
  };
  std::tie(balls_, external_forces_) = std::pair(rows("balls/id"), rows("balls/external_force"));
  std::tie(external_torques_, half_steps_) =
      std::pair(rows("balls/external_torque"), rows("balls/half_step"));
  if (std::ranges::count(of_balls, "clump") > 0)
    std::tie(members_, clumps_) = std::pair(rows("balls/clump"), rows("clumps/key"));
  contact_columns_ = contact_columns_of(file_);
  std::tie(contacts_, begun_, events_) = std::tuple(rows("contacts/key"), rows("begun"), rows("events/key"));
  if (rows("settings") > kMostSettingsBytes) file_.fail("the settings are longer than the limit of 256 MiB");
  const std::vector<std::uint8_t> text = file_.read<std::uint8_t>("settings", 0, rows("settings"));
  naming_file(name_,
              [&] { read_settings({text.begin(), text.end()}, summary_.options, summary_.state, record_); });
  if (file_.has_attribute("last_step")) summary_.last_step = file_.get("last_step");
  for_each_mesh(summary_.options, [&](const std::string& dataset, Mesh& mesh) {
    mesh.triangles = read_doubles<Triangle>(file_, dataset, 0, file_.rows(dataset));
  });
  for_each_sampled_field(summary_.state, [&](const std::string& dataset, std::vector<double>& sums) {
    sums = file_.read<double>(dataset, 0, file_.rows(dataset));
  });
  for (std::size_t wall = 0; wall < record_.walls.size(); ++wall)
    record_.walls[wall].shape = summary_.options.walls[wall].shape;
  naming_file(name_, [&] { migrate(summary_, record_, version); });
  if (std::exchange(record_.has_failed, false))
    summary_.notes.push_back(
        name_ + " holds the step at which its run failed, so nothing that follows from it can be trusted");
}

WorldOptions CheckpointReader::options_with(int threads, std::shared_ptr<const CustomLaw> custom_law) const {
  WorldOptions options = summary_.options;
  options.threads = threads;
  if (!custom_law) return options;
  if (!options.custom_law || options.custom_law->name() != custom_law->name())
    file_.fail(
        fmt::format("this run did not use the custom law \"{}\"; to change its law, use read_checkpoint",
                    custom_law->name()));
  options.custom_law = std::move(custom_law);
  return options;
}

WorldOptions CheckpointReader::present_options() const {
  return dynamics::options_in(summary_.state, summary_.options);
}

Balls CheckpointReader::read_balls(std::uint64_t first, std::uint64_t count) const {
  Balls balls;
  for_each_named_column(balls, [&]<class T>(const char* name, std::vector<T>& column) {
    column = file_.read<T>(std::string("balls/") + name, first,
                           members_ == 0 && name == std::string_view("clump") ? 0 : count);
  });
  return balls;
}

dynamics::StatePiece CheckpointReader::read_piece(std::uint64_t first, std::uint64_t count,
                                                  const std::optional<SummedLoads>& loads) const {
  dynamics::StatePiece piece{.balls = read_balls(first, count)};
  const auto rows_if = [=](std::uint64_t stored) { return stored > 0 ? count : 0; };
  piece.external_forces = read_doubles<Vec3>(file_, "balls/external_force", first, rows_if(external_forces_));
  piece.external_torques =
      read_doubles<Vec3>(file_, "balls/external_torque", first, rows_if(external_torques_));
  piece.clump_offsets = read_doubles<Vec3>(file_, "balls/clump_offset", first, rows_if(members_));
  const auto rows = read_doubles<HalfStepRow>(file_, "balls/half_step", first, rows_if(half_steps_));
  const auto terms = file_.read<std::uint32_t>("balls/load_terms", first, rows.size());
  for (std::size_t k = 0; k < rows.size(); ++k) {
    if (terms[k] != kNoHalfStep)
      piece.half_steps.push_back({piece.balls.id[k], rows[k].load, terms[k], rows[k].velocity, rows[k].spin});
  }
  if (loads) loads->give_half_steps(piece, summary_.options);
  // Under MPI, a piece may hold the end of one rank's balls and the start of the next's.
  std::ranges::sort(piece.half_steps, {}, &HalfStep::id);
  return piece;
}

std::optional<SummedLoads> CheckpointReader::missing_loads() const {
  if (!predates_half_steps_ || !SummedLoads::are_needed(summary_)) return std::nullopt;
  return SummedLoads(read_contacts(0, contacts_));
}

dynamics::ContactTable CheckpointReader::read_contacts(std::uint64_t first, std::uint64_t count) const {
  dynamics::ContactTable contacts{read_keys(file_, "contacts/key", first, count), {}};
  contacts.columns = contact_columns_;
  for (auto& [name, width, numbers] : contacts.columns)
    numbers = file_.read<double>(kContactGroup + ("/" + name), first, count, width);
  return contacts;
}

std::vector<ClumpState> CheckpointReader::read_clumps(std::uint64_t first, std::uint64_t count) const {
  const std::vector<std::uint64_t> keys = file_.read<std::uint64_t>("clumps/key", first, count, 2);
  std::vector<ClumpState> clumps;
  for (const auto& [pose, velocity, spin, momentum, mass, volume, moments] :
       read_doubles<ClumpRow>(file_, "clumps/body", first, count))
    clumps.push_back({{keys[2 * clumps.size()], pose, velocity, spin, momentum, mass, volume, moments},
                      keys[2 * clumps.size() + 1]});
  return clumps;
}

std::vector<ContactEvent> CheckpointReader::read_events(std::uint64_t first, std::uint64_t count) const {
  const std::vector<ContactKey> keys = read_keys(file_, "events/key", first, count);
  const std::vector<std::uint64_t> steps = file_.read<std::uint64_t>("events/step", first, count);
  const std::vector<std::uint8_t> began = file_.read<std::uint8_t>("events/began", first, count);
  std::vector<ContactEvent> events(count);
  for (std::size_t k = 0; k < count; ++k) events[k] = {steps[k], keys[k], began[k] != 0};
  return events;
}

void CheckpointReader::check_digest(std::uint64_t digest) const {
  if (digest != file_.get("digest")) file_.fail("the file is damaged: its balls do not match their digest");
}

Balls CheckpointReader::all_balls() const {
  Balls balls = read_balls(0, balls_);
  check_digest(dynamics::digest(balls));
  return balls;
}

Checkpoint CheckpointReader::whole() const {
  Checkpoint checkpoint = summary_;
  State& state = checkpoint.state;
  dynamics::StatePiece all = read_piece(0, balls_, missing_loads());
  check_digest(dynamics::digest(all.balls));
  state.balls = std::move(all.balls);
  state.external_forces = std::move(all.external_forces);
  state.external_torques = std::move(all.external_torques);
  state.half_steps = std::move(all.half_steps);
  state.clump_offsets = std::move(all.clump_offsets);
  state.clumps = read_clumps(0, clumps_);
  std::ranges::sort(state.clumps, {}, [](const ClumpState& saved) { return saved.clump.number; });
  dynamics::ContactTable contacts = read_contacts(0, contacts_);
  contacts.sort();
  contacts.give_to(state);
  state.begun = read_keys(file_, "begun", 0, begun_);
  state.events = read_events(0, events_);
  return checkpoint;
}

void CheckpointReader::for_each_contacts(bool with_wall, const dynamics::BallStore& balls,
                                         parallel::Peers& ranks,
                                         const std::function<void(dynamics::ContactTable)>& visit) const {
  const parallel::Share share = ranks.share();
  const dynamics::ContactRouter router(balls, ranks);
  // The first share is the longest, and all ranks take as many turns.
  in_pieces(0, parallel::Share{0, share.of}.size(contacts_), [&](std::uint64_t done, std::uint64_t count) {
    const std::uint64_t first = share.first(contacts_) + done;
    count = std::min(count, share.size(contacts_) - done);
    if (with_wall &&
        std::ranges::none_of(read_keys(file_, "contacts/key", first, count), &ContactKey::with_wall))
      count = 0;
    dynamics::ContactTable piece = read_contacts(first, count);
    piece.erase_if([=](const ContactKey& key) { return key.with_wall != with_wall; });
    visit(router.routed(std::move(piece)));
  });
}

void CheckpointReader::restore(World& world, const State& summary, const Adapt& adapt) const {
  const parallel::StandardFloatMode float_mode;
  restore_all_but_pairs(world, summary, adapt);
  dynamics::Engine& engine = dynamics::Engine::of(world);
  naming_file(name_, [&] {
    dynamics::PairRestorer pairs(engine);
    for_each_contacts(false, engine.state().balls, *engine.setup().ranks,
                      [&](const dynamics::ContactTable& piece) { pairs.add(piece); });
  });
}

void CheckpointReader::restore_all_but_pairs(World& world, const State& summary, const Adapt& adapt) const {
  const parallel::StandardFloatMode float_mode;
  dynamics::Engine& engine = dynamics::Engine::of(world);
  dynamics::Decomposition& ranks = *engine.setup().ranks;
  const parallel::Share share = ranks.share();
  naming_file(name_, [&] {
    dynamics::skip_to(summary, engine);
    dynamics::Restorer restorer(summary, engine, share.size(balls_));
    const auto add = [&](dynamics::StatePiece piece) {
      if (adapt) adapt(piece);
      restorer.add(piece);
    };
    const std::optional<SummedLoads> loads = missing_loads();
    std::uint64_t digest = 0;
    in_pieces(share.first(balls_), share.size(balls_), [&](std::uint64_t first, std::uint64_t count) {
      dynamics::StatePiece piece = read_piece(first, count, loads);
      digest += dynamics::digest(piece.balls);
      add(std::move(piece));
    });
    check_digest(ranks.total(digest));
    restorer.unite_clumps();
    in_pieces(0, clumps_, [&](std::uint64_t first, std::uint64_t count) {
      restorer.add({.clumps = read_clumps(first, count)});
    });

    // All at once, since `adapt` may give the walls another order. They are few beside the pairs.
    dynamics::StatePiece on_walls;
    for_each_contacts(true, restorer.balls(), ranks,
                      [&](const dynamics::ContactTable& piece) { on_walls.contacts.append(piece); });
    if (adapt) adapt(on_walls);
    on_walls.contacts.sort();
    restorer.add(on_walls);
    in_pieces(0, begun_, [&](std::uint64_t first, std::uint64_t count) {
      add({.begun = read_keys(file_, "begun", first, count)});
    });
    in_pieces(0, events_,
              [&](std::uint64_t first, std::uint64_t count) { add({.events = read_events(first, count)}); });
    std::move(restorer).finish();
  });
  engine.origin = record_;
}

Checkpoint read_checkpoint(const std::filesystem::path& path) {
  const parallel::StandardFloatMode float_mode;
  return CheckpointReader(path).whole();
}

Resumed resume(const std::filesystem::path& path, int threads, std::shared_ptr<const CustomLaw> custom_law) {
  const CheckpointReader reader(path);
  Checkpoint summary = reader.summary();
  const WorldOptions options = reader.options_with(threads, std::move(custom_law));
  World world = naming_file(path.string(), [&] { return World(options); });
  reader.restore(world, summary.state);
  return {std::move(world), summary.last_step, std::move(summary.notes)};
}

}  // namespace carom::io
