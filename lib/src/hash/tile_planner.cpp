#include "hash/tile_planner.hpp"

#include <algorithm>
#include <functional>

#include "numeric/mix.hpp"
#include "parallel/collect.hpp"
#include "parallel/merge_blocks.hpp"

namespace carom::hash {
namespace {

/// Samples in a typical tile. With this many, a tile of half the usual population is seldom missed.
constexpr std::size_t kSamplesPerTile = 16;
/// Fewer are enough to compare widths.
constexpr std::size_t kTrialSamplesPerTile = 4;
constexpr std::size_t kFewestSamples = 48;
/// One tile this wide holds everything within the limits.
constexpr int kWidestExponent = 505;

/// Enough to find a median within a few percent.
constexpr std::size_t kMostProbes = 128;
/// Some microseconds of work.
constexpr std::size_t kSamplesInTask = 192;

struct TileCounts {
  std::array<std::uint32_t, kMostProbes + 1> by_tile{};

  void add(const TileCounts& other) {
    std::ranges::transform(by_tile, other.by_tile, by_tile.begin(), std::plus());
  }
};

/// Starts from the least widths, and doubles one axis after another, `doublings` times in all.
template <Shape S>
Tiling doubled(const std::array<int, 3>& least_exponents, int doublings, Vec3 middle) {
  Tiling tiling;
  for (int axis = 0; axis < 3; ++axis) {
    const int exponent = std::min(least_exponents[axis] + (doublings + 2 - axis) / 3, kWidestExponent);
    tiling.width[axis] = std::ldexp(1.0, exponent);
    tiling.per_width[axis] = 1 / tiling.width[axis];
    tiling.unit[axis] = tiling.width[S == Shape::ball ? 0 : axis];
    tiling.middle[axis] = tiling.tiles_from_origin(middle[axis], axis);
  }
  return tiling;
}

/// The least number from 0 up for which `holds`, given that it holds for all large ones.
template <class Predicate>
int least_such_that(const Predicate& holds) {
  int fails = -1;
  int passes = 3;
  for (; !holds(passes); passes = 2 * passes + 1) fails = passes;
  while (passes - fails > 1) {
    const int middle = fails + (passes - fails) / 2;
    (holds(middle) ? passes : fails) = middle;
  }
  return passes;
}

}  // namespace

template <Shape S>
Tiling TilePlanner<S>::choose(const Source<S>& source, const Members& members, std::size_t population,
                              const parallel::Team& team) {
  const auto samples_for = [&](std::size_t per_tile) {
    return std::min(members.size(), std::max(kFewestSamples, per_tile * members.size() / population));
  };
  draw_sample(source, members, samples_for(kSamplesPerTile), team);

  const std::size_t trial_size = samples_for(kTrialSamplesPerTile);
  const double share = std::min(0.5, static_cast<double>(population) / static_cast<double>(members.size()));
  const double enough = share * static_cast<double>(trial_size);
  std::array<int, 3> least{};
  Vec3 middle;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (axis < kSizes<S>) least[axis] = std::ilogb(quantile(3 + axis, 9) / Tiling::kLargestResident) + 1;
    middle[axis] = quantile(axis, 5);
    // The number of the middle tile must be finite.
    int& exponent = least[axis < kSizes<S> ? axis : 0];
    exponent = std::max(exponent, std::ilogb(std::abs(middle[axis]) + 0x1p-100) - 900);
  }
  if (S == Shape::ball) least.fill(least[0]);
  const auto tiling = [&](int doublings) { return doubled<S>(least, doublings, middle); };
  const auto suits = [&](int doublings) { return fills_tiles(tiling(doublings), trial_size, enough, team); };
  if (!members.are_rows()) return tiling(least_such_that(suits));
  // A set mostly differs little from the previous one, and two trials then do.
  if (!suits(doublings_) || (doublings_ > 0 && suits(doublings_ - 1))) doublings_ = least_such_that(suits);
  return tiling(doublings_);
}

