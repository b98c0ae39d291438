#pragma once

#include <mpi.h>

#include <algorithm>
#include <cstdint>
#include <exception>
#include <new>
#include <span>
#include <string>
#include <vector>

#include "carom/error.hpp"
#include "parallel/share.hpp"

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
/// Every exchange begins with a roll call. A rank that has failed answers the next roll call with its
/// failure, whichever exchange the others have reached, and then all throw. So no rank is ever left waiting.
class Ranks {
 public:
  explicit Ranks(MPI_Comm communicator);
  Ranks(const Ranks&) = delete;
  Ranks& operator=(const Ranks&) = delete;
  ~Ranks();

  static parallel::Share share_in(MPI_Comm communicator);
  parallel::Share share() const { return share_; }
  int rank() const { return static_cast<int>(share_.number); }
  int size() const { return static_cast<int>(share_.of); }
  /// How many of the ranks are on this machine.
  int size_here() const;
  std::uint64_t bytes_sent() const { return bytes_sent_; }

  /// Runs `work` on every rank. If it throws on any, this throws the same SharedError on all.
  template <class Work>
  void together(const Work& work) {
    try {
      work();
    } catch (const SharedError&) {
      throw;
    } catch (const std::bad_alloc&) {
      fail("out of memory");
    } catch (const std::exception& error) {
      fail(error.what());
    }
    roll_call(0);
  }

  /// Every rank's `value`, which is below 2^64 - 1.
  std::vector<std::uint64_t> roll_call(std::uint64_t value);

  /// Every rank's items, on every rank.
  template <class T>
  std::vector<T> gather(std::span<const T> items) {
    const std::vector<std::size_t> starts = starts_of(roll_call(items.size()));
    std::vector<T> all(starts.back());
    gather(items.data(), all.data(), starts, sizeof(T));
    return all;
  }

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

 private:
  static std::vector<std::size_t> starts_of(const std::vector<std::uint64_t>& counts);
  [[noreturn]] void fail(const std::string& message);
  std::vector<std::uint64_t> call_roll(std::uint64_t value, std::string failure);
  std::vector<std::uint64_t> transposed(const std::vector<std::uint64_t>& counts);
  void gather(const void* own, void* all, const std::vector<std::size_t>& starts, std::size_t item_bytes);

  MPI_Comm communicator_ = MPI_COMM_NULL;
  parallel::Share share_;
  std::uint64_t bytes_sent_ = 0;
};

}  // namespace carom::mpi
