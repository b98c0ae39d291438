#include "io/checkpoint/checkpoint_writer.hpp"

#include <algorithm>

#include "carom/error.hpp"
#include "dynamics/observe/digest.hpp"
#include "dynamics/saved_state.hpp"
#include "geometry/columns.hpp"
#include "io/checkpoint/layout.hpp"
#include "io/checkpoint/settings.hpp"
#include "parallel/float_mode.hpp"

namespace carom::io {
namespace {

/// A row of doubles for each element of `rows`, which are Vec3s or Triangles.
template <class Row>
void append_doubles(Hdf5File& file, const std::string& name, const std::vector<Row>& rows) {
  constexpr std::size_t kWidth = sizeof(Row) / sizeof(double);
  file.append<double>(name, {reinterpret_cast<const double*>(rows.data()), kWidth * rows.size()}, kWidth);
}

template <class Record, class Member, class Stored = Member>
std::vector<Stored> column_of(const std::vector<Record>& records, Member Record::* member) {
  std::vector<Stored> column(records.size());
  std::ranges::transform(records, column.begin(), member);
  return column;
}

void append_keys(Hdf5File& file, const std::string& name, const std::vector<ContactKey>& keys) {
  std::vector<std::uint64_t> numbers;
  for (const auto& [a, with_wall, b, spot] : keys)
    numbers.insert(numbers.end(), {a, with_wall ? 1U : 0U, b, spot});
  file.append<std::uint64_t>(name, numbers, kKeyWidth);
}

}  // namespace

CheckpointWriter::CheckpointWriter(const std::filesystem::path& path, std::uint64_t balls)
    : draft_(check(path)), file_(draft_, path, balls) {
  // Before the space is needed, since a run may be killed again and again.
  Draft::remove_abandoned(path);
  append({});
}

std::filesystem::path CheckpointWriter::check(const std::filesystem::path& path) {
  if (!is_replaceable(path))
    throw Error(path.string() + ": cannot write: a checkpoint must be a regular file");
  return path;
}

void CheckpointWriter::append(const State& piece) {
  for_each_named_column(piece.balls, [&](const char* name, const auto& column) {
    file_.append(std::string("balls/") + name, std::span(column));
  });
  append_doubles(file_, "balls/external_force", piece.external_forces);
  append_keys(file_, "contacts/key", column_of(piece.contacts, &ContactState::key));
  file_.append<double>("contacts/support", column_of(piece.contacts, &ContactState::support));
  for (const auto& [name, member] : kContactVectors)
    append_doubles(file_, name, column_of(piece.contacts, member));
  append_keys(file_, "begun", piece.begun);
  append_keys(file_, "events/key", column_of(piece.events, &ContactEvent::key));
  file_.append<std::uint64_t>("events/step", column_of(piece.events, &ContactEvent::step));
  file_.append<std::uint8_t>("events/began",
                             column_of<ContactEvent, bool, std::uint8_t>(piece.events, &ContactEvent::began));
  digest_ += dynamics::digest(piece.balls);
}

void CheckpointWriter::commit(const World& world, const State& summary,
                              std::optional<std::uint64_t> last_step) {
  const WorldOptions& options = world.options();
  const std::string text =
      settings_text(options, summary, std::any_cast<SceneRecord>(&dynamics::Engine::of(world).origin));
  file_.append<std::uint8_t>("settings", {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()});
  for (std::size_t wall = 0; wall < options.walls.size(); ++wall) {
    if (const auto* mesh = std::get_if<Mesh>(&options.walls[wall].shape))
      append_doubles(file_, mesh_dataset(wall), mesh->triangles);
  }
  file_.set(kVersionKey, kCheckpointVersion);
  file_.set("steps", summary.steps);
  file_.set("digest", digest_);
  if (last_step) file_.set("last_step", *last_step);
  file_.close();
  draft_.commit();
}

void write_checkpoint(const std::filesystem::path& path, const World& world,
                      std::optional<std::uint64_t> last_step) {
  const parallel::StandardFloatMode float_mode;
  dynamics::Engine& engine = dynamics::Engine::of(world);
  const State summary = dynamics::summary_of(engine);
  dynamics::StatePieces pieces(engine);
  CheckpointWriter writer(path, pieces.ball_count());
  while (pieces.has_more())
    writer.append(pieces.next(dynamics::StatePieces::usual_size(pieces.ball_count())));
  writer.commit(world, summary, last_step);
}

}  // namespace carom::io
