#include "hash/tile_planner.hpp"

#include <algorithm>

#include "geometry/mix.hpp"

namespace carom::hash {
namespace {

/// Samples in a typical tile. With this many, a tile of a quarter the usual population is seldom missed.
constexpr std::size_t kSamplesPerTile = 24;
/// Fewer are enough to compare widths.
constexpr std::size_t kTrialSamplesPerTile = 6;
constexpr std::size_t kFewestSamples = 48;
/// One tile this wide holds everything within the limits.
constexpr int kWidestExponent = 504;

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

  trial_sample_.resize(samples_for(kTrialSamplesPerTile));
  for (std::size_t k = 0; k < trial_sample_.size(); ++k) {
    trial_sample_[k] = sample_[k * sample_.size() / trial_sample_.size()];
  }
  const double share = std::min(0.5, static_cast<double>(population) / static_cast<double>(members.size()));
  const double enough = share * static_cast<double>(trial_sample_.size());
  std::array<int, 3> least{};
  Vec3 middle;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    least[axis] =
        axis < kSizes<S> ? std::ilogb(trial_quantile(3 + axis, 9) / Tiling::kLargestResident) + 1 : least[0];
    middle[axis] = trial_quantile(axis, 5);
  }
  const auto tiling = [&](int doublings) { return doubled<S>(least, doublings, middle); };
  return tiling(least_such_that([&](int doublings) { return fills_tiles(tiling(doublings), enough); }));
}

/// One member at random from each of `size` equal stretches.
template <Shape S>
void TilePlanner<S>::draw_sample(const Source<S>& source, const Members& members, std::size_t size,
                                 const parallel::Team& team) {
  sample_.resize(size);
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
double TilePlanner<S>::trial_quantile(std::size_t field, std::size_t tenths) {
  const auto quantile = trial_sample_.begin() + trial_sample_.size() * tenths / 10;
  std::ranges::nth_element(trial_sample_, quantile, {}, [=](const Sampled& member) { return member[field]; });
  return (*quantile)[field];
}

/// Whether most of the trial sample lies well inside the window, in tiles that hold `enough` of it.
template <Shape S>
bool TilePlanner<S>::fills_tiles(const Tiling& tiling, double enough) {
  trial_tiles_.clear();
  trial_counts_.assign(trial_sample_.size() + 1, 0);
  for (const Sampled& member : trial_sample_) {
    const TileIndex index{tiling.index(member[0], 0), tiling.index(member[1], 1), tiling.index(member[2], 2)};
    const auto well_inside = [](std::uint32_t at) { return at > 1 && at < Tiling::kRim - 1; };
    if (std::ranges::all_of(index, well_inside)) ++trial_counts_[trial_tiles_.add(to_key(index))];
  }
  std::size_t in_full_tiles = 0;
  for (std::size_t tile = 1; tile < trial_tiles_.size(); ++tile) {
    if (trial_counts_[tile] >= enough) in_full_tiles += trial_counts_[tile];
  }
  return 2 * in_full_tiles > trial_sample_.size();
}

template <Shape S>
void TilePlanner<S>::list_tiles(const Tiling& tiling, TileTable& tiles) const {
  tiles.clear();
  for (const Sampled& member : sample_) {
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
    if (!resides) continue;
    tiles.add(to_key(first));
    for (unsigned step = crossed; step != 0; step = (step - 1) & crossed)
      tiles.add(to_key(first) + key_step(step));
  }
}

template class TilePlanner<Shape::ball>;
template class TilePlanner<Shape::box>;

}  // namespace carom::hash
