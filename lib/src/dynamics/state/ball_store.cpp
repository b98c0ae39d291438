#include "dynamics/state/ball_store.hpp"

#include <algorithm>
#include <string_view>
#include <tuple>

#include "geometry/columns.hpp"
#include "parallel/arrays.hpp"
#include "parallel/key_sort.hpp"
#include "parallel/stage.hpp"

namespace carom::dynamics {
namespace {

/// A vector clears its memory on one thread, so each is a task.
Balls balls_with_every_column(std::size_t size, bool has_clumps, const parallel::Team& team) {
  Balls balls;
  std::size_t columns = 0;
  for_each_member([&](const char*, auto) { ++columns; });
  const auto make_column = [&](std::size_t wanted, std::size_t) {
    std::size_t number = 0;
    for_each_named_column(balls, [&](std::string_view name, auto& column) {
      if (number++ == wanted && (has_clumps || name != "clump")) column.resize(size);
    });
  };
  team.for_each(columns, make_column, 1 + size / parallel::kRowsToCopy);
  return balls;
}

auto components(const Vec3& v) { return std::tie(v.x, v.y, v.z); }

}  // namespace

parallel::Buffer<Slot> BallStore::present_slots(const parallel::Team& team) const {
  return parallel::select(
      size(), team, [&](std::size_t slot) { return !is_vacant(slot); },
      [](std::size_t slot) { return static_cast<Slot>(slot); });
}

parallel::Buffer<Slot> BallStore::slots_by_id(const parallel::Team& team) const {
  parallel::KeySort sorter;
  const std::span<const Slot> slots = sorter.order(size(), [&](std::size_t slot) { return id[slot]; }, team);
  return parallel::select(
      slots.size(), team, [&](std::size_t k) { return vacancies == 0 || !is_vacant(slots[k]); },
      [&](std::size_t k) { return slots[k]; });
}

void BallStore::append(BallStore other, const parallel::Team& team) {
  const std::size_t first = id.size();
  const std::size_t end = first + other.id.size();
  if (first == end) return;
  may_have_frozen |= other.may_have_frozen;
  if (first == 0) return for_each_column([&](auto field, auto) { this->*field = std::move(other.*field); });
  const auto is_used = [&](auto field) { return !(this->*field).empty() || !(other.*field).empty(); };
  for_each_column([&](auto field, auto) {
    if (is_used(field)) parallel::reserve(this->*field, end, team);
  });
  for_each_column([&](auto field, auto default_at) {
    if (!is_used(field)) return;
    auto& column = this->*field;
    const std::size_t had = column.size();
    column.resize(end);
    parallel::for_each_row(((other.*field).empty() ? end : first) - had, team,
                           [&](std::size_t k) { column[had + k] = default_at(*this, had + k); });
    parallel::copy(other.*field, &column[first], team);
  });
}

// A slice of a column at a time, since a second store would set a run's peak of memory.
void BallStore::keep(std::span<const Slot> slots, parallel::Buffer<std::byte>& spare,
                     const parallel::Team& team) {
  constexpr std::size_t kWidestSlice = 32;
  spare.reset(slots.size() * kWidestSlice);
  const auto for_each_row = [&](const auto& visit) { parallel::for_each_row(slots.size(), team, visit); };
  for_each_column([&]<class T>(parallel::Buffer<T> BallStore::* field, auto) {
    parallel::Buffer<T>& column = this->*field;
    if (column.empty()) return;
    parallel::note_traffic([&] { return 4 * slots.size() * sizeof(T); });
    constexpr std::size_t kSlices = (sizeof(T) + kWidestSlice - 1) / kWidestSlice;
    static_assert(sizeof(T) % kSlices == 0);
    using Slice = std::array<std::byte, sizeof(T) / kSlices>;
    auto* const kept = reinterpret_cast<Slice*>(spare.data());
    for (std::size_t slice = 0; slice < kSlices; ++slice) {
      Slice* const first = reinterpret_cast<Slice*>(column.data()) + slice;
      for_each_row([=](std::size_t row) { kept[row] = first[slots[row] * kSlices]; });
      for_each_row([=](std::size_t row) { first[row * kSlices] = kept[row]; });
    }
    column.resize(slots.size());
  });
  ghosts = vacancies = 0;
  ++arrangement;
}

void BallStore::drop_ghosts() {
  if (ghosts == 0) return;
  for_each_column([&, own = size()](auto field, auto) {
    if (!(this->*field).empty()) (this->*field).resize(own);
  });
  ghosts = 0;
  ++arrangement;
}

Balls BallStore::copy(std::span<const Slot> slots, const parallel::Team& team) const {
  Balls balls = balls_with_every_column(slots.size(), !member.empty(), team);
  team.for_each_block(slots.size(), kBallGrain, [&](std::size_t begin, std::size_t end, std::size_t) {
    for (std::size_t row = begin; row < end; ++row) {
      const Slot slot = slots[row];
      std::tie(balls.x[row], balls.y[row], balls.z[row]) = components(sphere[slot].center);
      std::tie(balls.vx[row], balls.vy[row], balls.vz[row]) = components(motion[slot].velocity);
      std::tie(balls.wx[row], balls.wy[row], balls.wz[row]) = components(motion[slot].spin);
      balls.radius[row] = sphere[slot].radius;
      balls.mass[row] = own_mass(slot);
      if (!member.empty()) balls.clump[row] = member[slot].clump;
      balls.id[row] = id[slot];
      balls.type[row] = type[slot];
      balls.frozen[row] = static_cast<std::uint8_t>(motion[slot].frozen);
    }
  });
  return balls;
}

}  // namespace carom::dynamics
