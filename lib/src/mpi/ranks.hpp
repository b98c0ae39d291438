#pragma once

#include <mpi.h>

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "carom/error.hpp"
#include "carom/mpi/rank_stats.hpp"
#include "parallel/function_ref.hpp"
#include "parallel/peers.hpp"

namespace carom::mpi {

/// An Error that every rank has.
class SharedError : public Error {
 public:
  using Error::Error;
};

/// Items for each rank, or from each.
template <class T>
struct ByRank {
  std::vector<T> items;
  /// One for each rank, and then the end.
  std::vector<std::size_t> starts;

  std::span<const T> of(int rank) const {
    return std::span(items).subspan(starts[rank], starts[rank + 1] - starts[rank]);
  }
};

/// The messages between ranks, on a communicator of their own. The only code that calls MPI.
///
/// Every reduction has one form, and is also a roll call, with which any other exchange begins. A rank that
/// has failed answers the next roll call with its failure, whichever the others have reached, and then all
/// throw. So no rank is ever left waiting.
class Ranks final : public parallel::Peers {
 public:
  explicit Ranks(MPI_Comm communicator);
  ~Ranks() override;

  static parallel::Share share_in(MPI_Comm communicator);
  parallel::Share share() const override { return share_; }
  int rank() const { return static_cast<int>(share_.number); }
  int size() const { return static_cast<int>(share_.of); }
  /// How many of the ranks are on this machine.
  int size_here() const;
  /// With the messages and times so far. The calls of together() that have ended count for the computing.
  RankStats stats_with(std::uint64_t balls, std::uint64_t ghosts, std::uint64_t neighbor_ranks) const;

  /// Runs `work` on every rank. If it throws on any, this throws the same SharedError on all.
  void together(parallel::FunctionRef<void()> work);

  /// Sends each rank its list. Only those with items cause a message.
  template <class T>
  ByRank<T> deliver(const std::vector<std::vector<T>>& outgoing) {
    const std::vector<std::span<const T>> spans(outgoing.begin(), outgoing.end());
    return deliver<T>(spans);
  }

  template <class T>
  ByRank<T> deliver(std::span<const std::span<const T>> outgoing) {
    std::vector<std::uint64_t> counts(outgoing.size());
    std::ranges::transform(outgoing, counts.begin(), std::ranges::size);
    ByRank<T> incoming{{}, starts_of(transposed(counts))};
    incoming.items.resize(incoming.starts.back());
    std::vector<Parcel> parcels;
    parcels.reserve(size());
    for (int other = 0; other < size(); ++other) {
      parcels.push_back(
          {other, std::as_bytes(outgoing[other]),
           std::as_writable_bytes(
               std::span(incoming.items).subspan(incoming.starts[other], incoming.of(other).size()))});
    }
    trade(parcels);
    return incoming;
  }

  /// On the first rank, the items of those ranks that have given any. Elsewhere nothing.
  template <class T>
  std::vector<T> to_first(std::span<const T> items) {
    std::vector<std::span<const T>> outgoing(size());
    outgoing[0] = items;
    return deliver<T>(outgoing).items;
  }

  /// What goes to one rank, and room for what is known to come from it.
  struct Parcel {
    int rank;
    std::span<const std::byte> outgoing;
    std::span<std::byte> incoming;
  };

  /// Parcels between two ranks are matched in their order.
  void trade(std::span<const Parcel> parcels);
  /// Without a roll call. It needs no memory if trade() has had as many parcels.
  void trade_unasked(std::span<const Parcel> parcels);

  /// Adds the time of `work` to that of exchanges.
  void while_exchanging(parallel::FunctionRef<void()> work);

  void reduce_bytes(std::span<std::byte> value, Merge merge) override;
  std::vector<std::byte> gather_bytes(std::span<const std::byte> bytes) override;
  std::vector<std::byte> deliver_bytes(std::span<const std::span<const std::byte>> messages) override {
    return deliver(messages).items;
  }

 private:
  struct Answer;

  static std::vector<std::size_t> starts_of(const std::vector<std::uint64_t>& counts);
  static void merge_answers(void* from, void* into, int* count, MPI_Datatype* type);
  void roll_call() { reduce_bytes({}, nullptr); }
  [[noreturn]] void fail(const std::string& message);
  void call_roll(Answer& answer, Merge merge, std::string failure);
  std::vector<std::uint64_t> transposed(const std::vector<std::uint64_t>& counts);

  MPI_Comm communicator_ = MPI_COMM_NULL;
  MPI_Datatype answer_type_ = MPI_DATATYPE_NULL;
  MPI_Op merge_op_ = MPI_OP_NULL;
  parallel::Share share_;
  std::vector<MPI_Request> requests_;
  RankStats costs_;
  double seconds_together_ = 0;
};

}  // namespace carom::mpi
