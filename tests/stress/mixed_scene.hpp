#pragma once

#include "geometry/vec3_math.hpp"
#include "probing/every_measurement.hpp"
#include "stress/rounds.hpp"

namespace carom::test {

/// For each seed.
inline constexpr std::uint32_t kMixedScenes = 20;

/// A run in stages that mixes laws, bonds, clumps, walls, cells and measurements at random. It draws with
/// plain arithmetic and one number in each statement, so a seed gives the same scene on every machine.
class MixedScene {
 public:
  explicit MixedScene(Scatter& random) : random_(random) {
    choose_law();
    choose_container();
    const std::size_t stages = 1 + random.below(3);
    for (std::size_t number = 0; number < stages; ++number) add_stage();
    if (one_in(2)) add_every_measurement(options);
  }

  WorldOptions options{.threads = 1};
  /// So many balls do the fills add.
  std::uint64_t filled = 0;
  /// And each grain of each pour.
  std::vector<std::uint64_t> balls_in_grain;

  /// Whether a center is on the right side of the container's fixed walls.
  bool holds(Vec3 center) const {
    if (container_ == Container::drum)
      return std::hypot(center.x - side_ / 2, center.y - side_ / 2) < 0.75 * side_;
    if (container_ == Container::box)
      return std::min(center.x, center.y) > 0 && std::max(center.x, center.y) < side_;
    return container_ == Container::cell || (is_flat() ? center.y : center.z) > -2 * kShaking;
  }

  /// False if the lid has come down on the obstacle and crushed a ball. Any other error is passed on.
  bool runs_to_its_end(World& world) const try {
    world.run();
    return true;
  } catch (const Error& error) {
    const bool has_lid_over_obstacle = options.stages[0].walls.size() == 2;
    if (!has_lid_over_obstacle || !std::string_view(error.what()).ends_with("no room for its center")) throw;
    return false;
  }

 private:
  enum class Container : std::uint8_t { box, drum, layer, cell };
  static constexpr double kShaking = 0.05;

  bool one_in(std::size_t chances) { return test::one_in(random_, chances); }
  double up_to(double most) { return random_.between(0, most); }
  double perhaps(double most) { return one_in(2) ? 0 : up_to(most); }
  Vec3 vector(double most) { return random_.in_cube({-most, -most, -most}, 2 * most); }
  bool is_flat() const { return options.flat != Flat::none; }
  Vec3 up() const { return is_flat() ? Vec3{0, 1, 0} : Vec3{0, 0, 1}; }
  Box room() const { return {{}, {side_, side_, is_flat() ? 0 : side_}}; }

  Material material(std::uint32_t type) {
    Material made{type, 300 + up_to(900), 0.3, 0.2 + up_to(0.8), perhaps(0.8)};
    if (is_soft_) made.rolling_friction = perhaps(0.2);
    if (is_soft_) made.twisting_friction = perhaps(0.2);
    if (cohesion_ == Cohesion::jkr) made.surface_energy = perhaps(0.5);
    if (cohesion_ == Cohesion::sjkr) made.cohesion_energy_density = perhaps(2);
    if (cohesion_ == Cohesion::liquid_bridge) made.surface_tension = 0.01 + up_to(0.3);
    if (cohesion_ == Cohesion::liquid_bridge) made.bridge_volume = 1e-3;
    if (type == 1 && cohesion_ == Cohesion::jkr) made.surface_energy += 0.01;
    if (type == 1 && cohesion_ == Cohesion::sjkr) made.cohesion_energy_density += 0.01;
    return made;
  }

  void choose_law() {
    options.dt = 2e-3 + (one_in(6) ? 0.02 : up_to(4e-3));
    is_soft_ = !one_in(4);
    if (one_in(4)) {
      options.law = !is_soft_ ? Law(Impulse{0.2 + up_to(0.8), perhaps(0.5)})
                    : one_in(2)
                        ? Law(Hooke{300, 90, up_to(9), up_to(4), perhaps(0.6), perhaps(0.1), one_in(2)})
                        : Law(Hertz{900, 900, up_to(9), up_to(4), perhaps(0.6), perhaps(0.1), one_in(2)});
      return;
    }
    if (is_soft_ && one_in(2)) cohesion_ = static_cast<Cohesion>(1 + random_.below(3));
    if (is_soft_)
      options.law = cohesion_ == Cohesion::jkr || one_in(2) ? Law(Hertz{.cohesion = cohesion_})
                                                            : Law(Hooke{.cohesion = cohesion_});
    options.materials = {material(1), material(2)};
    if (one_in(3)) options.material_pairs = {{.types = {1, 2}, .friction = up_to(1)}};
  }

