#include "mpi/ranks.hpp"

#include <algorithm>
#include <array>
#include <exception>
#include <limits>
#include <new>
#include <numeric>

#include "parallel/stage.hpp"

namespace carom::mpi {
namespace {

/// MPI counts in int.
constexpr std::size_t kLongestMessage = std::size_t{1} << 30;

/// That of the reduction in which this thread is, since MPI hands its operation nothing of the caller's.
thread_local Ranks::Merge present_merge = nullptr;

}  // namespace

struct Ranks::Answer {
  int failures = 0;
  int first_to_fail = std::numeric_limits<int>::max();
  std::array<std::byte, kMostReducedBytes> value{};
};

parallel::Share Ranks::share_in(MPI_Comm communicator) {
  int is_initialized = 0;
  MPI_Initialized(&is_initialized);
  if (is_initialized == 0) throw Error("MPI is not initialized; call MPI_Init_thread first");
  if (communicator == MPI_COMM_NULL) throw Error("the communicator is MPI_COMM_NULL");
  int rank = 0;
  int size = 0;
  MPI_Comm_rank(communicator, &rank);
  MPI_Comm_size(communicator, &size);
  return {static_cast<std::uint64_t>(rank), static_cast<std::uint64_t>(size)};
}

Ranks::Ranks(MPI_Comm communicator) : share_(share_in(communicator)) {
  MPI_Comm_dup(communicator, &communicator_);
  // A message that is lost cannot be made good, whatever the host's own communicator does about it.
  MPI_Comm_set_errhandler(communicator_, MPI_ERRORS_ARE_FATAL);
  MPI_Type_contiguous(sizeof(Answer), MPI_BYTE, &answer_type_);
  MPI_Type_commit(&answer_type_);
  // In the order of the ranks, so that even a sum that rounds is the same on all.
  MPI_Op_create(merge_answers, 0, &merge_op_);
}

Ranks::~Ranks() {
  int is_finalized = 0;
  MPI_Finalized(&is_finalized);
  if (is_finalized != 0) return;
  MPI_Op_free(&merge_op_);
  MPI_Type_free(&answer_type_);
  MPI_Comm_free(&communicator_);
}

int Ranks::size_here() const {
  MPI_Comm here = MPI_COMM_NULL;
  MPI_Comm_split_type(communicator_, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &here);
  const std::uint64_t size = share_in(here).of;
  MPI_Comm_free(&here);
  return static_cast<int>(size);
}

RankStats Ranks::stats_with(std::uint64_t balls, std::uint64_t ghosts, std::uint64_t neighbor_ranks) const {
  RankStats stats = costs_;
  std::tie(stats.balls, stats.ghosts, stats.neighbor_ranks) = std::tie(balls, ghosts, neighbor_ranks);
  stats.compute_seconds = std::max(seconds_together_ - stats.exchange_seconds - stats.wait_seconds, 0.0);
  return stats;
}

void Ranks::together(parallel::FunctionRef<void()> work) {
  const parallel::Stopwatch stopwatch;
  const double before = seconds_together_;
  try {
    work();
  } catch (const SharedError&) {
    throw;
  } catch (const std::bad_alloc&) {
    fail("out of memory");
  } catch (const std::exception& error) {
    fail(error.what());
  } catch (...) {
    fail("the host has thrown something that is no std::exception");
  }
  roll_call();
  seconds_together_ = before + stopwatch.seconds();
}

void Ranks::while_exchanging(parallel::FunctionRef<void()> work) {
  const parallel::Stage stage("exchange", &costs_.exchange_seconds);
  work();
}

// NOLINTNEXTLINE(readability-non-const-parameter): MPI gives the signature.
void Ranks::merge_answers(void* from, void* into, int* count, MPI_Datatype* /*type*/) {
  for (int k = 0; k < *count; ++k) {
    const Answer& other = static_cast<const Answer*>(from)[k];
    Answer& sum = static_cast<Answer*>(into)[k];
    sum.failures += other.failures;
    sum.first_to_fail = std::min(sum.first_to_fail, other.first_to_fail);
    if (sum.failures == 0 && present_merge != nullptr) present_merge(sum.value.data(), other.value.data());
  }
}

void Ranks::reduce_bytes(std::span<std::byte> value, Merge merge) {
  Answer answer;
  std::ranges::copy(value, answer.value.begin());
  call_roll(answer, merge, {});
  std::copy_n(answer.value.begin(), value.size(), value.begin());
}

void Ranks::fail(const std::string& message) {
  Answer answer{1, rank()};
  call_roll(answer, nullptr, message);
  std::terminate();  // It has thrown.
}

// Next to nothing is sent, so its time is that of the slowest rank.
void Ranks::call_roll(Answer& answer, Merge merge, std::string failure) {
  const parallel::Stage stage("wait", &costs_.wait_seconds);
  ++costs_.collectives;
  present_merge = merge;
  MPI_Allreduce(MPI_IN_PLACE, &answer, 1, answer_type_, merge_op_, communicator_);
  if (answer.failures == 0) return;
  const int first = answer.first_to_fail;
  auto length = static_cast<int>(failure.size());
  MPI_Bcast(&length, 1, MPI_INT, first, communicator_);
  failure.resize(length);
  MPI_Bcast(failure.data(), length, MPI_CHAR, first, communicator_);
  throw SharedError(answer.failures == size() ? failure : "rank " + std::to_string(first) + ": " + failure);
}

std::vector<std::size_t> Ranks::starts_of(const std::vector<std::uint64_t>& counts) {
  std::vector<std::size_t> starts(counts.size() + 1);
  std::partial_sum(counts.begin(), counts.end(), starts.begin() + 1);
  return starts;
}

std::vector<std::uint64_t> Ranks::transposed(const std::vector<std::uint64_t>& counts) {
  std::vector<std::uint64_t> theirs(share_.of);
  roll_call();
  ++costs_.collectives;
  while_exchanging(
      [&] { MPI_Alltoall(counts.data(), 1, MPI_UINT64_T, theirs.data(), 1, MPI_UINT64_T, communicator_); });
  return theirs;
}

std::vector<std::byte> Ranks::gather_bytes(std::span<const std::byte> bytes) {
  const parallel::Stage stage("exchange", &costs_.exchange_seconds);
  std::vector<int> sizes(share_.of);
  std::vector<int> offsets(share_.of);
  const std::uint64_t all_bytes = total(bytes.size());
  if (all_bytes == 0) return {};
  if (all_bytes > std::numeric_limits<int>::max()) throw Error("more than 2 GiB would be sent to every rank");
  std::vector<std::byte> all(all_bytes);
  // Making room for much may have failed on some rank.
  constexpr std::size_t kSureBytes = 1 << 16;
  if (all_bytes > kSureBytes) roll_call();
  const auto own = static_cast<int>(bytes.size());
  MPI_Allgather(&own, 1, MPI_INT, sizes.data(), 1, MPI_INT, communicator_);
  std::exclusive_scan(sizes.begin(), sizes.end(), offsets.begin(), 0);
  MPI_Allgatherv(bytes.data(), own, MPI_BYTE, all.data(), sizes.data(), offsets.data(), MPI_BYTE,
                 communicator_);
  costs_.collectives += 2;
  costs_.bytes_sent += (share_.of - 1) * bytes.size();
  return all;
}

void Ranks::trade(std::span<const Parcel> parcels) {
  std::size_t messages = 0;
  for (const Parcel& parcel : parcels)
    messages += 2 + (parcel.incoming.size() + parcel.outgoing.size()) / kLongestMessage;
  requests_.reserve(messages);
  roll_call();
  trade_unasked(parcels);
}

void Ranks::trade_unasked(std::span<const Parcel> parcels) {
  const parallel::Stage stage("exchange", &costs_.exchange_seconds);
  ++costs_.exchanges;
  requests_.clear();
  const auto in_pieces = [&](auto bytes, int other, const auto& post) {
    for (std::size_t at = 0; at < bytes.size(); at += kLongestMessage) {
      const auto length = static_cast<int>(std::min(kLongestMessage, bytes.size() - at));
      post(&bytes[at], length, MPI_BYTE, other, 0, communicator_, &requests_.emplace_back());
    }
  };
  for (const Parcel& parcel : parcels) {
    in_pieces(parcel.outgoing, parcel.rank, MPI_Isend);
    if (parcel.rank != rank()) costs_.bytes_sent += parcel.outgoing.size();
  }
  {
    // Until the others have sent, the time is theirs and not the network's.
    const parallel::Stage waiting("wait", &costs_.wait_seconds);
    for (const Parcel& parcel : parcels) {
      if (!parcel.incoming.empty()) MPI_Probe(parcel.rank, 0, communicator_, MPI_STATUS_IGNORE);
    }
  }
  for (const Parcel& parcel : parcels) in_pieces(parcel.incoming, parcel.rank, MPI_Irecv);
  MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE);
}

}  // namespace carom::mpi
