#include "rank_processes.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <thread>
#include <utility>

#include "geometry/columns.hpp"
#include "mpi/shared_world.hpp"
#include "parallel/key_sort.hpp"

namespace carom::command {

// A rank's cores, unless the ranks of this machine are not bound and would all take the same.
RankProcesses::RankProcesses(mpi::Ranks& ranks)
    : ranks_(ranks),
      usual_threads_(std::clamp(static_cast<int>(std::thread::hardware_concurrency()) / ranks.size_here(), 1,
                                static_cast<int>(parallel::Team().size()))) {}

World RankProcesses::empty_world(const WorldOptions& options) {
  return mpi::make_shared_world(ranks_, options);
}

void RankProcesses::add_share(World& world, const Balls& balls) { mpi::add_shares(ranks_, world, balls); }

void RankProcesses::write_checkpoint(const std::string& path, const World& world,
                                     std::optional<std::uint64_t> last_step) {
  mpi::write_shared_checkpoint(ranks_, world, path, last_step);
}

Balls RankProcesses::balls_of(const World& world) {
  Balls own = world.balls();
  if (ranks_.any(!own.clump.empty())) own.clump.resize(own.size());
  const std::vector<Id> ids = ranks_.to_first<Id>(own.id);
  parallel::KeySort sorter;
  const auto order = sorter.order(ids.size(), [&](std::size_t k) { return ids[k]; }, parallel::Team());
  Balls all;
  for_each_member([&](const char*, auto member) {
    const auto by_rank = ranks_.to_first(std::span(std::as_const(own).*member));
    for (const std::size_t k : by_rank.empty() ? order.first(0) : order) (all.*member).push_back(by_rank[k]);
  });
  return all;
}

std::vector<LiveContact> RankProcesses::contacts_of(const World& world) {
  std::vector<LiveContact> all = ranks_.to_first<LiveContact>(world.contacts());
  std::ranges::sort(all, {}, &LiveContact::key);
  return all;
}

std::vector<Bond> RankProcesses::bonds_of(const World& world) {
  std::vector<Bond> all = ranks_.to_first<Bond>(world.bonds());
  std::ranges::sort(all, {}, [](const Bond& bond) { return std::pair(bond.a, bond.b); });
  return all;
}

MessageCost RankProcesses::message_cost() const {
  const mpi::RankStats stats = ranks_.stats_with(0, 0, 0);
  return {stats.exchange_seconds, stats.wait_seconds, stats.exchanges, stats.collectives, stats.bytes_sent};
}

void RankProcesses::add_costs(Report& report, const World& world, double seconds, MessageCost messages) {
  add_rank_costs(report, mpi::rank_stats_of(ranks_, world), seconds, messages);
}

/// The times and messages are only those of the work that the report has timed.
void RankProcesses::add_rank_costs(Report& report, mpi::RankStats own, double seconds, MessageCost messages) {
  own.exchange_seconds = messages.exchange_seconds;
  own.wait_seconds = messages.wait_seconds;
  own.exchanges = messages.exchanges;
  own.collectives = messages.collectives;
  own.bytes_sent = messages.bytes_sent;
  own.compute_seconds = seconds - own.exchange_seconds - own.wait_seconds;
  report.add_measurement("exchange_milliseconds", 1e3 * own.exchange_seconds);
  report.add_measurement("wait_milliseconds", 1e3 * own.wait_seconds);
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  const std::vector<std::uint64_t> kilobytes =
      ranks_.gathered(std::vector{static_cast<std::uint64_t>(usage.ru_maxrss)});
  std::vector<Report> rows;
  for (const mpi::RankStats& stats : ranks_.gathered(std::vector{own})) {
    const std::size_t rank = rows.size();
    Report& row = rows.emplace_back();
    row.add_count("rank", rank);
    row.add_count("balls", stats.balls);
    row.add_count("ghosts", stats.ghosts);
    row.add_count("neighbor_ranks", stats.neighbor_ranks);
    row.add_measurement("compute_milliseconds", 1e3 * stats.compute_seconds);
    row.add_measurement("exchange_milliseconds", 1e3 * stats.exchange_seconds);
    row.add_measurement("wait_milliseconds", 1e3 * stats.wait_seconds);
    row.add_count("exchanges", stats.exchanges);
    row.add_count("collectives", stats.collectives);
    row.add_count("bytes_sent", stats.bytes_sent);
    row.add_count("peak_bytes", 1024 * kilobytes[rank]);
  }
  report.add_rows("ranks", rows);
}

}  // namespace carom::command