/// One member at random from each of `size` equal stretches.
template <Shape S>
void TilePlanner<S>::draw_sample(const Source<S>& source, const Members& members, std::size_t size,
                                 const parallel::Team& team) {
  sample_.reset(size);
  const double stretch = static_cast<double>(members.size()) / static_cast<double>(size);
  team.for_each_block(size, kBlockSize, [&](std::size_t begin, std::size_t end, std::size_t) {
    std::array<Member, kBlockSize> drawn{};
    for (std::size_t k = begin; k < end; ++k) {
      const double at = (static_cast<double>(k) + static_cast<double>(mix(k) >> 48) * 0x1p-16) * stretch;
      drawn[k - begin] = members[std::min(static_cast<std::size_t>(at), members.size() - 1)];
    }
    Block<S> block;
    std::vector<Member> no_images;
    source.load(std::span<const Member>(drawn), 0, end - begin, {1, 1, 1}, block, no_images);
    for (std::size_t k = begin; k < end; ++k) {
      for (std::size_t field = 0; field < kFields<S>; ++field)
        sample_[k][field] = block.fields[field][k - begin];
    }
  });
}

template <Shape S>
double TilePlanner<S>::quantile(std::size_t field, std::size_t tenths) const {
  std::array<double, 256> values{};
  const std::size_t count = std::min(values.size(), sample_.size());
  for (std::size_t k = 0; k < count; ++k) values[k] = sample_[k * sample_.size() / count][field];
  const auto wanted = values.begin() + count * tenths / 10;
  std::nth_element(values.begin(), wanted, values.begin() + count);
  return *wanted;
}

template <Shape S>
typename TilePlanner<S>::Footprint TilePlanner<S>::footprint_of(const Sampled& member, const Tiling& tiling) {
  TileIndex first{};
  unsigned crossed = 0;
  bool resides = true;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double size = member[size_field<S>(axis)];
    first[axis] = tiling.index(member[axis] - size, axis);
    const std::uint32_t last = tiling.index(member[axis] + size, axis);
    crossed |= static_cast<unsigned>(last != first[axis]) << axis;
    resides &=
        size <= Tiling::kLargestResident * tiling.width[axis] && first[axis] > 0 && last < Tiling::kRim;
  }
  return {resides ? to_key(first) : 0, crossed};
}

/// Whether most of `count` sampled members reside in tiles that hold `enough` of them. Only the tiles of a
/// few probes are counted, which threads can do with one table that they only read.
template <Shape S>
bool TilePlanner<S>::fills_tiles(const Tiling& tiling, std::size_t count, double enough,
                                 const parallel::Team& team) {
  const double stretch = static_cast<double>(sample_.size()) / static_cast<double>(count);
  const auto key_of = [&](std::size_t k) {
    return footprint_of(sample_[static_cast<std::size_t>(static_cast<double>(k) * stretch)], tiling).key;
  };
  const std::size_t probes = std::min(count, kMostProbes);
  std::array<std::uint32_t, kMostProbes> tile_of_probe{};
  trial_tiles_.clear();
  for (std::size_t k = 0; k < probes; ++k) {
    if (const TileKey key = key_of(k * count / probes); key != 0) tile_of_probe[k] = trial_tiles_.add(key);
  }
  const TileCounts counts =
      parallel::merge_blocks(count, kSamplesInTask, team, [&](std::size_t begin, std::size_t end) {
        const TileTable::Finder find_tile = trial_tiles_.finder();
        TileCounts found;
        for (std::size_t k = begin; k < end; ++k) ++found.by_tile[find_tile(key_of(k))];
        return found;
      });
  const auto is_full = [&](std::uint32_t tile) {
    return tile != TileTable::kMissing && counts.by_tile[tile] >= enough;
  };
  return 2 * static_cast<std::size_t>(std::ranges::count_if(tile_of_probe, is_full)) > probes;
}

// In waves, so that one thread adds little more than the tiles themselves, while all look for those that are
// still missing.
template <Shape S>
void TilePlanner<S>::list_tiles(const Tiling& tiling, TileTable& tiles, const parallel::Team& team) {
  tiles.clear();
  for (std::size_t begin = 0, end = 0; begin < sample_.size(); begin = end) {
    end = std::min(sample_.size(), std::max({3 * begin, sample_.size() / kSamplesPerTile, kSamplesInTask}));
    const auto note_missing = [&, find_tile = tiles.finder()](std::size_t k, std::vector<TileKey>& missing) {
      const auto [key, crossed] = footprint_of(sample_[begin + k], tiling);
      for (unsigned step = crossed; key != 0; step = (step - 1) & crossed) {
        if (find_tile(key + key_step(step)) == TileTable::kMissing) missing.push_back(key + key_step(step));
        if (step == 0) break;
      }
    };
    for (const TileKey key : parallel::collect<TileKey>(end - begin, kSamplesInTask, team, note_missing))
      tiles.add(key);
  }
}

template class TilePlanner<Shape::ball>;
template class TilePlanner<Shape::box>;

}  // namespace carom::hash
