#include "dynamics/neighbors/walls.hpp"

#include <algorithm>
#include <set>

#include "geometry/shape_math.hpp"
#include "parallel/merge_blocks.hpp"

namespace carom::dynamics {

using walls::MovingWall;

void Walls::replace(std::vector<MovingWall> walls, double time) {
  walls_ = std::move(walls);
  levers_.assign(walls_.size(), {});
  for (std::vector<std::size_t>* numbers : {&timed_, &movers_, &responders_}) numbers->clear();
  listed_frames_.clear();
  std::set<std::array<double, 7>> slides;
  for (std::size_t number = 0; number < walls_.size(); ++number) {
    MovingWall& wall = walls_[number];
    wall.set_time(time);
    if (wall.has_times()) timed_.push_back(number);
    if (wall.response() != nullptr) responders_.push_back(number);
    if (wall.is_unsteady()) listed_frames_.emplace_back(number, wall.frame());
    const auto [velocity, spin, radius, top_speed] = wall.shape_motion();
    const auto [start, stop, remove_at] = wall.times();
    if (wall.is_unsteady() || spin != Vec3{} ||
        (top_speed > 0 &&
         slides.insert({velocity.x, velocity.y, velocity.z, top_speed, start, stop, remove_at}).second))
      movers_.push_back(number);
  }
  listed_at_ = time;
  set_time(time);
}

std::vector<WallState> Walls::states() const {
  std::vector<WallState> all(walls_.size());
  std::ranges::transform(walls_, all.begin(), &MovingWall::state);
  return all;
}

Walls::Haste Walls::haste_of(const MovingWall& wall) {
  return wall.is_free() ? Haste{wall.response()->haste(), wall.response()->most_mobility(wall.outline())}
                        : Haste{};
}

Walls::Haste Walls::most_haste() const {
  Haste most;
  for (const std::size_t number : responders_) {
    const Haste own = haste_of(walls_[number]);
    most = {std::max(most.of_crowds, own.of_crowds), std::max(most.mobility, own.mobility)};
  }
  return most;
}

double Walls::unsteady_travel() const {
  double travel = 0;
  for (const auto& [number, frame] : listed_frames_) {
    if (walls_[number].is_present())
      travel = std::max(travel, listed_travel_ + walls_[number].travel_since(frame));
  }
  return travel;
}

void Walls::set_time(double time) {
  time_ = time;
  for (const std::size_t number : timed_) walls_[number].set_time(time);
  travel_ = std::max(travel_at(time), unsteady_travel());
}

double Walls::travel_at(double time) const {
  double travel = 0;
  for (const std::size_t number : movers_) {
    const MovingWall& wall = walls_[number];
    if (!wall.is_present() || wall.is_unsteady()) continue;
    const MovingWall::ShapeMotion& motion = wall.shape_motion();
    const bool only_slides = motion.spin != Vec3{} && turns_out_of_reach(number);
    travel = std::max(travel, (only_slides ? length(motion.velocity) : motion.top_speed) *
                                  wall.moving_time(listed_at_, time));
  }
  return travel;
}

Walls::Pace Walls::pace_within(double duration) const {
  Pace pace;
  for (const std::size_t number : movers_) {
    const MovingWall& wall = walls_[number];
    if (!wall.is_present() || wall.moving_time(time_, time_ + duration) == 0) continue;
    const MovingWall::ShapeMotion& motion = wall.shape_motion();
    const double speed = length(motion.velocity);
    const double spin = length(motion.spin);
    if (wall.tilts()) {
      const double drift = 2 * skin_ + speed * wall.moving_time(listed_at_, time_);
      pace.add({speed + levers_[number].most_speed + spin * drift, spin, true});
    } else if (wall.is_unsteady()) {
      pace.add({motion.top_speed + wall.unsteady_speed(duration), spin});
    } else {
      pace.add(spin > 0 && turns_out_of_reach(number) ? Pace{speed, 0, true} : Pace{motion.top_speed, spin});
    }
  }
  return pace;
}

Walls::Levers Walls::levers_about(const MovingWall& wall, std::span<const Sphere> balls,
                                  const parallel::Team& team) const {
  const MovingWall::ShapeMotion& motion = wall.shape_motion();
  // Looking at every ball for each of many walls would cost more than it saves.
  constexpr std::size_t kMostMovers = 16;
  if ((!cell_.is_open() || movers_.size() > kMostMovers) && !wall.tilts()) return {0, 0};
  return parallel::merge_blocks(balls.size(), kBallGrain, team, [&](std::size_t begin, std::size_t end) {
    Levers levers;
    for (const Sphere& ball : balls.subspan(begin, end - begin)) {
      const Vec3 lever = cell_.inside_cell(ball.center) - wall.pivot();
      if (!is_present(ball)) continue;
      levers.add({length(lever) - (motion.radius + ball.radius + law_.reach),
                  wall.tilts() ? length(cross(motion.spin, lever)) : 0});
    }
    return levers;
  });
}

void Walls::find_near(std::span<const Patch> patches, std::size_t first, const BallStore& balls, double skin,
                      const parallel::Team& team) {
  if (walls_.empty()) return;
  std::vector<RowRange> blocks;
  for (const Patch& patch : patches.subspan(first)) blocks.push_back({patch.begin, patch.end});
  finder_.find(walls_, balls.own_spheres(), blocks, first, law_.reach + skin, team);
  const std::span<const Sphere> listed = balls.own_spheres().subspan(blocks.empty() ? 0 : blocks[0].begin);
  for (const std::size_t number : movers_) {
    if (first == 0) levers_[number] = {};
    if (walls_[number].shape_motion().spin != Vec3{})
      levers_[number].add(levers_about(walls_[number], listed, team));
  }
  listed_travel_ = first == 0 ? 0 : unsteady_travel();
  for (auto& [number, frame] : listed_frames_) frame = walls_[number].frame();
  if (first == 0) {
    listed_at_ = time_;
    skin_ = skin;
  }
  set_time(time_);
}

}  // namespace carom::dynamics
