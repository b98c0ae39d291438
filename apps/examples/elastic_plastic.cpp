// Drops a ball under the law in elastic_plastic.hpp, whose restitution is the root of the ratio of its
// springs.
#include "elastic_plastic.hpp"

#include <carom/carom.hpp>
#include <cstdio>

int main() {
  for (const double unloading : {1e4, 4e4, 16e4}) {
    const carom::Balls ball{.x = {0}, .y = {0}, .z = {0.6}, .radius = {0.5}, .vz = {-1}};
    carom::WorldOptions options{.custom_law = std::make_shared<ElasticPlastic>(1e4, unloading),
                                .walls = {{carom::Plane{{0, 0, 0}, {0, 0, 1}}}}};
    options.dt = carom::suggest_dt(ball, options);
    carom::World world(options);
    world.add(ball);
    world.advance(0.3);
    std::printf("springs of 1 to %g: restitution %.2f\n", unloading / 1e4, world.balls().vz[0]);
  }
}
