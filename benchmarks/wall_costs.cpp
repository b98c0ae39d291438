#include <benchmark/benchmark.h>

#include <functional>
#include <string>

#include "carom/world.hpp"
#include "geometry/frame.hpp"
#include "numeric/random.hpp"
#include "suites.hpp"
#include "turns.hpp"
#include "walls/frustum.hpp"

namespace carom::benchmarks {
namespace {

/// The side of a cone as a CAD program exports it: two long triangles to each of `sides`.
void add_side(const Cone& cone, int sides, Mesh& mesh) {
  const walls::Frustum frustum(cone, "cone");
  const auto corner = [&](int side, double along) {
    const double angle = kRadiansPerTurn * (side % sides) / sides;
    return frustum.point_at({std::cos(angle), std::sin(angle), along});
  };
  for (int side = 0; side < sides; ++side) {
    mesh.triangles.push_back({corner(side, 0), corner(side + 1, 0), corner(side + 1, 1)});
    mesh.triangles.push_back({corner(side, 0), corner(side + 1, 1), corner(side, 1)});
  }
}

/// Two sets of equipment for the same 20,000 balls, which start in `region` at random speeds.
struct WallCase {
  Region region;
  WorldOptions plain, costly;
};

WallCase meshed(const Cone& cone, int sides) {
  Mesh mesh;
  add_side(cone, sides, mesh);
  return {cone, {.walls = {{cone}}}, {.walls = {{mesh}}}};
}

const Box kBoard{{0, 0, 0}, {128, 6, 128}};

template <class Add>
void for_each_peg(const Add& add) {
  for (int column = 0; column < 32; ++column) {
    for (int row = 0; row < 32; ++row) add(Vec3{4.0 * column + 1 + row % 2 * 2, 0, 4.0 * row + 2});
  }
}

/// A Galton board of 1,024 pegs, as one mesh and as a wall each.
WallCase pegs(Vec3 velocity) {
  WallCase board{kBoard, {.walls = box_walls(kBoard)}, {.walls = box_walls(kBoard)}};
  Mesh mesh;
  for_each_peg([&](Vec3 foot) {
    const Cone peg{foot, foot + Vec3{0, 6, 0}, 0.5, 0.5};
    add_side(peg, 8, mesh);
    board.costly.walls.push_back({.shape = peg, .velocity = velocity});
  });
  board.plain.walls.push_back({.shape = mesh, .velocity = velocity});
  return board;
}

WallCase idle_outlets() {
  WallCase board{kBoard, {.walls = box_walls(kBoard)}, {.walls = box_walls(kBoard)}};
  for_each_peg([&](Vec3 foot) { board.costly.outlets.push_back({Sphere{foot - Vec3{0, 5, 0}, 1}}); });
  return board;
}

/// A contact lasts 25 steps under the lower stiffness. Under the higher one, steps are surveyed and divided.
void wall_cost(benchmark::State& state, const std::function<WallCase()>& make) {
  WallCase scene = make();
  for (WorldOptions* options : {&scene.plain, &scene.costly}) {
    options->dt = 1e-3;
    options->law = Hooke{.kn = static_cast<double>(state.range(0))};
  }
  World filler(scene.costly);
  filler.fill({.region = scene.region, .grains = {.sizes = 0.5}, .count = 20'000});
  Balls balls = filler.balls();
  Random random(1, 0);
  for (std::vector<double>* column : {&balls.vx, &balls.vy, &balls.vz}) {
    for (double& speed : *column) speed = 3 * random.normal();
  }
  World plain(scene.plain);
  World costly(scene.costly);
  for (World* world : {&plain, &costly}) {
    world->add(balls);
    world->step(100);
  }
  time_in_turns(state, [&] { plain.step(200); }, "costly", [&] { costly.step(200); });
}

}  // namespace

void register_wall_costs() {
  const auto add = [](const std::string& name, const std::function<WallCase()>& make) {
    benchmark::RegisterBenchmark(("walls/" + name).c_str(), wall_cost, make)
        ->ArgName("kn")
        ->Arg(4000)
        ->Arg(20000)
        ->UseManualTime()
        ->Iterations(5);
  };
  static constexpr Vec3 kDiagonal{92.376, 92.376, 92.376};
  add("upright_tube", [] { return meshed({{}, {0, 0, 160}, 12, 12}, 360); });
  add("slanted_tube", [] { return meshed({{}, kDiagonal, 12, 12}, 360); });
  add("coarse_tube", [] { return meshed({{}, kDiagonal, 12, 12}, 36); });
  add("fine_tube", [] { return meshed({{}, kDiagonal, 12, 12}, 3600); });
  add("hopper", [] { return meshed({{}, {0, 0, 60}, 4, 32}, 360); });
  add("pegs", [] { return pegs({}); });
  add("moving_pegs", [] { return pegs({0.2, 0, 0}); });
  add("outlets", idle_outlets);
}

}  // namespace carom::benchmarks
