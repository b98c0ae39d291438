#include "mpi/shared_world.hpp"

#include <algorithm>
#include <numeric>

#include "dynamics/saving.hpp"
#include "dynamics/step/admission.hpp"
#include "dynamics/step/engine.hpp"
#include "geometry/columns.hpp"
#include "io/checkpoint/checkpoint_writer.hpp"
#include "mpi/world_decomposition.hpp"
#include "numeric/mix.hpp"
#include "parallel/float_mode.hpp"

namespace carom::mpi {
namespace {

using dynamics::Engine;

/// Each id is checked on the rank that its hash names.
void check_ids_differ(Ranks& ranks, std::span<const Id> added, const dynamics::BallStore& present) {
  std::vector<std::vector<Id>> outgoing(ranks.size());
  for (const Id id : added) outgoing[mix(id) % outgoing.size()].push_back(id);
  for (std::size_t slot = 0; slot < present.size(); ++slot) {
    if (!present.is_vacant(slot))
      outgoing[mix(present.id[slot]) % outgoing.size()].push_back(present.id[slot]);
  }
  std::vector<Id> ids = ranks.deliver(outgoing).items;
  std::ranges::sort(ids);
  if (const auto twice = std::ranges::adjacent_find(ids); twice != ids.end())
    throw Error("id " + std::to_string(*twice) + " is repeated, or already in use");
  if (!ids.empty() && ids.back() == ~Id{0}) throw Error("an id is too large; it must be below 2^64 - 1");
}

}  // namespace

carom::World make_shared_world(Ranks& ranks, const WorldOptions& options) {
  const parallel::StandardFloatMode mode;
  if (options.record_events) throw Error("events cannot be recorded under MPI");
  carom::World world(options);
  Engine::of(world).spread_over(std::make_unique<WorldDecomposition>(ranks, options));
  return world;
}

std::vector<Id> add_shares(Ranks& ranks, carom::World& world, const Balls& balls) {
  const parallel::StandardFloatMode mode;
  Engine& engine = Engine::of(world);
  const Id before = engine.state().next_id;
  dynamics::check_admissible(dynamics::NewBalls(balls), engine.setup());
  const std::vector<std::uint64_t> unnamed =
      ranks.gathered(std::vector<std::uint64_t>{balls.id.empty() ? balls.size() : 0});
  const Id first = id_after(before, std::reduce(unnamed.begin(), unnamed.begin() + ranks.rank()));
  const std::vector<Id> ids = balls.id.empty() ? ids_from(first, balls.size()) : balls.id;
  check_ids_differ(ranks, ids, engine.state().balls);
  const Id highest = ranks.most(dynamics::highest_id(ids, engine.setup().team));
  const bool any = ranks.any(!ids.empty());
  return engine.add_share(balls, first, any ? std::max(before, highest + 1) : before);
}

void write_shared_checkpoint(Ranks& ranks, const carom::World& world, const std::filesystem::path& path,
                             std::optional<std::uint64_t> last_step) {
  const parallel::StandardFloatMode mode;
  Engine& engine = Engine::of(world);
  engine.check_in_step();
  const State summary = dynamics::summary_of(engine.snapshot());
  dynamics::StatePieces pieces(engine.snapshot(), engine.contacts());
  const io::BallExtras extras = io::BallExtras::of(engine.snapshot());
  const std::uint64_t digest = world.digest();
  const std::uint64_t balls = ranks.total(pieces.ball_count());
  const std::uint64_t most_balls = ranks.most(pieces.ball_count());
  const std::size_t piece_size = dynamics::StatePiece::usual_size(most_balls);
  std::optional<io::CheckpointWriter> writer;
  if (ranks.rank() == 0) writer.emplace(path, balls, extras, pieces.next(0));
  // So many ranks each make a piece at once, and those are still little beside the first rank's own balls.
  constexpr int kSendersAtOnce = 8;
  for (int group = 0; group * kSendersAtOnce < ranks.size(); ++group) {
    for (std::uint64_t sent = 0; sent < most_balls; sent += piece_size) {
      dynamics::StatePiece piece = pieces.next(ranks.rank() / kSendersAtOnce == group ? piece_size : 0);
      extras.complete(piece);
      const auto fetch = [&]<class T>(std::vector<T>& column) { column = ranks.to_first<T>(column); };
      for_each_member([&](const char*, auto member) { fetch(piece.balls.*member); });
      fetch(piece.external_forces);
      fetch(piece.external_torques);
      fetch(piece.clump_offsets);
      fetch(piece.clumps);
      fetch(piece.half_steps);
      fetch(piece.contacts.keys);
      for (dynamics::ContactTable::Column& column : piece.contacts.columns) fetch(column.numbers);
      if (writer) writer->append(std::move(piece));
    }
  }
  if (writer) writer->commit(world, summary, digest, last_step);
}

RankStats rank_stats_of(const Ranks& ranks, const carom::World& world) {
  const Engine& engine = Engine::of(world);
  return ranks.stats_with(engine.state().own_size(), engine.state().balls.ghosts,
                          static_cast<const WorldDecomposition&>(*engine.setup().ranks).neighbor_count());
}

}  // namespace carom::mpi
