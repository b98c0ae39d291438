#include "io/checkpoint/checkpoint_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "carom/error.hpp"
#include "dynamics/observe/digest.hpp"
#include "dynamics/saved_state.hpp"
#include "geometry/columns.hpp"
#include "io/checkpoint/layout.hpp"
#include "io/checkpoint/migration.hpp"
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

/// Calls `read(first, count)` for runs of rows that together are `count` from `first` on.
template <class Read>
void in_pieces(std::uint64_t first, std::uint64_t count, const Read& read) {
  const std::uint64_t most = dynamics::StatePieces::usual_size(count);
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
  const auto rows = [&](const char* dataset) {
    return has_dataset(version, dataset) ? file_.rows(dataset) : 0;
  };
  std::tie(balls_, external_forces_) = std::pair(rows("balls/id"), rows("balls/external_force"));
  std::tie(contacts_, begun_, events_) = std::tuple(rows("contacts/key"), rows("begun"), rows("events/key"));
  if (rows("settings") > kMostSettingsBytes) file_.fail("the settings are longer than the limit of 256 MiB");
  const std::vector<std::uint8_t> text = file_.read<std::uint8_t>("settings", 0, rows("settings"));
  naming_file(name_,
              [&] { read_settings({text.begin(), text.end()}, summary_.options, summary_.state, record_); });
  if (file_.has_attribute("last_step")) summary_.last_step = file_.get("last_step");
  for (std::size_t wall = 0; wall < summary_.options.walls.size(); ++wall) {
    auto* const mesh = std::get_if<Mesh>(&summary_.options.walls[wall].shape);
    if (mesh == nullptr) continue;
    mesh->triangles = read_doubles<Triangle>(file_, mesh_dataset(wall), 0, file_.rows(mesh_dataset(wall)));
    if (auto* const stated = std::get_if<Mesh>(&record_.walls[wall].shape))
      stated->triangles = mesh->triangles;
  }
  naming_file(name_, [&] { migrate(summary_, record_, version); });
  if (std::exchange(record_.has_failed, false))
    summary_.notes.push_back(
        name_ + " holds the step at which its run failed, so nothing that follows from it can be trusted");
}

State CheckpointReader::read_balls(std::uint64_t first, std::uint64_t count) const {
  State piece;
  for_each_named_column(piece.balls, [&]<class T>(const char* name, std::vector<T>& column) {
    column = file_.read<T>(std::string("balls/") + name, first, count);
  });
  if (external_forces_ > 0)
    piece.external_forces = read_doubles<Vec3>(file_, "balls/external_force", first, count);
  return piece;
}

std::vector<ContactState> CheckpointReader::read_contacts(std::uint64_t first, std::uint64_t count) const {
  const std::vector<ContactKey> keys = read_keys(file_, "contacts/key", first, count);
  const std::vector<double> supports = file_.read<double>("contacts/support", first, count);
  std::vector<ContactState> contacts(count);
  for (std::size_t k = 0; k < count; ++k) contacts[k] = {.key = keys[k], .support = supports[k]};
  for (const auto& [name, member] : kContactVectors) {
    const std::vector<Vec3> column = read_doubles<Vec3>(file_, name, first, count);
    for (std::size_t k = 0; k < count; ++k) contacts[k].*member = column[k];
  }
  return contacts;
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
  Balls balls = read_balls(0, balls_).balls;
  check_digest(dynamics::digest(balls));
  return balls;
}

Checkpoint CheckpointReader::whole() const {
  Checkpoint checkpoint = summary_;
  State& state = checkpoint.state;
  state.balls = all_balls();
  state.external_forces = read_doubles<Vec3>(file_, "balls/external_force", 0, external_forces_);
  state.contacts = read_contacts(0, contacts_);
  std::ranges::sort(state.contacts, {}, &ContactState::key);
  state.begun = read_keys(file_, "begun", 0, begun_);
  state.events = read_events(0, events_);
  return checkpoint;
}

void CheckpointReader::for_each_contacts(bool with_wall, std::uint64_t ranks,
                                         const std::function<void(State)>& visit) const {
  for (parallel::Share part{0, ranks}; part.number < part.of; ++part.number) {
    in_pieces(part.first(contacts_), part.size(contacts_), [&](std::uint64_t first, std::uint64_t count) {
      if (with_wall &&
          std::ranges::none_of(read_keys(file_, "contacts/key", first, count), &ContactKey::with_wall))
        return;
      State piece{.contacts = read_contacts(first, count)};
      std::erase_if(piece.contacts,
                    [=](const ContactState& contact) { return contact.key.with_wall != with_wall; });
      visit(std::move(piece));
    });
  }
}

void CheckpointReader::restore(World& world, const State& summary,
                               const std::function<void(State&)>& adapt) const {
  const parallel::StandardFloatMode float_mode;
  restore_all_but_pairs(world, summary, adapt);
  dynamics::Engine& engine = dynamics::Engine::of(world);
  naming_file(name_, [&] {
    dynamics::PairRestorer pairs(engine);
    for_each_contacts(false, engine.ranks->share().of,
                      [&](const State& piece) { pairs.add(piece.contacts); });
  });
}

void CheckpointReader::restore_all_but_pairs(World& world, const State& summary,
                                             const std::function<void(State&)>& adapt) const {
  const parallel::StandardFloatMode float_mode;
  dynamics::Engine& engine = dynamics::Engine::of(world);
  const parallel::Share share = engine.ranks->share();
  naming_file(name_, [&] {
    dynamics::Restorer restorer(summary, engine);
    restorer.reserve(share.size(balls_), 0);
    const auto add = [&](State piece) {
      if (adapt) adapt(piece);
      restorer.add(piece);
    };
    std::uint64_t digest = 0;
    in_pieces(share.first(balls_), share.size(balls_), [&](std::uint64_t first, std::uint64_t count) {
      State piece = read_balls(first, count);
      digest += dynamics::digest(piece.balls);
      add(std::move(piece));
    });
    check_digest(engine.ranks->total(digest));

    std::vector<Id> ours;
    if (share.of > 1) ours.assign(restorer.balls().id.begin(), restorer.balls().id.end());
    std::ranges::sort(ours);
    const auto is_anothers = [&](const ContactState& contact) {
      return share.of > 1 && !std::ranges::binary_search(ours, contact.key.a);
    };
    for_each_contacts(true, share.of, [&](State piece) {
      std::erase_if(piece.contacts, is_anothers);
      add(std::move(piece));
    });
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

Resumed resume(const std::filesystem::path& path, int threads) {
  const CheckpointReader reader(path);
  Checkpoint summary = reader.summary();
  summary.options.threads = threads;
  World world = naming_file(path.string(), [&] { return World(summary.options); });
  reader.restore(world, summary.state);
  return {std::move(world), summary.last_step, std::move(summary.notes)};
}

}  // namespace carom::io
