#include "dynamics/step/division/survey.hpp"

#include <algorithm>

#include "dynamics/neighbors/candidate_filter.hpp"
#include "dynamics/step/clumps/clump_loads.hpp"
#include "geometry/limits.hpp"
#include "geometry/shape_math.hpp"
#include "parallel/collect.hpp"
#include "parallel/merge_blocks.hpp"
#include "parallel/stage.hpp"

namespace carom::dynamics {

BallPace Survey::measure(const Outlook& world) {
  const BallStore& balls = world.balls;
  const std::span<const Patch> patches = world.list.patches().all();
  pushes_.reset(balls.id.size());
  hastes_.reset(balls.member.empty() ? 0 : balls.size());
  least_masses_.resize(patches.size());
  parallel::note_traffic(
      [&] { return balls.size() * (sizeof(Sphere) + sizeof(Motion) + sizeof(Load) + 2 * sizeof(Id)); });
  BallPace pace =
      parallel::merge_blocks(patches.size(), 1, world.setup.team,
                             [&](std::size_t index, std::size_t) { return measure_patch(world, index); });
  pace.overlap = world.deepest_overlap;
  return pace;
}

BallPace Survey::measure_patch(const Outlook& world, std::size_t index) {
  const BallStore& balls = world.balls;
  const Patch& patch = world.list.patches().all()[index];
  BallPace found;
  double least_mass = HUGE_VAL;
  ClumpPace clump;
  for (std::size_t slot = patch.begin; slot < patch.end; ++slot) {
    const Motion& motion = balls.motion[slot];
    const bool is_free = motion.frozen == 0;
    const Vec3 force = is_free ? balls.own_force(slot) : Vec3{};
    const bool is_of_clump = balls.clump_of(slot) != 0 && is_free;
    if (is_of_clump && (balls.is_lead(slot) || slot == patch.begin))
      clump = pace_of(balls.lead_of(slot), balls);
    const double own_push = is_of_clump || force == Vec3{} ? 0 : length(force) / motion.mass;
    const double push = is_of_clump ? clump.push : own_push;
    if (!hastes_.empty()) hastes_[slot] = is_of_clump ? clump.haste : 1;
    found.haste = std::max(found.haste, static_cast<float>(clump.haste));
    pushes_[slot] = std::bit_cast<std::uint64_t>(push);
    if (balls.is_vacant(slot)) continue;
    const Vec3 velocity = world.setup.cell.velocity_in_flow(motion.velocity, balls.sphere[slot].center);
    found.velocities.add(velocity);
    found.push = std::max(found.push, push);
    if (!balls.external_force.empty() && is_free && balls.external_force[slot] != Vec3{})
      found.external_push =
          std::max(found.external_push, sum_of_sizes(balls.external_force[slot]) / motion.mass);
    found.add_speed(dot(velocity, velocity), balls.id[slot]);
    found.has_frozen = found.has_frozen || !is_free;
    found.has_size = found.has_size || balls.sphere[slot].radius > 0;
    least_mass = std::min(least_mass, motion.mass);
  }
  least_masses_[index] = least_mass;
  return found;
}

void Survey::share(Decomposition& ranks) { ranks.refresh_ghost_numbers(pushes_); }

Survey::Reach Survey::reach(const Outlook& world, const Encounters& encounters, const BallPace& pace,
                            double most_radius) const {
  const double length = encounters.longest();
  const double gravity = carom::length(world.setup.options.gravity);
  const Encounter pair{pace.velocities.approach(), 2 * pace.push + (pace.has_frozen ? gravity : 0), 0, {}};
  const Encounter still_wall{pace.velocities.farthest(), pace.push + gravity, 0, {}};
  Reach reach{pair.travel(length), world.walls.all().empty() ? 0 : still_wall.travel(length)};
  if (!world.walls.movers().empty()) {
    reach.add(world.setup.ranks->merged(parallel::merge_blocks(
        world.balls.size(), kBallGrain, world.setup.team, [&](std::size_t begin, std::size_t end) {
          Reach found;
          for (std::size_t slot = begin; slot < end; ++slot) {
            if (world.balls.motion[slot].frozen == 0)
              found.add({0, encounters.reach_to_walls(mover(world.balls, slot))});
          }
          return found;
        })));
  }
  const double by_flow =
      length * speed_by_flow(world.setup.cell, 2 * most_radius + world.setup.reach + world.list.skin(),
                             reach.between_balls);
  return {kRoomForRounding * reach.between_balls + by_flow, kRoomForRounding * reach.to_walls, by_flow};
}

Need Survey::need(const Outlook& world, const Encounters& encounters, const BallPace& pace, Reach reach,
                  double suspect_mass) {
  const bool lists_pairs = reach.between_balls <= std::max(world.list.room_between_balls(), 0.0);
  const bool lists_walls = reach.to_walls <= std::max(world.list.room_to_walls(), 0.0);
  if (!lists_walls) find_walls_in_reach(world, encounters);
  const std::span<const Patch> patches = world.list.patches().all();
  in_reach_.make_room(world.setup.team);
  Need need = parallel::merge_worker_blocks(
      patches.size(), 1, world.setup.team, [&](std::size_t index, std::size_t, std::size_t worker) {
        Need found;
        if (least_masses_[index] > suspect_mass) return found;
        const Patch& patch = patches[index];
        if (lists_pairs) found = of_listed_pairs(world, encounters, patch, reach.between_balls, worker);
        found.add(lists_walls ? of_walls(world, encounters, world.walls.near(index),
                                         reach.to_walls + world.walls.travel())
                              : of_walls(world, encounters, wall_finder_->near(index), HUGE_VAL));
        for (std::size_t slot = patch.begin; !world.outlets.empty() && slot < patch.end; ++slot)
          found.add(encounters.with_outlets(mover(world.balls, slot), world.outlets));
        return found;
      });
  if (!lists_pairs) need.add(of_swept_pairs(world, encounters, pace, reach.by_flow));
  return world.setup.ranks->merged(need);
}

Need Survey::of_walls(const Outlook& world, const Encounters& encounters,
                      std::span<const walls::NearPart> parts, double reach) const {
  Need need;
  Slot slot = ~Slot{0};
  Vec3 move;
  double way = 0;
  for (const walls::NearPart& near : parts) {
    if (std::exchange(slot, near.ball) != near.ball) {
      move = world.balls.sphere[slot].center - world.list.anchors()[slot];
      way = length(move);
    }
    if (!(near.least_gap(move, way) <= reach)) continue;
    const Encounters::Mover ball = mover(world.balls, slot);
    const auto judge = [&](std::uint32_t part) { need.add(encounters.with_wall(ball, near.wall, part)); };
    if (near.part != walls::NearPart::kBundle) {
      judge(near.part);
      continue;
    }
    const walls::MovingWall& wall = world.walls.all()[near.wall];
    const double radius = ball.sphere.radius + reach;
    walls::for_each_image(wall, world.setup.cell, ball.sphere.center, radius, [&](Vec3 image) {
      walls::for_each_part(near, wall.parts(), wall.point_home(image), radius, judge);
    });
  }
  return need;
}

Need Survey::of_listed_pairs(const Outlook& world, const Encounters& encounters, const Patch& patch,
                             double reach, std::size_t worker) {
  const BallStore& balls = world.balls;
  parallel::Buffer<std::uint64_t>& in_reach = in_reach_[worker];
  filter_candidates(patch, balls, world.setup.cell, reach + kRoomForRounding * world.setup.reach, in_reach);
  Need need;
  for (std::size_t word = 0; word < in_reach.size(); ++word) {
    for_each_bit(in_reach[word], [&](std::size_t bit) {
      const auto [i, j] = patch.candidates[word * kWord + bit];
      const Vec3 offset = world.setup.cell.shortest(balls.sphere[j].center - balls.sphere[i].center).offset;
      need.add(encounters.of_pair(mover(balls, i), mover(balls, j), offset));
    });
  }
  return need;
}

/// The ghosts hold all that a slow ball can meet of other slow ones. Fast balls are sent to all processes.
Need Survey::of_swept_pairs(const Outlook& world, const Encounters& encounters, const BallPace& pace,
                            double by_flow) {
  const BallStore& balls = world.balls;
  const parallel::Team& team = world.setup.team;
  const double length = encounters.longest();
  const auto velocity_of = [&](const Encounters::Mover& ball) {
    return world.setup.cell.velocity_in_flow(ball.motion.velocity, ball.sphere.center);
  };
  std::vector<Encounters::Mover> fast;
  if (!world.setup.ranks->is_alone()) {
    const double room = 0.5 * (world.list.room_between_balls() - by_flow) / kRoomForRounding;
    fast = world.setup.ranks->gathered(parallel::collect<Encounters::Mover>(
        balls.size(), kBallGrain, team, [&](std::size_t slot, std::vector<Encounters::Mover>& found) {
          const Encounters::Mover ball = mover(balls, slot);
          const Vec3 velocity = velocity_of(ball) - pace.velocities.nearest_to_rest();
          if (carom::length(velocity) * length + encounters.swerve(ball) >= room) found.push_back(ball);
        }));
  }
  const auto mover_at = [&, own = balls.id.size()](std::size_t row) {
    return row < own ? mover(balls, row) : fast[row - own];
  };
  parallel::Buffer<SweptBall> swept;
  swept.reset(balls.id.size() + fast.size());
  team.for_each_block(swept.size(), kBallGrain, [&](std::size_t begin, std::size_t end, std::size_t) {
    for (std::size_t row = begin; row < end; ++row) {
      const Encounters::Mover ball = mover_at(row);
      const double radius =
          ball.sphere.radius +
          std::min(kRoomForRounding * (encounters.swerve(ball) + 0.5 * (world.setup.reach + by_flow)),
                   kLargestLength);
      swept[row] = {{ball.sphere.center, radius},
                    nearest_point(grown({}, kLargestLength), length * velocity_of(ball))};
    }
  });
  const WorldOptions& options = world.setup.options;
  if (std::exchange(searched_domain_, options.domain) != options.domain || !search_)
    search_ =
        std::make_unique<SweptSearch>(SearchOptions{.domain = options.domain, .threads = options.threads});
  parallel::PerWorker<Need> needs(team);
  search_->for_each_pair(swept, team, [&](const SweptPair& pair, std::size_t worker) {
    const Need found = encounters.of_pair(mover_at(pair.rows.i), mover_at(pair.rows.j), pair.offset);
    if (found.cause) needs[worker].add(found);
  });
  Need need;
  for (const Need& part : needs.all()) need.add(part);
  return need;
}

void Survey::find_walls_in_reach(const Outlook& world, const Encounters& encounters) {
  const parallel::Team& team = world.setup.team;
  parallel::Buffer<Sphere> reaches;
  reaches.reset(world.balls.size());
  team.for_each_block(reaches.size(), kBallGrain, [&](std::size_t begin, std::size_t end, std::size_t) {
    for (std::size_t slot = begin; slot < end; ++slot) {
      const Encounters::Mover ball = mover(world.balls, slot);
      const double reach = ball.motion.frozen != 0 ? 0 : kRoomForRounding * encounters.reach_to_walls(ball);
      reaches[slot] = {ball.sphere.center, ball.sphere.radius + std::min(reach, 0.1 * kLargestLength)};
    }
  });
  std::vector<RowRange> blocks;
  for (const Patch& patch : world.list.patches().all()) blocks.push_back({patch.begin, patch.end});
  if (!wall_finder_) wall_finder_ = std::make_unique<walls::WallFinder>(world.setup.cell);
  wall_finder_->find(world.walls.all(), reaches, blocks, 0, 0, team);
}

}  // namespace carom::dynamics
