#pragma once

#include "carom/mpi/rank_stats.hpp"
#include "mpi/ranks.hpp"
#include "processes.hpp"

namespace carom::command {

class RankProcesses final : public Processes {
 public:
  explicit RankProcesses(mpi::Ranks& ranks);

  bool is_first() const override { return ranks_.rank() == 0; }
  std::uint64_t agree(std::uint64_t value) override;
  int threads(int asked) const override { return asked > 0 ? asked : usual_threads_; }

  void contacts(const ContactsArguments& arguments) override;

  io::Scene read_scene(const std::string& path) override;
  Balls share(Balls balls) override;
  World make_world(const io::Scene& scene) override;
  io::Checkpoint read_checkpoint(const std::string& path) override;
  void write_checkpoint(const std::string& path, const World& world, std::uint64_t last_step) override;

  Balls balls_of(const World& world) override;
  std::vector<LiveContact> contacts_of(const World& world) override;
  void add_costs(Report& report, const World& world) override;

 private:
  std::uint64_t total(std::uint64_t part);
  void add_rank_rows(Report& report, const mpi::RankStats& own);

  mpi::Ranks& ranks_;
  int usual_threads_;
};

}  // namespace carom::command
