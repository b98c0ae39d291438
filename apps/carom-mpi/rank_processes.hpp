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
  std::uint64_t agree(std::uint64_t value) override;
  int threads(int asked) const override { return asked > 0 ? asked : usual_threads_; }

  void contacts(const ContactsArguments& arguments) override;

  World empty_world(const WorldOptions& options) override;
  void write_checkpoint(const std::string& path, const World& world, std::uint64_t last_step) override;

  Balls balls_of(const World& world) override;
  std::vector<LiveContact> contacts_of(const World& world) override;
  void add_costs(Report& report, const World& world) override;

 private:
  void add_share(World& world, const Balls& balls) override;
  std::uint64_t total(std::uint64_t part);
  void add_rank_rows(Report& report, const mpi::RankStats& own);

  mpi::Ranks& ranks_;
  int usual_threads_;
};

}  // namespace carom::command
