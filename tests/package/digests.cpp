// Prints digests that must be the same for every compiler, flag and processor. The options are all literals,
// since this file is also built as a host with -ffast-math.
#include <bit>
#include <carom/carom.hpp>
#include <cinttypes>
#include <cstdio>

namespace {

using carom::World;
using carom::WorldOptions;

constexpr carom::Cone kFunnel{{0, 0, 0}, {0, 0, 4}, 1.5, 4};
constexpr carom::Box kCube{{0, 0, 0}, {9, 9, 9}};

/// Grains drop through a funnel onto a slanted table, which turns unless the law is reflect.
World funnel(WorldOptions options) {
  const carom::Mesh table{{{{{-9, -9, -1}, {9, -9, -2}, {0, 9, -1}}}}};
  options.gravity = {0, 0, -30};
  options.walls = {{kFunnel}, {.shape = table, .type = 2}};
  if (!std::holds_alternative<carom::Reflect>(options.law)) options.walls[1].spin = {0, 0, 2};
  World world(options);
  world.fill({.region = kFunnel,
              .grains = {.sizes = carom::LogNormalSizes{0.3, 0.1}, .velocity_spread = 1},
              .count = 150});
  world.step(300);
  return world;
}

/// Two patches of fast grains of two types, around frozen boulders, in a tilted and turned cell.
World crowd(WorldOptions options) {
  options.gravity = {1, 0, 0};
  options.domain = {.period = {9, 9, 9}, .xy = 2, .yz = -1, .rotation = {1, 0, 0, 1}};
  World world(options);
  world.fill({.region = kCube, .grains = {.sizes = 1.2, .type = 2, .frozen = true}, .count = 4});
  for (const std::uint32_t type : {1U, 2U})
    world.fill({.region = kCube,
                .grains = {.sizes = carom::UniformSizes{0.25, 0.4}, .type = type, .velocity_spread = 4},
                .count = 600});
  return world;
}

/// A pour into a slice of a drum, past a gate that goes, with an outlet and a host that pulls on a ball.
World plant(WorldOptions options) {
  options.gravity = {0, 0, -60};
  options.domain = {.period = {0, 3, 0}};
  options.walls = {{carom::Cylinder{{0, 0, 0}, {0, 3, 0}, 3}},
                   {.shape = carom::Box{{-1, 1, -1}, {1, 2, -0.5}}, .type = 2, .remove_at = 0.35}};
  if (!std::holds_alternative<carom::Reflect>(options.law)) {
    options.walls[0].spin = {0, 2, 0};
    options.walls[1].velocity = {1, 0, 0};
  }
  options.pours = {
      {.region = carom::Box{{-2, 0, 0}, {2, 3, 2}},
       .grains = {.sizes = carom::SieveSizes{{0.5, 0.6, 0.9}, {0, 40, 100}}, .velocity = {0, 0, -9}},
       .rate = 400}};
  options.outlets = {{carom::Sphere{{1.5, 1.5, -2}, 0.7}}};
  World world(options);
  world.set_force(world.add({.center = {-2, 1, -1}, .radius = 0.5}), {9, 0, 20});
  world.step(300);
  return world;
}

/// Of what a log would show.
std::uint64_t digest_of_reports(const World& world) {
  const carom::Measures all = world.measure();
  std::vector<double> numbers{all.elastic_energy, all.volume, all.stress[0].y, world.peak_overlap(),
                              world.measure(carom::Box{{-1, 1, -2}, {2, 2, 3}}).stress[2].z};
  for (const auto& [force, torque] : world.mean_wall_loads())
    numbers.insert(numbers.end(), {force.z, torque.y});
  std::uint64_t digest = world.contact_count();
  for (const double number : numbers) digest = 0x100000001B3 * digest + std::bit_cast<std::uint64_t>(number);
  return digest;
}

}  // namespace

int main() {
  for (const char* name : {"uniform", "packed", "graded"})
    std::printf("%s %016" PRIx64 "\n", name, carom::digest(carom::find_pairs(carom::generate(name, 20'000))));

  // These touch only where tiny numbers are not flushed to zero.
  const std::vector<double> x{0, 3e-160, 7e-160};
  std::printf("tiny %zu\n", carom::find_pairs({x, 0.0, 0.0, 1.6e-160}).size());

  const std::vector<carom::Material> soft{{1, 1e5, 0.3, 0.4, 0.5, 0.1}, {2, 3e5, 0.2, 0.8, 0.3}};
  const std::vector<std::pair<const char*, WorldOptions>> laws{
      {"reflect", {.law = carom::Reflect{}}},
      {"elastic", {.law = carom::Impulse{}}},
      {"impulse", {.law = carom::Impulse{0.3, 0.4}}},
      {"impulse_of_materials",
       {.materials = {{.restitution = 0.5, .friction = 0.5}, {.type = 2, .friction = 0.1}}}},
      {"hooke", {.law = carom::Hooke{2e4, 6e3, 60, 20, 0.5}}},
      {"hertz", {.law = carom::Hertz{1e5, 1e5, 300, 150, 0.5}}},
      {"rolling_hertz", {.law = carom::Hertz{1e5, 1e5, 300, 0, 0.5, 0.1}}},
      {"corrected_hooke", {.law = carom::Hooke{2e4, 6e3, 60, 20, 0.5, 0.1, true}}},
      {"hooke_of_materials", {.law = carom::Hooke{}, .materials = soft}},
      {"hertz_of_materials", {.law = carom::Hertz{}, .materials = soft}}};
  for (const auto& [scene, start] : {std::pair("funnel", &funnel), {"crowd", &crowd}, {"plant", &plant}}) {
    for (const auto& [law, options] : laws) {
      World world = start(options);
      world.restart_averages();
      world.step(world.size() > 1000 ? 60 : 200);
      std::printf("%s %s %016" PRIx64 " %016" PRIx64 "\n", scene, law, world.digest(),
                  digest_of_reports(world));
    }
  }
}
