#pragma once

#include <vector>

#include "lists/partition.hpp"
#include "lists/rows.hpp"
#include "lists/sieve.hpp"

namespace carom::lists {

/// Makes a list in two passes over the tiles: one counts each row, and the other writes it to its place. A
/// single pass would have to keep a second copy of the list.
class RowBuilder {
 public:
  struct Job {
    const ListProblem& problem;
    const SearchOptions& search;
    /// Whether the sites of each set differ from those of the previous job.
    bool seekers_changed, candidates_changed;
    Rows& rows;
    /// Null if they are not wanted.
    parallel::Buffer<Shift>* shifts;
  };

  /// Throws Error, before it allocates the list, if that is too long.
  void build(const Job& job, const parallel::Team& team, NeighborListStats& stats);

 private:
  /// Some of the seekers of a tile.
  struct Task {
    std::size_t tile, begin, end;
  };
  struct Worker {
    parallel::Buffer<Site> seekers, candidates;
    SieveMemory memory;
    std::uint64_t tests = 0;
    /// Entries that the shared total does not have yet.
    std::uint64_t counted = 0;
  };
  using Receiver = parallel::FunctionRef<void(const FoundRows& found, Worker& worker)>;

  void list_tasks(const parallel::Team& team);
  void find_pairs(const Job& job, NeighborListStats& stats);
  void for_each_row(const Job& job, bool only_counts, const parallel::Team& team, Receiver receive);
  void count(const Job& job, const parallel::Team& team);
  void fill(const Job& job, const parallel::Team& team);

  Partition partition_;
  std::vector<Task> tasks_;
  parallel::PerWorker<Worker> workers_;
  /// For the methods that list pairs: the rows and the sites that may be neighbors.
  std::vector<Pair> pairs_;
  parallel::Buffer<Shift> site_shifts_;
};

}  // namespace carom::lists
