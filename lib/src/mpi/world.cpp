#include "carom/mpi/world.hpp"

#include "io/checkpoint/checkpoint_reader.hpp"
#include "mpi/shared_world.hpp"

namespace carom::mpi {

struct World::Impl {
  explicit Impl(MPI_Comm communicator) : ranks(communicator) {}

  /// What `member` returns for the world, once it has done so on all ranks.
  template <class Member, class... Arguments>
  auto ask(Member member, const Arguments&... arguments) {
    std::invoke_result_t<Member, carom::World&, const Arguments&...> answer{};
    ranks.together([&] { answer = (world.*member)(arguments...); });
    return answer;
  }

  Ranks ranks;
  carom::World world;
};

World::World(MPI_Comm communicator, const WorldOptions& options)
    : impl_(std::make_unique<Impl>(communicator)) {
  impl_->ranks.together([&] { impl_->world = make_shared_world(impl_->ranks, options); });
}

World World::from_checkpoint(MPI_Comm communicator, const std::filesystem::path& path, int threads,
                             std::shared_ptr<const CustomLaw> custom_law) {
  auto impl = std::make_unique<Impl>(communicator);
  impl->ranks.together([&] {
    const io::CheckpointReader checkpoint(path);
    impl->world = make_shared_world(impl->ranks, checkpoint.options_with(threads, std::move(custom_law)));
    checkpoint.restore(impl->world, checkpoint.summary().state);
  });
  return World(std::move(impl));
}

World::World(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
World::World(World&&) noexcept = default;
World& World::operator=(World&&) noexcept = default;
World::~World() = default;

std::vector<Id> World::add(const Balls& balls) {
  std::vector<Id> ids;
  impl_->ranks.together([&] { ids = add_shares(impl_->ranks, impl_->world, balls); });
  return ids;
}

void World::fill(const Fill& fill) { impl_->ask(&carom::World::fill, fill); }

void World::set_coupling(Coupling coupling) {
  impl_->ranks.together([&] {
    const std::uint64_t givers = impl_->ranks.total(coupling ? 1 : 0);
    if (givers != 0 && givers != impl_->ranks.share().of)
      throw Error("only some ranks have given a coupling; a rank without loads gives one that does nothing");
    impl_->world.set_coupling(std::move(coupling));
  });
}

void World::step(std::uint64_t count) {
  impl_->ranks.together([&] { impl_->world.step(count); });
}

void World::set_options(const WorldOptions& options) {
  impl_->ranks.together([&] { impl_->world.set_options(options); });
}

void World::move_wall(std::size_t number, const Pose& pose) {
  impl_->ranks.together([&] { impl_->world.move_wall(number, pose); });
}

void World::run() {
  impl_->ranks.together([&] { impl_->world.run(); });
}

std::uint64_t World::run_stage(std::uint64_t most) { return impl_->ask(&carom::World::run_stage, most); }

std::uint64_t World::size() const { return impl_->ask(&carom::World::size); }
std::uint64_t World::digest() const { return impl_->ask(&carom::World::digest); }
std::uint64_t World::contact_count() const { return impl_->ask(&carom::World::contact_count); }
std::uint64_t World::bond_count() const { return impl_->ask(&carom::World::bond_count); }
Measures World::measure(const std::optional<Box>& region) const {
  return impl_->ask(&carom::World::measure, region);
}
std::vector<ProbeValue> World::probes() const { return impl_->ask(&carom::World::probes); }
std::vector<ProbeValue> World::probe(const Probe& probe) const {
  return impl_->ask(&carom::World::probe, probe);
}
std::vector<FieldValues> World::fields() const { return impl_->ask(&carom::World::fields); }
std::vector<WallLoad> World::wall_loads() const { return impl_->ask(&carom::World::wall_loads); }
void World::restart_averages() {
  impl_->ranks.together([&] { impl_->world.restart_averages(); });
}
std::vector<WallLoad> World::mean_wall_loads() const { return impl_->ask(&carom::World::mean_wall_loads); }
double World::peak_overlap() const { return impl_->ask(&carom::World::peak_overlap); }
std::vector<std::string> World::warnings() const { return impl_->ask(&carom::World::warnings); }

void World::write_checkpoint(const std::filesystem::path& path,
                             std::optional<std::uint64_t> last_step) const {
  impl_->ranks.together([&] { write_shared_checkpoint(impl_->ranks, impl_->world, path, last_step); });
}

Balls World::own_balls() const { return impl_->world.balls(); }
std::vector<Clump> World::own_clumps() const { return impl_->world.clumps(); }
WorldView World::own_view() const { return impl_->world.view(); }
const WorldStats& World::stats() const { return impl_->world.stats(); }
std::uint64_t World::steps() const { return impl_->world.steps(); }
double World::time() const { return impl_->world.time(); }
std::size_t World::stage() const { return impl_->world.stage(); }
std::vector<Pose> World::wall_poses() const { return impl_->world.wall_poses(); }
std::vector<Tally> World::pour_tallies() const { return impl_->world.pour_tallies(); }
std::vector<Tally> World::outlet_tallies() const { return impl_->world.outlet_tallies(); }
const WorldOptions& World::options() const { return impl_->world.options(); }
RankStats World::rank_stats() const { return rank_stats_of(impl_->ranks, impl_->world); }

}  // namespace carom::mpi
