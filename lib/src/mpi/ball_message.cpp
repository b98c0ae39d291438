#include "mpi/ball_message.hpp"

#include <algorithm>
#include <cstring>

namespace carom::mpi {
namespace {

using dynamics::ArchivedRows;
using dynamics::BallStore;
using dynamics::RowRun;

template <class T>
void put(const T* first, std::size_t count, std::vector<std::byte>& message) {
  const std::span<const std::byte> bytes = std::as_bytes(std::span(first, count));
  message.insert(message.end(), bytes.begin(), bytes.end());
}

template <class T>
void take(T* first, std::size_t count, std::span<const std::byte>& message) {
  std::memcpy(static_cast<void*>(first), message.data(), count * sizeof(T));
  message = message.subspan(count * sizeof(T));
}

}  // namespace

std::vector<std::byte> pack(std::span<const dynamics::Slot> slots, const BallStore& balls,
                            const dynamics::ContactArchive& archive) {
  std::vector<std::byte> message;
  if (slots.empty()) return message;
  BallStore::for_each_column([&](auto member, auto) {
    const std::size_t rows = (balls.*member).empty() ? 0 : slots.size();
    put(&rows, 1, message);
    for (const dynamics::Slot slot : slots.first(rows)) put(&(balls.*member)[slot], 1, message);
  });
  for (const ArchivedRows* rows : {&archive.pairs, &archive.walls}) {
    if ((balls.*rows->runs).empty()) continue;
    for (const dynamics::Slot slot : slots) {
      const auto [first, count] = (balls.*rows->runs)[slot];
      put(rows->others.data() + first, count, message);
      put(rows->numbers.data() + first * rows->width, count * rows->width, message);
    }
  }
  return message;
}

void unpack(std::span<const std::byte> message, BallStore& balls, dynamics::ContactArchive& archive) {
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
  balls.append(std::move(arrivals));
}

}  // namespace carom::mpi
