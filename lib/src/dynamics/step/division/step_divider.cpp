#include "dynamics/step/division/step_divider.hpp"

#include <algorithm>
#include <utility>

#include "dynamics/step/cell/deformation.hpp"
#include "geometry/shape_math.hpp"

namespace carom::dynamics {
namespace {

bool strains_too_much(const Setup& setup, Halvings halvings) {
  return !setup.cell.is_open() &&
         std::max(setup.cell.gradient().size(), wanted_flow(setup.options.cell).size()) *
                 halved(setup.options.dt, halvings) >
             kMostStrain;
}

}  // namespace

StepDivider::StepDivider(const Setup& setup) : gravity_(length(setup.options.gravity)) {
  for (std::size_t wall = 0; wall < setup.options.walls.size(); ++wall)
    wall_materials_.push_back(setup.materials.of_wall(wall));
}

void StepDivider::note_part(double length, const Travel& velocities, double most_force,
                            const ClumpPace& clumps) {
  own_.balls = {velocities, external_push_ + (most_force > 0 ? most_force / census_.least_free_mass() : 0)};
  own_.balls.add({.push = clumps.push, .haste = static_cast<float>(clumps.haste)});
  if (census_.has_frozen()) own_.balls.velocities.add(Vec3{});
  own_.slack = 0.5 * length * (own_.balls.push + gravity_);
}

Need StepDivider::next_part(const Outlook& world, const StepParts& parts, const Preparations& prepare) {
  if (!has_census_) census_.count(world.balls, wall_materials_, *world.setup.ranks, world.setup.team);
  has_census_ = true;
  if (!has_bounds_) {
    prepare.close_own();
    own_ = {survey_.measure(world)};
    external_push_ = own_.balls.external_push;
    has_bounds_ = true;
  }
  const StepRule& rule = parts.has_begun() ? kPartOfStep : kWholeStep;
  const Halvings fewest = parts.fewest_halvings();
  const std::optional<Bounds> agreed = std::exchange(agreed_, {});
  const bool suits = !suspect_mass(world, agreed ? *agreed : bounds_for(world, fewest), rule, fewest);
  foreseen_drift_.reset();
  if (suits && agreed) {
    const double length = halved(world.setup.options.dt, fewest);
    const double change = agreed->slack + 0.5 * length * (agreed->balls.push + gravity_);
    foreseen_drift_ = agreed->balls.velocities.widened(change).scaled(kRoomForRounding * length);
  }
  if (suits) return {fewest};

  measure(world, prepare);
  Need need = search(world, rule, fewest, prepare);
  if (!parts.has_begun() && need.halvings > 0) {
    const Need of_whole = need;
    need = search(world, kPartOfStep, std::min(of_whole.halvings, StepParts::kMostHalvings), prepare);
    need.add(of_whole);
  }
  hint_ = std::min(need.halvings, StepParts::kMostHalvings);
  return need;
}

StepDivider::Bounds StepDivider::bounds_for(const Outlook& world, Halvings halvings) const {
  return world.setup.ranks->merged(own_bounds(world, halvings));
}

StepDivider::Bounds StepDivider::own_bounds(const Outlook& world, Halvings halvings) const {
  Bounds bounds = own_;
  bounds.balls.overlap = world.deepest_overlap;
  bounds.walls = world.walls.pace_within(halved(world.setup.options.dt, halvings));
  return bounds;
}

/// As Census::suspect_mass, for the worst that a pair, a wall or an outlet can offer.
std::optional<double> StepDivider::suspect_mass(const Outlook& world, const Bounds& bounds,
                                                const StepRule& rule, Halvings halvings) const {
  // Up to this turn in a step, the speed of a wall at a ball that meets it grows by less than a quarter.
  constexpr double kMostTurn = 1.0 / 16;
  if (strains_too_much(world.setup, halvings)) return HUGE_VAL;
  if (census_.most_radius() == 0) return std::nullopt;
  const double length = halved(world.setup.options.dt, halvings);
  const BallPace& balls = bounds.balls;
  Encounter worst{balls.velocities.approach() + 2 * bounds.slack,
                  2 * balls.push + (census_.has_frozen() ? gravity_ : 0),
                  0,
                  {}};
  worst.speed +=
      speed_by_flow(world.setup.cell, 2 * census_.most_radius() + world.setup.reach, worst.travel(length));
  if (!world.walls.all().empty() || !world.outlets.empty()) {
    const auto [wall_speed, spin, needs_list] = bounds.walls;
    Encounter of_wall{balls.velocities.farthest() + bounds.slack + wall_speed, balls.push + gravity_, 0, {}};
    if (spin * length > kMostTurn || (needs_list && of_wall.travel(length) > world.list.room_when_new()))
      return HUGE_VAL;
    if (spin > 0) {
      of_wall.speed =
          1.25 * (of_wall.speed + spin * census_.most_radius()) + kMostTurn * of_wall.acceleration * length;
      of_wall.acceleration += spin * of_wall.speed;
    }
    worst.speed = std::max(worst.speed, of_wall.speed);
    worst.acceleration = std::max(worst.acceleration, of_wall.acceleration);
  }
  return census_.suspect_mass({kRoomForRounding * worst.speed, kRoomForRounding * worst.acceleration,
                               kRoomForRounding * balls.overlap, world.walls.most_haste(), balls.haste},
                              rule, length, world.setup.force_law);
}

void StepDivider::measure(const Outlook& world, const Preparations& prepare) {
  // So that a speck that has left through an outlet is forgotten.
  constexpr std::uint64_t kMeasurementsInCensus = 256;
  prepare.close_all();
  if (++measurements_ % kMeasurementsInCensus == 0)
    census_.count(world.balls, wall_materials_, *world.setup.ranks, world.setup.team);
  own_ = {survey_.measure(world)};
  survey_.share(*world.setup.ranks);
  measured_ = world.setup.ranks->merged(own_.balls);
}

/// An encounter that a short part does not suit is found for any longer one too. So the search starts with
/// one that is cheap to survey, and tries longer ones until it finds any.
Need StepDivider::search(const Outlook& world, const StepRule& rule, Halvings fewest,
                         const Preparations& prepare) {
  Need in_cell{std::max(fewest, fewest_in_cell(world))};
  if (in_cell.halvings > fewest) in_cell.cause = {measured_.fastest, false, measured_.fastest};
  if (in_cell.halvings > StepParts::kMostHalvings) return in_cell;
  const Encounter rough{2 * measured_.velocities.farthest(), 2 * measured_.push + gravity_, 0, {}};
  const double easy_travel = std::max(world.list.room_when_new(), census_.least_radius());
  Halvings halvings = in_cell.halvings;
  while (halvings < hint_ && !(rough.travel(halved(world.setup.options.dt, halvings)) <= easy_travel))
    ++halvings;
  for (;; halvings = std::max(halvings, in_cell.halvings + 2) - 2) {
    if (const auto mass = suspect_mass(world, bounds_for(world, halvings), rule, halvings)) {
      const Encounters encounters(world.setup, world.walls, world.time, rule, halvings);
      const Survey::Reach reach = survey_.reach(world, encounters, measured_, census_.most_radius());
      const bool is_spent = reach.between_balls > world.list.room_between_balls() ||
                            (reach.to_walls > 0 && reach.to_walls > world.list.room_to_walls());
      // Without room, processes would have to send each other all their balls.
      const bool is_cramped =
          !world.setup.ranks->is_alone() && 2 * world.list.room_between_balls() < world.list.room_when_new();
      // The drift would most likely need that rebuild anyway.
      if (is_spent &&
          (is_cramped || 2 * std::max(reach.between_balls, reach.to_walls) < world.list.room_when_new())) {
        prepare.rebuild();
        measure(world, prepare);
      }
      if (const Need need = survey_.need(world, encounters, measured_, reach, *mass); need.cause) return need;
    }
    if (halvings == in_cell.halvings) return in_cell;
  }
}

/// In a periodic cell nothing may move by more than a quarter of its width, or images would be missed.
Halvings StepDivider::fewest_in_cell(const Outlook& world) const {
  Halvings halvings = 0;
  while (halvings <= StepParts::kMostHalvings && strains_too_much(world.setup, halvings)) ++halvings;
  if (world.setup.cell.is_open() || !measured_.has_size) return halvings;
  const auto is_thin = [](const walls::MovingWall& wall) { return wall.parts().plane() == nullptr; };
  const bool has_obstacles = !world.outlets.empty() || std::ranges::any_of(world.walls.all(), is_thin);
  const Encounter fastest{
      std::max(measured_.velocities.spread(), has_obstacles ? measured_.velocities.farthest() : 0),
      measured_.push + (has_obstacles || measured_.has_frozen ? gravity_ : 0),
      0,
      {}};
  while (halvings <= StepParts::kMostHalvings &&
         !(fastest.travel(halved(world.setup.options.dt, halvings)) <= 0.25 * world.setup.cell.least_width()))
    ++halvings;
  return halvings;
}

}  // namespace carom::dynamics
