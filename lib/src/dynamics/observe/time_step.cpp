#include "dynamics/observe/time_step.hpp"

#include <algorithm>
#include <cmath>

#include "dynamics/step/cell/deformation.hpp"
#include "dynamics/step/flow/inflow.hpp"
#include "geometry/limits.hpp"
#include "geometry/plane.hpp"
#include "geometry/shape_math.hpp"
#include "parallel/merge_blocks.hpp"
#include "search/travel.hpp"

namespace carom::dynamics {
namespace {

/// Keeps the error of a rebound under 1%.
constexpr double kSuggestedStepsPerContact = 40;
/// How far a hard ball should move in one step, in radii.
constexpr double kSuggestedTravel = 0.1;
/// And how far two should close in on each other. They overlap by about half of that before they bounce, so
/// they seem smaller. This keeps the pressure of a dense gas within about 1%.
constexpr double kSuggestedApproach = 0.04;

/// What is made of one material.
struct Stock {
  laws::GrainExtremes grains;
  std::uint64_t free_balls = 0;
  /// Frozen balls and walls.
  std::uint64_t obstacles = 0;

  void add(const Stock& other) {
    grains.add(other.grains);
    free_balls += other.free_balls;
    obstacles += other.obstacles;
  }
};

/// The worst that the balls offer, whatever they are made of.
struct Reach {
  double least_radius = HUGE_VAL;
  Travel velocities;
  /// Against gravity, times its strength.
  double lowest = HUGE_VAL;
  double highest = -HUGE_VAL;
  /// And that of the fluid, and of the cell's flow.
  double wall_speed = 0;

  void add(const Reach& other) {
    least_radius = std::min(least_radius, other.least_radius);
    velocities.add(other.velocities);
    lowest = std::min(lowest, other.lowest);
    highest = std::max(highest, other.highest);
  }

  /// Of the fastest ball, once it has fallen as far as it can, and from the fastest wall.
  double top_speed() const {
    const double speed = velocities.farthest();
    return std::sqrt(speed * speed + 2 * std::max(highest - lowest, 0.0)) + wall_speed;
  }
};

/// What a ball can fall onto.
struct Floors {
  std::vector<Plane> planes;
  /// Of the other walls, as Reach::lowest.
  double lowest = HUGE_VAL;
};

Floors floors_of(const Snapshot& world) {
  const Vec3 gravity = world.setup.options.gravity;
  Floors floors;
  for (const walls::MovingWall& wall : world.walls.all()) {
    if (const Plane* plane = wall.parts().plane()) {
      const Plane now{wall.point_out(plane->point), wall.direction_out(plane->normal)};
      if (dot(now.normal, gravity) < 0) floors.planes.push_back(now);
      continue;
    }
    for (const Vec3 corner : corners_of(wall.parts().bounds()))
      floors.lowest = std::min(floors.lowest, -dot(wall.point_out(corner), gravity));
  }
  return floors;
}

struct Prospect {
  Reach reach;
  /// By the number of the material, as far as any is in use.
  std::vector<Stock> stocks;

  Stock& stock_of(std::size_t material) {
    if (material >= stocks.size()) stocks.resize(material + 1);
    return stocks[material];
  }

  void add(const Prospect& other) {
    reach.add(other.reach);
    for (std::size_t k = 0; k < other.stocks.size(); ++k) stock_of(k).add(other.stocks[k]);
  }

  void add_ball(const Sphere& sphere, const Motion& motion, Vec3 gravity, const Floors& floors) {
    const auto [center, radius] = sphere;
    Stock& stock = stock_of(motion.material);
    ++(motion.frozen != 0 ? stock.obstacles : stock.free_balls);
    if (motion.frozen == 0 && radius > 0)
      stock.grains.add({motion.mass, radius / motion.mass, motion.mass / (radius * radius * radius), radius});
    if (radius > 0) reach.least_radius = std::min(reach.least_radius, radius);
    reach.velocities.add(motion.velocity);
    const double height_now = -dot(center, gravity);
    reach.highest = std::max(reach.highest, height_now);
    reach.lowest = std::min({reach.lowest, height_now, floors.lowest});
    for (const Plane& floor : floors.planes)
      reach.lowest = std::min(reach.lowest, height_now + height(center, floor) * dot(floor.normal, gravity));
  }