  void choose_container() {
    container_ = static_cast<Container>(random_.below(4));
    if (one_in(5)) options.flat = Flat::xy;
    // Now and then there are several patches.
    side_ = (one_in(30) ? 18 : 7 + up_to(2)) * (is_flat() ? 2.5 : 1);
    if (container_ == Container::cell) {
      options.domain = {.period = room().max, .xy = perhaps(0.4 * side_)};
      return;
    }
    options.gravity = vector(2) - 8 * up();
    if (container_ == Container::layer) {
      options.domain.period = room().max - side_ * up();
      options.walls = {{.shape = Plane{{}, up()},
                        .oscillation = {perhaps(kShaking) * up(), 3},
                        .surface_velocity = {perhaps(2), 0, 0}}};
    } else if (container_ == Container::box) {
      options.walls = box_walls({{0, 0, is_flat() ? -9.0 : 0}, {side_, side_, is_flat() ? 9 : side_}});
    } else {
      const Vec3 axis{side_ / 2, side_ / 2, is_flat() ? -9.0 : 0};
      options.walls = {
          {.shape = Cylinder{axis, axis + Vec3{0, 0, is_flat() ? 18 : side_}, 0.75 * side_, true},
           .spin = {0, 0, perhaps(2)}}};
    }
  }

  Grains grains() {
    Grains made{.sizes = UniformSizes{0.2 + up_to(0.2), 0.45},
                .density = 1 + up_to(2),
                .type = one_in(2) ? 1U : 2U,
                .velocity_spread = up_to(3)};
    if (is_soft_ && one_in(3)) made.clump = {{{0, 0, 0}, 1}, {{1.2, 0, 0}, 0.8}, {{0.5, 1, 0}, 0.7}};
    return made;
  }

  void add_fill(double share, Stage& stage) {
    const double room_for_grains = is_flat() ? side_ * side_ / 0.6 : side_ * side_ * side_ / 0.35;
    const Fill& fill =
        stage.fills.emplace_back(Fill{room(), grains(), static_cast<std::uint64_t>(share * room_for_grains)});
    filled += *fill.count * std::max<std::size_t>(fill.grains.clump.size(), 1);
  }

  Wall obstacle() {
    const Vec3 middle = 0.5 * room().max;
    const Vec3 half{1, 0.6, is_flat() ? 2 : 0.8};
    const std::array<WallShape, 4> shapes{
        Box{middle - half, middle + half},
        Cylinder{middle - Vec3{0, 0, 1}, middle + Vec3{0, 0, 1}, 1.2, !is_flat()},
        Cone{middle - Vec3{0, 0, 1}, middle + Vec3{0, 0, 1}, 0.3, 1.5},
        Mesh{{{middle - half, middle + Vec3{2, 0, 0.1}, middle + half},
              {middle - half, middle + half, middle + Vec3{-1, 1.5, 0.2}}}}};
    const std::size_t kind = random_.below(shapes.size());
    is_centered_ = kind < 2;
    return with_motion({.shape = shapes[kind], .type = 2, .pivot = middle, .name = "obstacle"});
  }

  Wall with_motion(Wall wall) {
    const std::size_t kind = random_.below(is_soft_ ? 5 : 4);
    if (kind == 0) wall.velocity = {up_to(1), up_to(1), 0};
    if (kind == 1) wall.spin = {0, 0, up_to(2)};
    if (kind == 2) wall.poses = {{0.3, {{up_to(0.5), 0, 0}, {1, 0, 0, up_to(0.3)}}}};
    if (kind == 3) wall.surface_velocity = {up_to(3), 0, 0};
    if (kind == 4) std::tie(wall.mass, wall.free, wall.free_spin) = std::tuple(2 + up_to(5), "xy", "z");
    // A wall can slide and turn at once only about its center of mass.
    if (kind == 4 && !is_centered_) (one_in(2) ? wall.free : wall.free_spin).clear();
    return wall;
  }

