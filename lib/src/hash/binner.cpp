#include "hash/binner.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <optional>

#include "geometry/vec3_math.hpp"

namespace carom::hash {
namespace {

/// For each set of axes, its subsets that are not empty, and last their number.
constexpr auto kSubsets = [] {
  std::array<std::array<std::uint16_t, 8>, 8> subsets{};
  for (std::uint16_t axes = 0; axes < 8; ++axes) {
    std::size_t count = 0;
    for (std::uint16_t subset = axes; subset != 0; subset = (subset - 1) & axes)
      subsets[axes][count++] = subset;
    subsets[axes].back() = count;
  }
  return subsets;
}();

constexpr std::array<TileKey, 8> kKeySteps{key_step(0), key_step(1), key_step(2), key_step(3),
                                           key_step(4), key_step(5), key_step(6), key_step(7)};

constexpr double kLargestLocal = 1e300;

/// Float fields for a ball of any size, or nothing if it cannot touch a resident of the tile.
std::optional<Copy<Shape::ball>> oversize_copy(const std::array<double, 4>& local, Member member) {
  // A resident's box meets the tile, so the resident lies within 1.5 units of the tile's origin.
  constexpr double kTileReach = 1.75;
  const auto [x, y, z, radius] = local;
  const double distance = std::hypot(x, y, z);
  if (distance > radius * (1 + 0x1p-40) + kTileReach) return std::nullopt;
  // Float cannot place so large a surface within the tile: cover the tile, and leave it to the exact rule.
  if (radius > 0x1p20) return Copy<Shape::ball>{{0, 0, 0, kTileReach}, {member.row, member.flags | kBlurred}};
  return Copy<Shape::ball>{
      {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z), static_cast<float>(radius)},
      member};
}

/// Float fields for the part of a box that lies near the tile, which is all that a resident can overlap.
std::optional<Copy<Shape::box>> oversize_copy(const std::array<double, 6>& local, Member member) {
  Copy<Shape::box> copy{{}, member};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double min = std::clamp(local[axis] - local[3 + axis], -0.75, 1.0);
    const double max = std::clamp(local[axis] + local[3 + axis], -0.75, 1.0);
    copy.fields[axis] = static_cast<float>(0.5 * (min + max));
    copy.fields[3 + axis] = static_cast<float>(0.5 * (max - min));
  }
  return copy;
}

}  // namespace

template <Shape S>
void Binner<S>::reset(const Source<S>& source, const Tiling& tiling, const TileTable& tiles,
                      parallel::Slabs& slabs) {
  source_ = &source;
  tiling_ = tiling;
  tiles_ = &tiles;
  for (unsigned axes = 0; axes < steps_.size(); ++axes) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      steps_[axes][axis] = static_cast<float>((axes >> axis & 1) * tiling.width[axis] / tiling.unit[axis]);
    }
  }
  images_.clear();
  residents_.reset(tiles.size(), slabs);
  oversize_.reset(tiles.size(), slabs);
  visitors_.reset(1, slabs);
}

template <Shape S>
void Binner<S>::bin(const Members& members, std::size_t begin, std::size_t end) {
  for (; begin < end; begin += kBlockSize) bin_block(members, begin, std::min(end, begin + kBlockSize));
  const Members images(images_);
  for (begin = 0; begin < images.size(); begin += kBlockSize) {
    bin_block(images, begin, std::min(images.size(), begin + kBlockSize));
  }
  images_.clear();
}

template <Shape S>
void Binner<S>::bin_block(const Members& members, std::size_t begin, std::size_t end) {
  source_->load(members, begin, end, kNegligibleBlur * tiling_.unit, block_, images_);
  place(block_, tiling_, placement_);

  // Every tile of a member is looked up before any copy of it is made, since a missing one changes its flags.
  const TileTable::Finder find_tile = tiles_->finder();
  const std::size_t halo_copies = list_halo_copies();
  is_visitor_.reset();
  for (std::size_t g = 0; g < halo_copies; ++g) {
    halo_tiles_[g] = find_tile(placement_.keys[halo_entries_[g] / 8] + kKeySteps[halo_entries_[g] % 8]);
    if (halo_tiles_[g] == TileTable::kMissing) [[unlikely]]
      make_visitor(halo_entries_[g] / 8);
  }
  for (std::size_t k = 0; k < end - begin; ++k) {
    const std::uint32_t tile = find_tile(placement_.keys[k]);
    if (tile != TileTable::kMissing) [[likely]] {
      write_copy(k, residents_.append(tile));
    } else {
      make_visitor(k);
    }
  }
  for (std::size_t g = 0; g < halo_copies; ++g) {
    if (halo_tiles_[g] == TileTable::kMissing) [[unlikely]]
      continue;
    const std::size_t k = halo_entries_[g] / 8;
    const unsigned axes = halo_entries_[g] % 8;
    Copy<S>& copy = residents_.append(halo_tiles_[g]);
    write_copy(k, copy);
    for (std::size_t axis = 0; axis < 3; ++axis)
      copy.fields[axis] = placement_.fields[k][axis] - steps_[axes][axis];
    copy.member.flags = block_.members[k].flags | axes * kHalo;
  }
}

