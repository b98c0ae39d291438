#pragma once

#include "carom/mpi/rank_stats.hpp"
#include "mpi/ranks.hpp"
#include "processes.hpp"

namespace carom::command {

class RankProcesses final : public Processes {
 public:
  explicit RankProcesses(mpi::Ranks& ranks);

  parallel::Share share() const override { return ranks_.share(); }
  void together(const std::function<void()>& work) override { ranks_.together(work); }
  parallel::Peers& peers() override { return ranks_; }
  int threads(int asked) const override { return asked > 0 ? asked : usual_threads_; }

  void contacts(const ContactsArguments& arguments) override;

  World empty_world(const WorldOptions& options) override;
  void write_checkpoint(const std::string& path, const World& world,
                        std::optional<std::uint64_t> last_step) override;

  Balls balls_of(const World& world) override;
  std::vector<LiveContact> contacts_of(const World& world) override;
  std::vector<Bond> bonds_of(const World& world) override;
  MessageCost message_cost() const override;
  void add_costs(Report& report, const World& world, double seconds, MessageCost messages) override;

 private:
  void add_share(World& world, const Balls& balls) override;
  void add_rank_costs(Report& report, mpi::RankStats own, double seconds, MessageCost messages);

  mpi::Ranks& ranks_;
  int usual_threads_;
};

}  // namespace carom::command
