#include "mpi/shared_world.hpp"

#include <algorithm>
#include <numeric>

#include "dynamics/admission.hpp"
#include "dynamics/digest.hpp"
#include "dynamics/engine.hpp"
#include "dynamics/time_step.hpp"
#include "geometry/columns.hpp"
#include "geometry/mix.hpp"
#include "io/checkpoint/checkpoint_file.hpp"
#include "io/formats/shares.hpp"
#include "mpi/world_partners.hpp"
#include "parallel/float_mode.hpp"

namespace carom::mpi {
namespace {

using dynamics::Engine;

/// Each id is checked on the rank that its hash names.
void check_ids_differ(Ranks& ranks, std::span<const Id> added, const dynamics::BallStore& present) {
  std::vector<std::vector<Id>> outgoing(ranks.size());
  for (const Id id : added) outgoing[mix(id) % outgoing.size()].push_back(id);
  for (std::size_t slot = 0; slot < present.size(); ++slot)
    outgoing[mix(present.id[slot]) % outgoing.size()].push_back(present.id[slot]);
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
  Engine::of(world).partners = std::make_unique<WorldPartners>(ranks, options);
  return world;
}

std::vector<Id> add_shares(Ranks& ranks, carom::World& world, const Balls& balls) {
  const parallel::StandardFloatMode mode;
  Engine& engine = Engine::of(world);
  engine.let_go_of_slots();
  dynamics::check_admissible(balls, engine);
  const std::vector<std::uint64_t> unnamed = ranks.roll_call(balls.id.empty() ? balls.size() : 0);
  const Id first = id_after(engine.next_id, std::reduce(unnamed.begin(), unnamed.begin() + ranks.rank()));
  std::vector<Id> ids = balls.id.empty() ? ids_from(first, balls.size()) : balls.id;
  check_ids_differ(ranks, ids, engine.balls);
  const Id next_id = std::ranges::max(ranks.roll_call(ids.empty() ? 0 : std::ranges::max(ids)));
  const bool any = std::ranges::max(ranks.roll_call(ids.size())) > 0;
  const Id before = std::exchange(engine.next_id, first);
  engine.add(balls);
  engine.next_id = any ? std::max(before, next_id + 1) : before;
  return ids;
}

io::Scene read_shared_scene(Ranks& ranks, const std::filesystem::path& path) {
  return io::read_scene_share(path, ranks.share(), [&](const io::Scene& scene) {
    WorldOptions options = scene.options;
    options.dt = 1;
    carom::World world = make_shared_world(ranks, options);
    world.add(scene.balls);
    return dynamics::suggested_step(Engine::of(world), scene.fills);
  });
}

io::Checkpoint read_shared_checkpoint(Ranks& ranks, const std::filesystem::path& path) {
  std::uint64_t stored = 0;
  io::Checkpoint checkpoint = io::read_checkpoint_share(path, ranks.share(), stored);
  const std::uint64_t own = dynamics::digest(checkpoint.state.balls);
  const std::vector<std::uint64_t> parts = ranks.gather<std::uint64_t>({&own, 1});
  if (std::reduce(parts.begin(), parts.end()) != stored)
    throw Error(path.string() + ": the file is damaged: its balls do not match their digest");
  return checkpoint;
}

void write_shared_checkpoint(Ranks& ranks, const carom::World& world, const std::filesystem::path& path,
                             std::optional<std::uint64_t> last_step) {
  const parallel::StandardFloatMode mode;
  State own = world.state();
  if (std::ranges::max(ranks.roll_call(own.external_forces.size())) > 0)
    own.external_forces.resize(own.balls.size());
  std::optional<io::CheckpointWriter> writer;
  if (ranks.rank() == 0) writer.emplace(path);
  for (int sender = 0; sender < ranks.size(); ++sender) {
    const auto fetch = [&]<class T>(const std::vector<T>& column) {
      return ranks.to_first(sender == ranks.rank() ? std::span(column) : std::span<const T>());
    };
    State piece{.external_forces = fetch(own.external_forces), .contacts = fetch(own.contacts)};
    for_each_member([&](const char*, auto member) { piece.balls.*member = fetch(own.balls.*member); });
    if (writer) writer->append(piece);
  }
  if (writer) writer->commit(world.options(), own, last_step);
}

RankStats rank_stats_of(const Ranks& ranks, const carom::World& world) {
  const Engine& engine = Engine::of(world);
  return {engine.own_size(), engine.balls.ghosts,
          static_cast<const WorldPartners&>(*engine.partners).neighbor_count(), ranks.bytes_sent()};
}

}  // namespace carom::mpi
