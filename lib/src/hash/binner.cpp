#include "hash/binner.hpp"

#include <algorithm>
#include <optional>

#include "geometry/vec3_math.hpp"

namespace carom::hash {
namespace {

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

  // Most members lie in one tile. The others are set apart without a branch, which would often mispredict.
  std::array<std::uint8_t, kBlockSize> inner;     // NOLINT(*-member-init)
  std::array<std::uint8_t, kBlockSize> crossing;  // NOLINT(*-member-init)
  std::size_t inner_count = 0;
  for (std::size_t k = 0; k < end - begin; ++k) {
    inner[inner_count] = crossing[k - inner_count] = static_cast<std::uint8_t>(k);
    inner_count += placement_.crossed[k] == 0 ? 1 : 0;
  }
  for (const std::size_t k : std::span(inner).first(inner_count)) {
    const std::uint32_t tile = tiles_->find(placement_.key(k));
    if (tile != TileTable::kMissing) [[likely]] {
      residents_.append(tile) = copy_of(k);
    } else {
      visitors_.append(0) = block_.members[k];
    }
  }
  for (const std::size_t k : std::span(crossing).first(end - begin - inner_count)) {
    placement_.crossed[k] >= Placement<S>::kOversize ? bin_oversize(k) : bin_with_ghosts(k);
  }
}

template <Shape S>
void Binner<S>::bin_with_ghosts(std::size_t k) {
  const auto crossed = static_cast<unsigned>(placement_.crossed[k]);
  std::array<std::uint32_t, 8> tiles;  // NOLINT(*-member-init)
  bool reaches_outside = false;
  for_each_subset(crossed, [&](unsigned step) {
    tiles[step] = tiles_->find(stepped(placement_.key(k), step));
    reaches_outside |= tiles[step] == TileTable::kMissing;
  });
  Copy<S> first = copy_of(k);
  if (reaches_outside) {
    visitors_.append(0) = first.member;
    first.member.flags |= kVisitor;
  }
  for_each_subset(crossed, [&](unsigned step) {
    if (tiles[step] == TileTable::kMissing) return;
    Copy<S>& copy = residents_.append(tiles[step]);
    for (std::size_t field = 0; field < kFields<S>; ++field)
      copy.fields[field] = first.fields[field] - steps_[step][field];
    copy.member = {first.member.row, first.member.flags | step * kGhost};
  });
}

/// Looks up each tile that the box covers, or goes through all tiles if those are fewer.
template <Shape S>
void Binner<S>::bin_oversize(std::size_t k) {
  visitors_.append(0) = block_.members[k];
  const TileKey first = placement_.key(k);
  TileKey last{};
  Vec3 count;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    last[axis] = tiling_.key(block_.fields[axis][k] + block_.fields[size_field<S>(axis)][k], axis);
    // Past 2^53 there are no consecutive keys to count through.
    const bool countable = std::max(-first[axis], last[axis]) < 0x1p53 || first[axis] == last[axis];
    count[axis] = countable ? last[axis] - first[axis] + 1 : HUGE_VAL;
  }
  if (count.x * count.y * count.z < static_cast<double>(tiles_->size())) {
    for (int z = 0; z < count.z; ++z) {
      for (int y = 0; y < count.y; ++y) {
        for (int x = 0; x < count.x; ++x)
          visit(k, tiles_->find({first[0] + x, first[1] + y, first[2] + z}), first);
      }
    }
    return;
  }
  for (std::size_t tile = 1; tile < tiles_->size(); ++tile) {
    const TileKey& key = tiles_->key(tile);
    const auto covers = [&](std::size_t axis) { return first[axis] <= key[axis] && key[axis] <= last[axis]; };
    if (covers(0) && covers(1) && covers(2)) visit(k, tile, first);
  }
}

template <Shape S>
void Binner<S>::visit(std::size_t k, std::size_t tile, const TileKey& first) {
  if (tile == TileTable::kMissing) return;
  const TileKey& key = tiles_->key(tile);
  Member member{block_.members[k].row, block_.members[k].flags | kVisitor};
  std::array<double, kFields<S>> local{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (key[axis] != first[axis]) member.flags |= kGhost << axis;
    local[axis] = (block_.fields[axis][k] - key[axis] * tiling_.width[axis]) / tiling_.unit[axis];
    local[size_field<S>(axis)] = block_.fields[size_field<S>(axis)][k] / tiling_.unit[axis];
  }
  if (const std::optional<Copy<S>> copy = oversize_copy(local, member)) oversize_.append(tile) = *copy;
}

template <Shape S>
Copy<S> Binner<S>::copy_of(std::size_t k) const {
  Copy<S> copy;  // NOLINT(*-member-init)
  for (std::size_t field = 0; field < kFields<S>; ++field) copy.fields[field] = placement_.fields[field][k];
  copy.member = block_.members[k];
  return copy;
}

template class Binner<Shape::ball>;

}  // namespace carom::hash