  CellMotion cell_motion() {
    CellMotion motion{.strain_rate = {-perhaps(0.1), 0, 0}, .shear_rate = {perhaps(1.5)}};
    if (container_ == Container::layer && is_flat()) motion.shear_rate = {};
    if (container_ == Container::cell && is_soft_ && one_in(2))
      std::tie(motion.pressure.y, motion.max_strain_rate) = std::pair(1 + up_to(5), 0.2);
    return motion;
  }

  void begin_with_equipment(Stage& stage) {
    deforms_ = (container_ == Container::cell || container_ == Container::layer) && one_in(2);
    if (!deforms_ && one_in(2)) stage.walls.push_back(obstacle());
    has_obstacle_ = !stage.walls.empty();
    if (container_ != Container::cell && is_soft_ && one_in(3)) {
      Wall& lid = stage.walls.emplace_back(Wall{Plane{(side_ - 0.01) * up(), -up()}});
      one_in(2) ? void(lid.servo = {.force = 5 + up_to(50), .max_speed = 1})
                : void(std::tie(lid.mass, lid.free) = std::tuple(3, is_flat() ? "y" : "z"));
    }
    add_fill(0.03 + up_to(0.06), stage);
    add_fill(0.03 + up_to(0.06), stage);
    if (!deforms_ && one_in(5))
      stage.fills.front().grains = {.sizes = 0.4, .frozen = true, .clump = stage.fills.front().grains.clump};
  }

  void change_equipment(Stage& stage) {
    if (one_in(3)) stage.dt = 2e-3 + up_to(8e-3);
    if (one_in(4) && container_ != Container::cell) stage.gravity = vector(6);
    if (one_in(4) && !options.materials.empty()) stage.materials = {material(2)};
    if (one_in(5)) add_fill(0.005, stage);
    if (!has_obstacle_ || one_in(3)) return;
    has_obstacle_ = one_in(2);
    has_obstacle_ ? stage.walls.push_back(with_motion({.pivot = 0.5 * room().max, .name = "obstacle"}))
                  : void(stage.remove_walls = {"obstacle"});
  }

  void add_stage() {
    Stage stage{.steps = 10 + random_.below(50)};
    options.stages.empty() ? begin_with_equipment(stage) : change_equipment(stage);
    if (deforms_) stage.cell = cell_motion();
    if (one_in(6)) stage.fluid = Fluid{perhaps(0.5), 0.01 + up_to(0.05)};
    if (one_in(6)) stage.damping = Damping{up_to(1), is_soft_ ? perhaps(0.3) : 0};
    if (is_soft_ && one_in(4))
      stage.bonds = {{.gap = 0.15 + up_to(0.15),
                      .youngs_modulus = 200,
                      .tensile_strength = 2 + up_to(20),
                      .shear_strength = 2 + up_to(20)}};
    if (one_in(4)) {
      stage.pours = {{.region = room(), .grains = grains(), .rate = 100, .interval = 0.03}};
      balls_in_grain.push_back(std::max<std::size_t>(stage.pours[0].grains.clump.size(), 1));
    }
    if (!deforms_ && one_in(4)) stage.outlets = {{Sphere{0.3 * room().max, 1.5}}};
    if (!is_soft_ && !deforms_ && !has_obstacle_ && stage.pours.empty() && one_in(3)) {
      stage.steps = 220;
      stage.until = Condition{.measure = Observable::pressure, .above = up_to(1)};
    }
    options.stages.push_back(std::move(stage));
  }

  Scatter& random_;
  Container container_{};
  Cohesion cohesion_ = Cohesion::none;
  double side_ = 0;
  bool is_soft_ = false, deforms_ = false, has_obstacle_ = false, is_centered_ = false;
};

/// All that a run gives, of a World or one under MPI.
template <class AnyWorld>
auto outcome_of(const AnyWorld& world) {
  return std::tuple(world.steps(), world.digest(), world.measure().stress, world.bond_count(),
                    world.wall_poses(), world.options().domain, world.outlet_tallies(),
                    measurements_of(world));
}

}  // namespace carom::test
