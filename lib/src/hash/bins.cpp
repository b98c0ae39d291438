#include "hash/bins.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

#include "parallel/stage.hpp"

namespace carom::hash {
namespace {

/// About 40 microseconds of work: many tasks for each thread, and next to no cost for starting one.
constexpr std::size_t kMembersPerTask = 16 * kBlockSize;

/// Each binner leaves a chunk partly empty in each tile. Limiting their number bounds that waste by 32 bytes
/// a member, and allows some 80 even where most tiles are nearly empty.
std::size_t most_binners(std::size_t members, std::size_t tiles) {
  constexpr std::size_t kAlwaysAllowed = 4;
  return std::max(kAlwaysAllowed, 32 * members / (tiles * parallel::Buckets<Member>::kChunkBytes / 2));
}

}  // namespace

template <Shape S>
void Bins<S>::fill(const Source<S>& source, const Members& members, const Tiling& tiling,
                   TilePlanner<S>& planner, const parallel::Team& team) {
  planner.list_tiles(tiling, tiles_, team);
  // Listed members are scattered over the input, and take several times as long.
  const std::size_t grain = members.are_rows() ? kMembersPerTask : kMembersPerTask / 4;
  const std::size_t tasks = (members.size() + grain - 1) / grain;
  const std::size_t workers = std::min({team.size(), tasks, most_binners(members.size(), tiles_.size())});
  while (all_binners_.size() < workers) all_binners_.push_back(std::make_unique<Binner<S>>());
  binners_ = std::span(all_binners_).first(workers);
  slabs_.take_back_all();
  constexpr std::size_t kTilesWorthATask = 8192;
  team.for_each(
      workers, [&](std::size_t k, std::size_t) { binners_[k]->reset(source, tiling, tiles_, slabs_); },
      workers * tiles_.size() < kTilesWorthATask ? 1 : workers);

  const auto bin_share = [&](std::size_t begin, std::size_t end, std::size_t worker) {
    binners_[worker]->bin(members, begin, end);
  };
  team.for_each_block(members.size(), grain, bin_share, workers);
  list_occupied(team);
  parallel::note_traffic([&] { return members.size() * kFields<S> * sizeof(double) + bytes_of_copies(); });
}

template <Shape S>
std::size_t Bins<S>::bytes_of_copies() const {
  std::size_t copies = 0;
  for (const Occupied& tile : occupied_) copies += tile.residents + tile.oversize;
  return copies * sizeof(Copy<S>);
}

template <Shape S>
void Bins<S>::list_occupied(const parallel::Team& team) {
  counted_.reset(tiles_.size());
  team.for_each_block(tiles_.size(), 1 + 2048 / binners_.size(),
                      [&](std::size_t begin, std::size_t end, std::size_t) {
                        for (auto tile = static_cast<std::uint32_t>(begin); tile < end; ++tile) {
                          Occupied sum{tile, 0, 0};
                          for (const auto& binner : binners_) {
                            sum.residents += binner->residents().size(tile);
                            sum.oversize += binner->oversize().size(tile);
                          }
                          counted_[tile] = sum;
                        }
                      });
  // A counting sort by eighths of an octave, which is near enough. The last class has the tiles without
  // pairs.
  static constexpr std::size_t kClasses = 8 * 34;
  const auto class_of = [](const Occupied& tile) -> std::size_t {
    const std::size_t size = tile.residents + tile.oversize;
    const std::size_t eighths =
        (std::bit_cast<std::uint32_t>(static_cast<float>(size)) - std::bit_cast<std::uint32_t>(1.0F)) >> 20;
    return tile.residents == 0 || size < 2 ? kClasses : kClasses - std::min(eighths, kClasses);
  };
  std::array<std::uint32_t, kClasses + 2> starts{};
  for (const Occupied& tile : counted_) ++starts[class_of(tile) + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  const std::size_t with_pairs = starts[kClasses];
  occupied_.reset(counted_.size());
  for (const Occupied& tile : counted_) occupied_[starts[class_of(tile)]++] = tile;
  occupied_.resize(with_pairs);
}

template <Shape S>
void Bins<S>::gather_copies(const Occupied& tile, parallel::Buffer<Copy<S>>& copies) const {
  copies.reset(tile.residents + tile.oversize);
  Copy<S>* out = copies.data();
  for (const auto& binner : binners_) out = binner->residents().copy_to(tile.tile, out);
  for (const auto& binner : binners_) out = binner->oversize().copy_to(tile.tile, out);
}

template <Shape S>
void Bins<S>::gather_members(const Occupied& tile, parallel::Buffer<Member>& members) const {
  members.reset(tile.residents + tile.oversize);
  Member* out = members.data();
  const auto take = [&](std::span<const Copy<S>> span) {
    out = std::ranges::transform(span, out, &Copy<S>::member).out;
  };
  for (const auto& binner : binners_) {
    binner->residents().for_each_span(tile.tile, take);
    binner->oversize().for_each_span(tile.tile, take);
  }
}

template <Shape S>
void Bins<S>::gather_visitors(parallel::Buffer<Member>& members, const parallel::Team& team) const {
  std::vector<std::size_t> starts{0};
  for (const auto& binner : binners_) starts.push_back(starts.back() + binner->visitors().size(0));
  members.reset(starts.back());
  const auto gather = [&](std::size_t k, std::size_t) {
    binners_[k]->visitors().copy_to(0, &members[starts[k]]);
  };
  team.for_each(members.empty() ? 0 : binners_.size(), gather, 1 + members.size() / kMembersPerTask);
}

template class Bins<Shape::ball>;
template class Bins<Shape::box>;

}  // namespace carom::hash
