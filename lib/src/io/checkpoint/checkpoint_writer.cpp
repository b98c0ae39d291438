#include "io/checkpoint/checkpoint_writer.hpp"

#include <algorithm>

#include "carom/error.hpp"
#include "dynamics/saving.hpp"
#include "dynamics/staging/staged_run.hpp"
#include "geometry/columns.hpp"
#include "io/checkpoint/layout.hpp"
#include "io/checkpoint/settings.hpp"
#include "parallel/float_mode.hpp"

namespace carom::io {
namespace {

/// A row of doubles for each element of `rows`, which are made of doubles.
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

void append_clumps(Hdf5File& file, const std::vector<ClumpState>& clumps) {
  std::vector<std::uint64_t> keys;
  std::vector<ClumpRow> rows;
  for (const auto& [clump, digest] : clumps) {
    keys.insert(keys.end(), {clump.number, digest});
    rows.push_back({clump.pose, clump.velocity, clump.spin, clump.angular_momentum, clump.mass, clump.volume,
                    clump.moments});
  }
  file.append<std::uint64_t>("clumps/key", keys, 2);
  append_doubles(file, "clumps/body", rows);
}

/// A row for each of `ids`. The half steps are in the same order.
void append_half_steps(Hdf5File& file, std::span<const Id> ids, std::span<const HalfStep> half_steps) {
  std::vector<HalfStepRow> rows(ids.size());
  std::vector<std::uint32_t> terms(ids.size(), kNoHalfStep);
  for (std::size_t row = 0, next = 0; row < ids.size() && next < half_steps.size(); ++row) {
    if (half_steps[next].id != ids[row]) continue;
    const HalfStep& own = half_steps[next++];
    rows[row] = {own.load, own.velocity, own.spin};
    terms[row] = own.terms;
  }
  append_doubles(file, "balls/half_step", rows);
  file.append<std::uint32_t>("balls/load_terms", terms);
}

}  // namespace

BallExtras BallExtras::of(const dynamics::Snapshot& world) {
  const auto any_has = [&](const auto& column) { return world.setup.ranks->any(!column.empty()); };
  const dynamics::BallStore& balls = world.state.balls;
  return {any_has(balls.external_force), any_has(balls.external_torque), any_has(balls.load_terms),
          any_has(balls.member)};
}

void BallExtras::complete(dynamics::StatePiece& piece) const {
  piece.external_forces.resize(forces ? piece.balls.size() : 0);
  piece.external_torques.resize(torques ? piece.balls.size() : 0);
  piece.balls.clump.resize(clumps ? piece.balls.size() : 0);
  piece.clump_offsets.resize(piece.balls.clump.size());
}

CheckpointWriter::CheckpointWriter(const std::filesystem::path& path, std::uint64_t balls, BallExtras extras,
                                   dynamics::StatePiece empty)
    : extras_(extras), draft_(check(path)), file_(draft_, path, balls) {
  // Before the space is needed, since a run may be killed again and again.
  Draft::remove_abandoned(path);
  append(std::move(empty));
}

std::filesystem::path CheckpointWriter::check(const std::filesystem::path& path) {
  if (!is_replaceable(path))
    throw Error(path.string() + ": cannot write: a checkpoint must be a regular file");
  return path;
}

void CheckpointWriter::append(dynamics::StatePiece piece) {
  extras_.complete(piece);
  for_each_named_column(piece.balls, [&](const char* name, const auto& column) {
    file_.append(std::string("balls/") + name, std::span(column));
  });
  append_doubles(file_, "balls/external_force", piece.external_forces);
  append_doubles(file_, "balls/external_torque", piece.external_torques);
  append_half_steps(file_, std::span(piece.balls.id).first(extras_.half_steps ? piece.balls.size() : 0),
                    piece.half_steps);
  append_doubles(file_, "balls/clump_offset", piece.clump_offsets);
  append_clumps(file_, piece.clumps);
  append_keys(file_, "contacts/key", piece.contacts.keys);
  for (const auto& [name, width, numbers] : piece.contacts.columns)
    file_.append<double>(kContactGroup + ("/" + name), numbers, width);
  append_keys(file_, "begun", piece.begun);
  append_keys(file_, "events/key", column_of(piece.events, &ContactEvent::key));
  file_.append<std::uint64_t>("events/step", column_of(piece.events, &ContactEvent::step));
  file_.append<std::uint8_t>("events/began",
                             column_of<ContactEvent, bool, std::uint8_t>(piece.events, &ContactEvent::began));
}

void CheckpointWriter::commit(const World& world, const State& summary, std::uint64_t digest,
                              std::optional<std::uint64_t> last_step) {
  const WorldOptions& options = dynamics::stated_options(dynamics::Engine::of(world));
  const std::string text =
      settings_text(options, summary, std::any_cast<SceneRecord>(&dynamics::Engine::of(world).origin));
  file_.append<std::uint8_t>("settings", {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()});
  for_each_mesh(options, [&](const std::string& dataset, const Mesh& mesh) {
    append_doubles(file_, dataset, mesh.triangles);
  });
  for_each_sampled_field(summary, [&](const std::string& dataset, const std::vector<double>& sums) {
    file_.append<double>(dataset, sums);
  });
  file_.set(kVersionKey, kCheckpointVersion);
  file_.set("steps", summary.steps);
  file_.set("digest", digest);
  if (last_step) file_.set("last_step", *last_step);
  file_.close();
  draft_.commit();
}

void write_checkpoint(const std::filesystem::path& path, const World& world,
                      std::optional<std::uint64_t> last_step) {
  const parallel::StandardFloatMode float_mode;
  dynamics::Engine& engine = dynamics::Engine::of(world);
  const State summary = dynamics::summary_of(engine.snapshot());
  dynamics::StatePieces pieces(engine.snapshot(), engine.contacts());
  CheckpointWriter writer(path, pieces.ball_count(), BallExtras::of(engine.snapshot()), pieces.next(0));
  while (pieces.has_more()) writer.append(pieces.next(dynamics::StatePiece::usual_size(pieces.ball_count())));
  writer.commit(world, summary, world.digest(), last_step);
}

}  // namespace carom::io
