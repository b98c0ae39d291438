#include "walls/seams.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace carom::walls {
namespace {

auto order_of(const PartInReach& near) {
  return std::tie(near.distance, near.wall, near.part, near.image.x, near.image.y, near.image.z);
}

Vec3 offset_of(const PartInReach& near) { return -near.distance * near.normal; }

/// Parts that miss each other by less than this are joined. It covers a mesh that was saved with six digits.
double tolerance_for(Vec3 center, double radius) {
  return std::clamp(2e-6 * sum_of_sizes(center), 1e-5 * radius, 1e-2 * radius);
}

/// The multiples of two unit vectors whose sum is nearest to the vector that has these products with them.
std::pair<double, double> resolved(double along_first, double along_second, double cosine) {
  constexpr double kLeastSquaredSine = 1e-14;
  const double squared_sine = 1 - cosine * cosine;
  if (squared_sine < kLeastSquaredSine) return {along_first, 0};
  return {(along_first - cosine * along_second) / squared_sine,
          (along_second - cosine * along_first) / squared_sine};
}

}  // namespace

void Seams::join(std::span<const MovingWall> walls, double radius, double reach, PushCurve relative_push,
                 std::vector<PartInReach>& parts) {
  std::ranges::sort(parts, {}, order_of);
  walls_ = walls;
  parts_ = parts;
  radius_ = radius;
  reach_ = reach;
  tolerance_ = tolerance_for(parts.front().image, radius);
  roots_ = parts.size();
  parents_.resize(parts.size());
  std::iota(parents_.begin(), parents_.end(), 0);
  cancels_.assign(parts.size(), 0);
  saddles_.clear();

  // Most parts cancel here, since their closest point lies on a deeper one.
  for (std::size_t k = 1; k < parts.size(); ++k) {
    const Joint own{parts[k].distance, offset_of(parts[k]), k};
    for (std::size_t deeper = k; cancels_[k] == 0 && deeper-- > 0;) {
      if (!holds(deeper, own)) continue;
      parents_[k] = root_of(deeper);
      cancels_[k] = 1;
      --roots_;
    }
  }
  if (roots_ > 1) list_joints();
  for (std::size_t k = 0; roots_ > 1 && k < joints_.size(); ++k) join_at(joints_[k]);
  share_out(relative_push);

  // Of walls that coincide, the later acts: a belt that lies in the floor. Rounding must not decide that.
  for (std::size_t k = 1; k < parts.size(); ++k) {
    PartInReach& root = parts[root_of(k)];
    if (cancels_[k] != 0 && parts[k].wall > root.wall &&
        length(offset_of(parts[k]) - offset_of(root)) <= tolerance_)
      std::tie(root.wall, root.part, root.image) = std::tie(parts[k].wall, parts[k].part, parts[k].image);
  }
  std::size_t kept = 0;
  for (std::size_t k = 0; k < parts.size(); ++k) {
    if (cancels_[k] == 0) parts[kept++] = parts[k];
  }
  parts.resize(kept);
  std::ranges::sort(parts, {}, [](const PartInReach& near) { return std::pair(near.wall, order_of(near)); });
}

bool Seams::holds(std::size_t part, const Joint& joint) const {
  // Planes that meet at a right angle or sharper are the sides of a box, which act on their own at any depth.
  constexpr double kRightAngle = 1e-9;
  const PartInReach& near = parts_[part];
  const PartInReach& other = parts_[joint.part];
  const MovingWall& wall = walls_[near.wall];
  if (wall.parts().plane() != nullptr && walls_[other.wall].parts().plane() != nullptr &&
      dot(near.normal, other.normal) <= kRightAngle)
    return false;
  const Vec3 center = wall.point_home(near.image);
  return wall.parts().holds(near.part, center, center + wall.direction_home(joint.offset), tolerance_);
}

std::size_t Seams::root_of(std::size_t part) const {
  while (parents_[part] != part) part = parents_[part];
  return part;
}

/// Parts join on the rim of one of them, or cross each other.
void Seams::list_joints() {
  // More faces than this are the facets of one surface.
  constexpr std::size_t kMostThatCross = 8;
  joints_.clear();
  const auto offer = [&](Vec3 offset, std::size_t part) {
    if (const double distance = length(offset); distance < reach_)
      joints_.push_back({distance, offset, part});
  };
  for (std::size_t k = 0; k < parts_.size(); ++k) {
    const PartInReach& near = parts_[k];
    const MovingWall& wall = walls_[near.wall];
    const Vec3 center = wall.point_home(near.image);
    for (const Vec3 point : wall.parts().rim_points(near.part, center))
      offer(wall.direction_out(point - center), k);
    for (std::size_t deeper = 0; deeper < k && cancels_[k] == 0 && roots_ <= kMostThatCross; ++deeper) {
      if (cancels_[deeper] != 0) continue;
      const PartInReach& other = parts_[deeper];
      const auto [own, others] = resolved(near.distance, other.distance, dot(near.normal, other.normal));
      const Vec3 crossing = -own * near.normal - others * other.normal;
      if (length(crossing) < reach_ &&
          wall.parts().holds(near.part, center, center + wall.direction_home(crossing), tolerance_))
        offer(crossing, k);
    }
  }
  std::ranges::sort(joints_, {}, [](const Joint& joint) {
    return std::tie(joint.distance, joint.part, joint.offset.x, joint.offset.y, joint.offset.z);
  });
}

void Seams::join_at(const Joint& joint) {
  for (std::size_t k = 0; k < parts_.size() && parts_[k].distance <= joint.distance + tolerance_; ++k) {
    const auto [deeper, shallower] = std::minmax({root_of(k), root_of(joint.part)});
    if (deeper == shallower || !holds(k, joint)) continue;
    parents_[shallower] = deeper;
    --roots_;
    // Across a gap, a ball holds on to a joined surface only where that is nearest.
    if (std::min(joint.distance, radius_) <= parts_[shallower].distance) {
      cancels_[shallower] = 1;
    } else if (joint.distance < radius_) {
      saddles_.push_back({joint, shallower, deeper});
    }
  }
}

/// A saddle's push lies between those of the two contacts that it joins, so it is taken from their shares.
/// Their friction and damping then fade with it. Whatever is left over goes into the deepest one's lean.
void Seams::share_out(PushCurve relative_push) {
  const auto push_at = [&](double distance) {
    return relative_push((radius_ - distance) / (radius_ - parts_[0].distance));
  };
  for (const auto& [joint, shallower, deeper] : saddles_) {
    PartInReach& one = parts_[shallower];
    PartInReach& other = parts_[deeper];
    Vec3 rest = (-push_at(joint.distance) / joint.distance) * joint.offset;
    const auto [of_one, of_other] =
        resolved(dot(rest, one.normal), dot(rest, other.normal), dot(one.normal, other.normal));
    for (const auto& [near, wanted] : {std::pair(&one, of_one), std::pair(&other, of_other)}) {
      const double taken = std::clamp(wanted / push_at(near->distance), 0.0, near->share.of_load);
      near->share.of_load -= taken;
      rest -= (taken * push_at(near->distance)) * near->normal;
    }
    parts_[0].share.lean -= rest;
    const double depth = (radius_ - joint.distance) / (radius_ - one.distance);
    one.share.of_energy = 1 - depth * relative_push(depth);
  }
}

}  // namespace carom::walls
