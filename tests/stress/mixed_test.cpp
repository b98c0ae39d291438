#include <cstdio>

#include "carom/io/checkpoint.hpp"
#include "io/scratch_folder.hpp"
#include "numeric/mix.hpp"
#include "stress/mixed_scene.hpp"

namespace carom::test {
namespace {

/// An outlet counts a clump of three as one.
void expect_no_ball_lost(const MixedScene& scene, const World& world) {
  const Balls balls = world.balls();
  for (std::size_t row = 0; row < balls.size(); ++row)
    EXPECT_TRUE(scene.holds({balls.x[row], balls.y[row], balls.z[row]})) << "ball " << balls.id[row];
  std::uint64_t added = scene.filled;
  for (std::size_t pour = 0; pour < scene.balls_in_grain.size(); ++pour)
    added += scene.balls_in_grain[pour] * world.pour_tallies()[pour].balls;
  std::uint64_t taken = 0;
  for (const Tally& outlet : world.outlet_tallies()) taken += outlet.balls;
  EXPECT_GE(added - balls.size(), taken);
  EXPECT_LE(added - balls.size(), 3 * taken);
}

World run_otherwise(WorldOptions options, std::uint64_t steps, Scatter& random,
                    const std::filesystem::path& checkpoint) {
  options.method = one_in(random, 4) ? Method::octree : Method::hash;
  options.threads = random_threads(random);
  if (one_in(random, 2)) options.skin = random.between(0.05, 1);
  World world(options);
  const std::uint64_t before = random.below(steps + 1);
  world.step(before / 2);
  if (one_in(random, 2)) outcome_of(world);
  world.step(before - before / 2);
  if (one_in(random, 2)) {
    io::write_checkpoint(checkpoint, world);
    world = io::resume(checkpoint, 2).world;
  } else {
    const State state = world.state();
    world = World(options);
    world.restore(state);
  }
  world.step(steps - before);
  return world;
}

// Each instruction set prints the same digest, which run.py compares.
TEST(MixedScenes, HaveOneOutcomeOverThreadsSkinsMethodsAndAResumeAndLoseNoBall) {
  const ScratchFolder folder;
  std::uint64_t digest = 0;
  play_rounds(kMixedScenes, [&](Scatter& random) {
    const MixedScene scene(random);
    WorldOptions options = scene.options;
    options.skin = 0;
    World plain(options);
    if (!scene.runs_to_its_end(plain)) return;
    expect_no_ball_lost(scene, plain);
    EXPECT_EQ(outcome_of(run_otherwise(scene.options, plain.steps(), random, folder.path("run.h5"))),
              outcome_of(plain));
    digest = mix(digest + plain.digest());
  });
  std::printf("digest %016llx\n", static_cast<unsigned long long>(digest));
}

}  // namespace
}  // namespace carom::test