  /// Its smallest ball, anywhere in its region, and as fast as one in a thousand.
  void add_inlet(const Inlet& inlet, const Snapshot& world, const Floors& floors) {
    const double radius = inlet.supply.sizes().least_radius() * inlet.supply.least_ball();
    const Grains& grains = inlet.supply.grains();
    Motion motion{.velocity = {},
                  .material = world.setup.materials.number_of(grains.type, "ball", 0),
                  .frozen = grains.frozen ? 1U : 0U,
                  .spin = {},
                  .mass = inlet.supply.mass_of(radius)};
    for (const Vec3 corner : corners_of(inlet.region.bounds())) {
      for (const double deviations : {-4.0, 4.0}) {
        if (!grains.frozen)
          motion.velocity = grains.velocity + Vec3{deviations * grains.velocity_spread, 0, 0};
        add_ball({corner, radius}, motion, world.setup.options.gravity, floors);
      }
    }
  }
};

Prospect of_all_processes(Prospect own, const Snapshot& world) {
  own.stocks.resize(std::max<std::size_t>(world.setup.materials.size(), 1));
  Prospect whole{world.setup.ranks->merged(own.reach), {}};
  const std::vector<Stock> stocks = world.setup.ranks->gathered(own.stocks);
  for (std::size_t k = 0; k < stocks.size(); ++k) whole.stock_of(k % own.stocks.size()).add(stocks[k]);
  return whole;
}

Prospect prospect(const Snapshot& world, std::span<const Fill> fills = {}) {
  const Floors floors = floors_of(world);
  const BallStore& balls = world.state.balls;
  Prospect whole = of_all_processes(
      parallel::merge_blocks(balls.size(), kBallGrain, world.setup.team,
                             [&](std::size_t begin, std::size_t end) {
                               Prospect block;
                               for (std::size_t slot = begin; slot < end; ++slot) {
                                 if (balls.is_vacant(slot)) continue;
                                 const Sphere ball{world.setup.cell.inside_cell(balls.sphere[slot].center),
                                                   balls.sphere[slot].radius};
                                 Motion motion = balls.motion[slot];
                                 // Struck off its center, a clump gives way about as its ball would alone.
                                 motion.mass = balls.own_mass(slot);
                                 motion.velocity = world.setup.cell.velocity_in_flow(
                                     motion.velocity, balls.sphere[slot].center);
                                 block.add_ball(ball, motion, world.setup.options.gravity, floors);
                               }
                               return block;
                             }),
      world);
  for (const PourSource& source : world.sources) whole.add_inlet(source.inlet(), world, floors);
  for (const Fill& fill : fills)
    whole.add_inlet(Inlet(fill.region, fill.grains, 0, world.setup, "fill"), world, floors);
  for (std::size_t k = 0; k < world.walls.all().size(); ++k) {
    const walls::MovingWall& wall = world.walls.all()[k];
    if (!wall.is_present()) continue;
    ++whole.stock_of(world.setup.materials.of_wall(k)).obstacles;
    whole.reach.wall_speed = std::max(whole.reach.wall_speed, wall.top_speed());
  }
  whole.reach.wall_speed += length(world.setup.options.fluid.velocity);
  // Neighbors in a flow meet at about its rate times their diameter, and a gas is stirred to some times that.
  if (whole.reach.least_radius < HUGE_VAL)
    whole.reach.wall_speed += 10 * whole.reach.least_radius * wanted_flow(world.setup.options.cell).size();
  return whole;
}

/// Among the pairs of materials that can meet. A ball that has nothing to meet is judged against its like.
double shortest_contact(const Snapshot& world, const Prospect& found) {
  std::uint64_t things = 0;
  for (const Stock& stock : found.stocks) things += stock.free_balls + stock.obstacles;
  double shortest = HUGE_VAL;
  for (std::size_t a = 0; a < found.stocks.size(); ++a) {
    for (std::size_t b = 0; b < found.stocks.size() && found.stocks[a].free_balls > 0; ++b) {
      const Stock& other = found.stocks[b];
      const std::uint64_t itself = a == b && things > 1 ? 1 : 0;
      if (other.free_balls + other.obstacles == itself) continue;
      laws::GrainExtremes grains = found.stocks[a].grains;
      grains.add(other.grains);
      shortest =
          std::min(shortest, world.setup.force_law->contact_time(a, b, grains, 2 * found.reach.top_speed()));
    }
  }
  return shortest;
}

/// About what the greatest held stress would give a free ball over its own size.
double speed_under_pressure(const Snapshot& world, const Prospect& found) {
  const WorldOptions& options = world.setup.options;
  double pressure = largest_component(options.cell.pressure);
  for (const Wall& wall : options.walls)
    pressure = std::max(pressure, wall.servo ? wall.servo->stress.value_or(0) : 0);
  laws::GrainExtremes grains;
  for (const Stock& stock : found.stocks) grains.add(stock.grains);
  if (world.setup.flatness.is_flat()) pressure /= 2 * found.reach.least_radius;
  return pressure > 0 && grains.most_mass_per_cube > 0 ? std::sqrt(pressure / grains.most_mass_per_cube) : 0;
}

double step_of_hard_balls(const Reach& reach) {
  return std::min(kSuggestedTravel * reach.least_radius / reach.top_speed(),
                  kSuggestedApproach * reach.least_radius / reach.velocities.approach());
}

double suggestion(const Snapshot& world, const Prospect& found) {
  // Drag is stable at any step, and this follows its approach to a terminal speed within 1%.
  constexpr double kStepsToRelax = 10;
  laws::GrainExtremes grains;
  for (const Stock& stock : found.stocks) grains.add(stock.grains);
  const double of_contacts = world.setup.force_law != nullptr
                                 ? shortest_contact(world, found) / kSuggestedStepsPerContact
                                 : step_of_hard_balls(found.reach);
  return rounded(std::min(of_contacts, world.setup.ambient.relaxation_time(grains) / kStepsToRelax), 2);
}

}  // namespace

std::optional<double> suggested_step(const Snapshot& world, std::span<const Fill> fills) {
  Prospect found = prospect(world, fills);
  found.reach.wall_speed += speed_under_pressure(world, found);
  // Balls that only fall together have nothing to hit, so any scale will do: that of a fall by a radius.
  if (found.reach.top_speed() == 0)
    found.reach.highest += length(world.setup.options.gravity) * found.reach.least_radius;
  const double step = suggestion(world, found);
  return step > 0 && is_length(step) ? std::optional(step) : std::nullopt;
}

}  // namespace carom::dynamics