/// Writes eight entries for each crossing member and keeps as many as it needs, to avoid unpredictable
/// branches.
template <Shape S>
std::size_t Binner<S>::list_halo_copies() {
  std::size_t count = 0;
  for (const std::uint64_t k : std::span(placement_.crossing).first(placement_.crossing_count)) {
    const auto& subsets = kSubsets[placement_.crossed[k]];
    auto entries = std::bit_cast<std::array<std::uint64_t, 2>>(subsets);
    for (std::uint64_t& four : entries) four += 8 * k * 0x0001'0001'0001'0001;
    std::memcpy(&halo_entries_[count], entries.data(), sizeof entries);
    count += subsets.back();
  }
  return count;
}

template <Shape S>
void Binner<S>::make_visitor(std::size_t k) {
  if (is_visitor_[k]) return;
  is_visitor_[k] = true;
  visitors_.append(0) = block_.members[k];
  block_.members[k].flags |= tiling_.visitor;
  const auto oversize = [&](std::size_t axis) {
    return block_.fields[size_field<S>(axis)][k] > Tiling::kLargestResident * tiling_.width[axis];
  };
  if (oversize(0) || oversize(1) || oversize(2)) visit_covered_tiles(k);
}

/// Looks up each tile that the box covers, or goes through all tiles if those are fewer.
template <Shape S>
void Binner<S>::visit_covered_tiles(std::size_t k) {
  TileIndex first{};
  TileIndex last{};
  std::uint64_t covered = 1;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double size = block_.fields[size_field<S>(axis)][k];
    first[axis] = tiling_.index(block_.fields[axis][k] - size, axis);
    last[axis] = tiling_.index(block_.fields[axis][k] + size, axis);
    covered *= last[axis] - first[axis] + 1;
  }
  if (covered < tiles_->size()) {
    for (std::uint32_t z = first[2]; z <= last[2]; ++z) {
      for (std::uint32_t y = first[1]; y <= last[1]; ++y) {
        for (std::uint32_t x = first[0]; x <= last[0]; ++x)
          visit(k, tiles_->finder()(to_key({x, y, z})), first);
      }
    }
    return;
  }
  for (std::size_t tile = 1; tile < tiles_->size(); ++tile) {
    const auto covers = [&](std::size_t axis) {
      const std::uint32_t index = index_on(tiles_->key(tile), axis);
      return first[axis] <= index && index <= last[axis];
    };
    if (covers(0) && covers(1) && covers(2)) visit(k, tile, first);
  }
}

template <Shape S>
void Binner<S>::visit(std::size_t k, std::size_t tile, const TileIndex& first) {
  if (tile == TileTable::kMissing) return;
  const TileKey key = tiles_->key(tile);
  Member member = block_.members[k];
  std::array<double, kFields<S>> local{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (index_on(key, axis) != first[axis]) member.flags |= kHalo << axis;
    local[axis] = (block_.fields[axis][k] - tiling_.origin(key, axis)) / tiling_.unit[axis];
    local[size_field<S>(axis)] = block_.fields[size_field<S>(axis)][k] / tiling_.unit[axis];
    if (local[size_field<S>(axis)] < kLargestLocal) continue;
    // It is beyond all measure in so small a tile.
    local[axis] = 0;
    local[size_field<S>(axis)] = kLargestLocal;
    member.flags |= kBlurred;
  }
  if (const std::optional<Copy<S>> copy = oversize_copy(local, member)) oversize_.append(tile) = *copy;
}

template <Shape S>
void Binner<S>::write_copy(std::size_t k, Copy<S>& copy) const {
  std::memcpy(copy.fields.data(), placement_.fields[k].data(), 4 * sizeof(float));
  if constexpr (S == Shape::box)
    std::memcpy(&copy.fields[4], placement_.more_fields[k].data(), 2 * sizeof(float));
  copy.member = block_.members[k];
}

template class Binner<Shape::ball>;
template class Binner<Shape::box>;

}  // namespace carom::hash
