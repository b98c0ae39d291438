#include "dynamics/neighbors/history_carry.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <numeric>

#include "parallel/prefetch.hpp"
#include "parallel/stage.hpp"

namespace carom::dynamics {
namespace {

/// Makes room for `count_of(patch)` rows of each patch, and calls `fill(patch, first row, runs)` in parallel.
template <class CountOf, class Fill>
void fill_rows(std::span<const Patch> patches, BallStore& balls, ArchivedRows& rows,
               const parallel::Team& team, const CountOf& count_of, const Fill& fill) {
  std::vector<std::size_t> starts(patches.size() + 1);
  team.for_each_block(patches.size(), 1, [&](std::size_t index, std::size_t, std::size_t) {
    starts[index + 1] = count_of(patches[index]);
  });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  if (starts.back() == 0) return;
  rows.resize(starts.back());
  parallel::note_traffic(
      [&] { return 2 * starts.back() * (rows.width + 1) * sizeof(double) + balls.size() * sizeof(RowRun); });
  parallel::Buffer<RowRun>& runs = balls.*rows.runs;
  runs.reset(balls.id.size());
  std::fill(&runs[patches.back().end], runs.end(), RowRun{});
  team.for_each_block(patches.size(), 1, [&](std::size_t index, std::size_t, std::size_t) {
    std::fill(&runs[patches[index].begin], &runs[patches[index].end], RowRun{});
    auto next = static_cast<std::uint32_t>(starts[index]);
    fill(patches[index], [&](Slot slot, std::uint64_t other) {
      RowRun& run = runs[slot];
      run = {next - run.count, run.count + 1};
      rows.others[next] = other;
      return History{rows.row(next++).data(), 1};
    });
  });
}

/// How many ids of a ball's run are below `other`. Most runs are short, and a loop without a branch on each
/// id is then quicker than a search.
std::size_t place_in(std::span<const Id> run, Id other) {
  constexpr std::size_t kShortRun = 8;
  if (run.size() > kShortRun) return std::ranges::lower_bound(run, other) - run.begin();
  std::size_t place = 0;
  for (const Id id : run) place += id < other ? 1 : 0;
  return place;
}

void recall_pairs(const ArchivedRows& rows, const BallStore& balls, Patch& patch) {
  if (balls.archived_pairs.empty()) return;
  const RowRun* const runs = balls.archived_pairs.data();
  const Id* const ids = balls.id.data();
  parallel::fetch(runs + patch.begin, patch.size());
  parallel::fetch(ids + patch.begin, patch.size());
  for (std::size_t word = 0; word < patch.live.size(); ++word) {
    const std::span<const Pair> pairs =
        patch.candidates.subspan(word * kWord, std::min(kWord, patch.candidates.size() - word * kWord));
    // In stages, so that the cache misses of each overlap.
    std::uint64_t may_be_live = 0;
    for (std::size_t k = 0; k < pairs.size(); ++k) {
      const RowRun run = runs[pairs[k].i];
      may_be_live |= std::uint64_t{run.count > 0} << k;
      parallel::prefetch(rows.others.data() + run.first, 1);
      parallel::prefetch(ids + pairs[k].j, 1);
    }
    std::array<std::size_t, kWord> found;
    std::uint64_t live = 0;
    for_each_bit(may_be_live, [&](std::size_t k) {
      const auto [first, count] = runs[pairs[k].i];
      const Id other = ids[pairs[k].j];
      found[k] = first + std::min<std::size_t>(place_in({&rows.others[first], count}, other), count - 1);
      live |= std::uint64_t{rows.others[found[k]] == other} << k;
      parallel::prefetch(rows.row(found[k]).data(), 1);
    });
    for_each_bit(patch.live[word] = live, [&](std::size_t k) {
      History{patch.history_of_word(word) + k, kWord}.assign(rows.row(found[k]), rows.width);
    });
  }
  patch.count_live();
}

void recall_walls(const ArchivedRows& rows, const BallStore& balls, Patch& patch) {
  if (balls.archived_walls.empty()) return;
  for (Slot slot = patch.begin; slot < patch.end; ++slot) {
    const RowRun run = balls.archived_walls[slot];
    for (std::size_t k = run.first; k < run.first + run.count; ++k) {
      const ConstHistory row{rows.row(k).data(), 1};
      WallContact contact{};
      contact.slot = slot;
      contact.wall = static_cast<std::uint32_t>(rows.others[k] >> 32);
      contact.spot = static_cast<std::uint32_t>(rows.others[k]);
      contact.normal = row.vector(0);
      contact.load = {row.vector(3), row.vector(6)};
      patch.wall_contacts.push_back(contact);
      for (const double number : rows.row(k).subspan(ContactArchive::kWallNumbers))
        patch.wall_history.push_back(number);
    }
  }
}

}  // namespace

void archive_contacts(std::span<const Patch> patches, bool with_pairs, BallStore& balls,
                      ContactArchive& archive, const parallel::Team& team) try {
  assert(balls.archived_pairs.empty() && balls.archived_walls.empty());
  const auto add_pairs = [&](const Patch& patch, const auto& add_row) {
    patch.for_each_live_pair([&](std::size_t contact) {
      const auto [i, j] = patch.candidates[contact];
      if (patch.holds(i)) add_row(i, balls.id[j]).assign(patch.history(contact), patch.history_width);
    });
  };
  if (with_pairs)
    fill_rows(patches, balls, archive.pairs, team, std::mem_fn(&Patch::owned_pair_count), add_pairs);

  const auto add_walls = [&](const Patch& patch, const auto& add_row) {
    for (std::size_t contact = patch.candidates.size(); contact < patch.contact_end(); ++contact) {
      const WallContact& wall = patch.wall_contact(contact);
      const History row = add_row(wall.slot, archived_name(wall.wall, wall.spot));
      row.set_vector(0, wall.normal);
      row.set_vector(3, wall.load.force);
      row.set_vector(6, wall.load.torque);
      History{&row[ContactArchive::kWallNumbers], 1}.assign(patch.history(contact), patch.history_width);
    }
  };
  if (std::ranges::any_of(patches, [](const Patch& patch) { return !patch.wall_contacts.empty(); }))
    fill_rows(
        patches, balls, archive.walls, team, [](const Patch& patch) { return patch.wall_contacts.size(); },
        add_walls);
} catch (const std::bad_alloc&) {
  archive.clear(balls);
  throw;
}

void recall_contacts(const ContactArchive& archive, const BallStore& balls, Patch& patch) {
  PatchSet::start_history(patch);
  recall_pairs(archive.pairs, balls, patch);
  recall_walls(archive.walls, balls, patch);
  assert(is_sound(patch, balls));
}

}  // namespace carom::dynamics
