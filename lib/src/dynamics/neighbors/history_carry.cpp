#include "dynamics/neighbors/history_carry.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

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

void recall_pairs(const ArchivedRows& rows, const BallStore& balls, Patch& patch) {
  if (balls.archived_pairs.empty()) return;
  for (std::size_t candidate = 0; candidate < patch.candidates.size(); ++candidate) {
    const auto [i, j] = patch.candidates[candidate];
    const RowRun run = balls.archived_pairs[i];
    if (run.count == 0) continue;
    const std::span<const Id> others(&rows.others[run.first], run.count);
    const auto found = std::ranges::lower_bound(others, balls.id[j]);
    if (found == others.end() || *found != balls.id[j]) continue;
    patch.live[candidate / kWord] |= std::uint64_t{1} << candidate % kWord;
    patch.history(candidate).assign(rows.row(run.first + (found - others.begin())), rows.width);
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
