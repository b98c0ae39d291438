#include "mpi/ball_message.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <ranges>

#include "parallel/arrays.hpp"

namespace carom::mpi {
namespace {

using dynamics::ArchivedRows;
using dynamics::BallStore;
using dynamics::RowRun;

/// Appends `bytes_of(k)` for each k below `count`.
template <class BytesOf>
void put(std::size_t count, const BytesOf& bytes_of, std::vector<std::byte>& message,
         const parallel::Team& team) {
  std::vector<std::size_t> starts(count / parallel::kRowsToCopy + 2);
  const auto for_each_block = [&](const auto& visit) {
    team.for_each_block(count, parallel::kRowsToCopy, [&](std::size_t begin, std::size_t end, std::size_t) {
      visit(begin / parallel::kRowsToCopy, std::views::iota(begin, end) | std::views::transform(bytes_of));
    });
  };
  starts[0] = message.size();
  for_each_block([&](std::size_t block, auto items) {
    std::size_t size = 0;
    for (const std::span<const std::byte> bytes : items) size += bytes.size();
    starts[block + 1] = size;
  });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  message.resize(starts.back());
  for_each_block([&](std::size_t block, auto items) {
    std::byte* next = message.data() + starts[block];
    for (const std::span<const std::byte> bytes : items) next = std::ranges::copy(bytes, next).out;
  });
}

template <class T>
std::span<const std::byte> bytes_at(const T* first, std::size_t count) {
  return std::as_bytes(std::span(first, count));
}

template <class T>
void take(T* first, std::size_t count, std::span<const std::byte>& message) {
  std::memcpy(static_cast<void*>(first), message.data(), count * sizeof(T));
  message = message.subspan(count * sizeof(T));
}

}  // namespace

std::vector<std::byte> pack(std::span<const dynamics::Slot> slots, const BallStore& balls,
                            const dynamics::ContactArchive& archive, const parallel::Team& team) {
  std::vector<std::byte> message;
  if (slots.empty()) return message;
  BallStore::for_each_column([&](auto member, auto) {
    const std::size_t rows = (balls.*member).empty() ? 0 : slots.size();
    put(1, [&](std::size_t) { return bytes_at(&rows, 1); }, message, team);
    put(rows, [&](std::size_t k) { return bytes_at(&(balls.*member)[slots[k]], 1); }, message, team);
  });
  for (const ArchivedRows* rows : {&archive.pairs, &archive.walls}) {
    if ((balls.*rows->runs).empty()) continue;
    const auto others_or_numbers = [&](std::size_t k) {
      const auto [first, count] = (balls.*rows->runs)[slots[k / 2]];
      return k % 2 == 0 ? bytes_at(rows->others.data() + first, count)
                        : bytes_at(rows->numbers.data() + first * rows->width, count * rows->width);
    };
    put(2 * slots.size(), others_or_numbers, message, team);
  }
  return message;
}

void unpack(std::span<const std::byte> message, BallStore& balls, dynamics::ContactArchive& archive,
            const parallel::Team& team) {
  if (message.empty()) return;
  BallStore arrivals;
  BallStore::for_each_column([&](auto member, auto) {
    std::size_t rows = 0;
    take(&rows, 1, message);
    (arrivals.*member).reset(rows);
    take((arrivals.*member).data(), rows, message);
  });
  arrivals.may_have_frozen =
      std::ranges::any_of(arrivals.motion, [](const dynamics::Motion& motion) { return motion.frozen != 0; });
  for (ArchivedRows* rows : {&archive.pairs, &archive.walls}) {
    for (RowRun& run : arrivals.*rows->runs) {
      run.first = static_cast<std::uint32_t>(rows->others.size());
      rows->resize(run.first + run.count);
      take(rows->others.data() + run.first, run.count, message);
      take(rows->numbers.data() + run.first * rows->width, run.count * rows->width, message);
    }
  }
  balls.append(std::move(arrivals), team);
}

}  // namespace carom::mpi
