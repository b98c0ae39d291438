#include "mpi/ranks.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

namespace carom::mpi {
namespace {

constexpr std::uint64_t kFailed = ~std::uint64_t{0};
/// MPI counts in int.
constexpr std::size_t kLongestMessage = std::size_t{1} << 30;

}  // namespace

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
}

Ranks::~Ranks() {
  int is_finalized = 0;
  MPI_Finalized(&is_finalized);
  if (is_finalized == 0) MPI_Comm_free(&communicator_);
}

int Ranks::size_here() const {
  MPI_Comm here = MPI_COMM_NULL;
  MPI_Comm_split_type(communicator_, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &here);
  const std::uint64_t size = share_in(here).of;
  MPI_Comm_free(&here);
  return static_cast<int>(size);
}

std::vector<std::uint64_t> Ranks::roll_call(std::uint64_t value) { return call_roll(value, {}); }

void Ranks::fail(const std::string& message) {
  call_roll(kFailed, message);
  std::terminate();  // It has thrown.
}

std::vector<std::uint64_t> Ranks::call_roll(std::uint64_t value, std::string failure) {
  std::vector<std::uint64_t> answers(share_.of);
  MPI_Allgather(&value, 1, MPI_UINT64_T, answers.data(), 1, MPI_UINT64_T, communicator_);
  const auto failures = std::ranges::count(answers, kFailed);
  if (failures == 0) return answers;
  const auto first = static_cast<int>(std::ranges::find(answers, kFailed) - answers.begin());
  auto length = static_cast<int>(failure.size());
  MPI_Bcast(&length, 1, MPI_INT, first, communicator_);
  failure.resize(length);
  MPI_Bcast(failure.data(), length, MPI_CHAR, first, communicator_);
  throw SharedError(failures == size() ? failure : "rank " + std::to_string(first) + ": " + failure);
}

std::vector<std::size_t> Ranks::starts_of(const std::vector<std::uint64_t>& counts) {
  std::vector<std::size_t> starts(counts.size() + 1);
  std::partial_sum(counts.begin(), counts.end(), starts.begin() + 1);
  return starts;
}

std::vector<std::uint64_t> Ranks::transposed(const std::vector<std::uint64_t>& counts) {
  std::vector<std::uint64_t> theirs(share_.of);
  roll_call(0);
  MPI_Alltoall(counts.data(), 1, MPI_UINT64_T, theirs.data(), 1, MPI_UINT64_T, communicator_);
  return theirs;
}

void Ranks::gather(const void* own, void* all, const std::vector<std::size_t>& starts,
                   std::size_t item_bytes) {
  if (starts.back() == 0) return;
  if (starts.back() * item_bytes > std::numeric_limits<int>::max())
    throw Error("more than 2 GiB would be sent to every rank");
  std::vector<int> offsets, sizes;
  for (int other = 0; other < size(); ++other) {
    offsets.push_back(static_cast<int>(starts[other] * item_bytes));
    sizes.push_back(static_cast<int>((starts[other + 1] - starts[other]) * item_bytes));
  }
  // Making room for much may have failed on some rank.
  constexpr std::size_t kSureBytes = 1 << 16;
  if (starts.back() * item_bytes > kSureBytes) roll_call(0);
  MPI_Allgatherv(own, sizes[rank()], MPI_BYTE, all, sizes.data(), offsets.data(), MPI_BYTE, communicator_);
  bytes_sent_ += (share_.of - 1) * static_cast<std::uint64_t>(sizes[rank()]);
}

void Ranks::trade(std::span<const Parcel> parcels) {
  std::vector<MPI_Request> requests;
  requests.reserve(4 * parcels.size());
  const auto in_pieces = [&](auto bytes, int other, const auto& post) {
    for (std::size_t at = 0; at < bytes.size(); at += kLongestMessage) {
      const auto length = static_cast<int>(std::min(kLongestMessage, bytes.size() - at));
      post(&bytes[at], length, MPI_BYTE, other, 0, communicator_, &requests.emplace_back());
    }
  };
  roll_call(0);
  for (const Parcel& parcel : parcels) in_pieces(parcel.incoming, parcel.rank, MPI_Irecv);
  for (const Parcel& parcel : parcels) {
    in_pieces(parcel.outgoing, parcel.rank, MPI_Isend);
    if (parcel.rank != rank()) bytes_sent_ += parcel.outgoing.size();
  }
  MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
}

}  // namespace carom::mpi
