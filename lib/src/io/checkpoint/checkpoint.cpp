#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "carom/error.hpp"
#include "dynamics/digest.hpp"
#include "geometry/columns.hpp"
#include "io/checkpoint/checkpoint_file.hpp"
#include "io/checkpoint/migration.hpp"
#include "io/checkpoint/settings.hpp"
#include "parallel/float_mode.hpp"

namespace carom::io {
namespace {

constexpr std::uint64_t kCheckpointVersion = 2;
constexpr const char* kVersionKey = "carom_checkpoint_version";

constexpr std::array kContactVectors{std::pair{"force", &ContactState::force},
                                     std::pair{"torque_a", &ContactState::torque_a},
                                     std::pair{"torque_b", &ContactState::torque_b},
                                     std::pair{"sliding_spring", &ContactState::sliding_spring},
                                     std::pair{"rolling_spring", &ContactState::rolling_spring},
                                     std::pair{"wall_normal", &ContactState::wall_normal}};

/// A row of doubles for each element of `rows`, which are Vec3s or Triangles.
template <class Row>
void append_doubles(Hdf5File& file, const std::string& name, const std::vector<Row>& rows) {
  constexpr std::size_t kWidth = sizeof(Row) / sizeof(double);
  file.append<double>(name, {reinterpret_cast<const double*>(rows.data()), kWidth * rows.size()}, kWidth);
}

template <class Row>
std::vector<Row> read_doubles(const Hdf5File& file, const std::string& name, std::uint64_t first,
                              std::uint64_t count) {
  const std::vector<double> numbers = file.read<double>(name, first, count, sizeof(Row) / sizeof(double));
  std::vector<Row> rows(count);
  if (count > 0) std::memcpy(static_cast<void*>(rows.data()), numbers.data(), count * sizeof(Row));
  return rows;
}

template <class Record, class Member>
std::vector<Member> column_of(const std::vector<Record>& records, Member Record::* member) {
  std::vector<Member> column(records.size());
  std::ranges::transform(records, column.begin(), member);
  return column;
}

void append_keys(Hdf5File& file, const std::string& name, const std::vector<ContactKey>& keys) {
  std::vector<std::uint64_t> numbers;
  for (const auto& [a, with_wall, b, spot] : keys)
    numbers.insert(numbers.end(), {a, with_wall ? 1U : 0U, b, spot});
  file.append<std::uint64_t>(name, numbers, 4);
}

std::vector<ContactKey> read_keys(const Hdf5File& file, const std::string& name, std::uint64_t first,
                                  std::uint64_t count) {
  const std::vector<std::uint64_t> numbers = file.read<std::uint64_t>(name, first, count, 4);
  std::vector<ContactKey> keys;
  for (std::size_t k = 0; k < numbers.size(); k += 4)
    keys.push_back(
        {numbers[k], numbers[k + 1] != 0, numbers[k + 2], static_cast<std::uint32_t>(numbers[k + 3])});
  return keys;
}

std::vector<ContactState> read_contact_rows(const Hdf5File& file, std::uint64_t first, std::uint64_t count) {
  const std::vector<ContactKey> keys = read_keys(file, "contacts/key", first, count);
  const std::vector<double> supports = file.read<double>("contacts/support", first, count);
  std::vector<ContactState> contacts(count);
  for (std::size_t k = 0; k < count; ++k) contacts[k] = {.key = keys[k], .support = supports[k]};
  for (const auto& [name, member] : kContactVectors) {
    const std::vector<Vec3> column = read_doubles<Vec3>(file, std::string("contacts/") + name, first, count);
    for (std::size_t k = 0; k < count; ++k) contacts[k].*member = column[k];
  }
  return contacts;
}

void read_contacts(const Hdf5File& file, parallel::Share share, State& state) {
  constexpr std::uint64_t kRowsAtOnce = 1 << 16;
  std::vector<Id> ours = share.of == 1 ? std::vector<Id>() : state.balls.id;
  std::ranges::sort(ours);
  const std::uint64_t rows = file.rows("contacts/key");
  for (std::uint64_t first = 0; first < rows; first += kRowsAtOnce) {
    for (const ContactState& contact : read_contact_rows(file, first, std::min(kRowsAtOnce, rows - first))) {
      if (share.of == 1 || std::ranges::binary_search(ours, contact.key.a)) state.contacts.push_back(contact);
    }
  }
  std::ranges::sort(state.contacts, {}, &ContactState::key);
  state.begun = read_keys(file, "begun", 0, file.rows("begun"));
}

void append_events(Hdf5File& file, const std::vector<ContactEvent>& events) {
  append_keys(file, "events/key", column_of(events, &ContactEvent::key));
  file.append<std::uint64_t>("events/step", column_of(events, &ContactEvent::step));
  std::vector<std::uint8_t> began(events.size());
  std::ranges::transform(events, began.begin(), &ContactEvent::began);
  file.append<std::uint8_t>("events/began", began);
}

std::vector<ContactEvent> read_events(const Hdf5File& file) {
  if (!file.has("events")) return {};
  const std::uint64_t count = file.rows("events/key");
  const std::vector<ContactKey> keys = read_keys(file, "events/key", 0, count);
  const std::vector<std::uint64_t> steps = file.read<std::uint64_t>("events/step", 0, count);
  const std::vector<std::uint8_t> began = file.read<std::uint8_t>("events/began", 0, count);
  std::vector<ContactEvent> events(count);
  for (std::size_t k = 0; k < count; ++k) events[k] = {steps[k], keys[k], began[k] != 0};
  return events;
}

void read_all_settings(const Hdf5File& file, Checkpoint& checkpoint) {
  if (!file.has_attribute(kVersionKey)) file.fail("this HDF5 file is no checkpoint of carom's");
  const std::uint64_t version = file.get(kVersionKey);
  if (version > kCheckpointVersion)
    file.fail(fmt::format("the checkpoint has format version {}, and this carom reads up to {}", version,
                          kCheckpointVersion));
  const std::vector<std::uint8_t> text = file.read<std::uint8_t>("settings", 0, file.rows("settings"));
  try {
    read_settings({text.begin(), text.end()}, checkpoint.options, checkpoint.state);
  } catch (const Error& error) {
    file.fail(std::string("the file is damaged: ") + error.what());
  }
  if (file.has_attribute("last_step")) checkpoint.last_step = file.get("last_step");
  for (std::size_t wall = 0; wall < checkpoint.options.walls.size(); ++wall) {
    const std::string name = fmt::format("meshes/{}", wall);
    if (auto* mesh = std::get_if<Mesh>(&checkpoint.options.walls[wall].shape))
      mesh->triangles = read_doubles<Triangle>(file, name, 0, file.rows(name));
  }
  migrate(checkpoint, version);
}

/// Follows a link, which a rename would replace.
std::filesystem::path regular_file_at(const std::filesystem::path& path) {
  std::error_code missing;
  if (std::filesystem::exists(path, missing) && !std::filesystem::is_regular_file(path, missing))
    throw Error(path.string() + ": cannot write: a checkpoint must be a regular file");
  return std::filesystem::is_symlink(path, missing) ? std::filesystem::weakly_canonical(path, missing) : path;
}

}  // namespace

// The draft has one name, so that a run that is killed again and again leaves at most one.
CheckpointWriter::CheckpointWriter(const std::filesystem::path& path)
    : draft_(regular_file_at(path), ".partial"),
      file_(draft_.name(), Hdf5File::Mode::create, path.string()) {}

void CheckpointWriter::append(const State& piece) {
  for_each_named_column(piece.balls, [&](const char* name, const auto& column) {
    file_.append(std::string("balls/") + name, std::span(column));
  });
  append_doubles(file_, "balls/external_force", piece.external_forces);
  append_keys(file_, "contacts/key", column_of(piece.contacts, &ContactState::key));
  file_.append<double>("contacts/support", column_of(piece.contacts, &ContactState::support));
  for (const auto& [name, member] : kContactVectors)
    append_doubles(file_, std::string("contacts/") + name, column_of(piece.contacts, member));
  append_keys(file_, "begun", piece.begun);
  append_events(file_, piece.events);
  digest_ += dynamics::digest(piece.balls);
}

void CheckpointWriter::commit(const WorldOptions& options, const State& state,
                              std::optional<std::uint64_t> last_step) {
  const std::string text = settings_text(options, state);
  file_.append<std::uint8_t>("settings", {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()});
  for (std::size_t wall = 0; wall < options.walls.size(); ++wall) {
    if (const auto* mesh = std::get_if<Mesh>(&options.walls[wall].shape))
      append_doubles(file_, fmt::format("meshes/{}", wall), mesh->triangles);
  }
  file_.set(kVersionKey, kCheckpointVersion);
  file_.set("steps", state.steps);
  file_.set("digest", digest_);
  if (last_step) file_.set("last_step", *last_step);
  file_.close();
  draft_.commit();
}

void write_checkpoint(const std::filesystem::path& path, const World& world,
                      std::optional<std::uint64_t> last_step) {
  const parallel::StandardFloatMode float_mode;
  const State state = world.state();
  CheckpointWriter writer(path);
  writer.append(state);
  writer.commit(world.options(), state, last_step);
}

Checkpoint read_checkpoint_share(const std::filesystem::path& path, parallel::Share share,
                                 std::uint64_t& digest) {
  const parallel::StandardFloatMode float_mode;
  const Hdf5File file(path, Hdf5File::Mode::read, path.string());
  Checkpoint checkpoint;
  read_all_settings(file, checkpoint);
  State& state = checkpoint.state;
  const std::uint64_t first = share.first(file.rows("balls/id"));
  const std::uint64_t count = share.size(file.rows("balls/id"));
  for_each_named_column(state.balls, [&]<class T>(const char* name, std::vector<T>& column) {
    column = file.read<T>(std::string("balls/") + name, first, count);
  });
  if (file.rows("balls/external_force") > 0)
    state.external_forces = read_doubles<Vec3>(file, "balls/external_force", first, count);
  read_contacts(file, share, state);
  state.events = read_events(file);
  digest = file.get("digest");
  if (share.of == 1 && digest != dynamics::digest(state.balls))
    file.fail("the file is damaged: its balls do not match their digest");
  return checkpoint;
}

Checkpoint read_checkpoint(const std::filesystem::path& path) {
  std::uint64_t digest = 0;
  return read_checkpoint_share(path, {}, digest);
}

}  // namespace carom::io
