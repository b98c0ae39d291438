#include <carom/io/checkpoint.hpp>
#include <carom/io/read.hpp>
#include <carom/io/scene.hpp>
#include <carom/io/trajectory.hpp>
#include <carom/io/write.hpp>

#include "check.hpp"

namespace {

namespace io = carom::io;
using Path = std::filesystem::path;

void use_scenes_and_checkpoints(const Path& given, const Path& scratch) {
  const io::Scene scene = io::read_scene(given / "plant.toml");
  check(scene.options.walls.size() == 5 && scene.balls.size() == 3 && scene.fills.size() == 3 &&
        scene.last_step == 200U);
  check(!scene.dt_is_suggested && scene.files.size() == 3 && scene.notes.empty());
  check(io::read_scene(given / "hooke.toml").duration == 0.01 && scene.suggested_dt == 0);
  const carom::World world = io::make_world(scene);
  io::write_checkpoint(scratch / "start.h5", world, scene.last_step);
  const io::Resumed resumed = io::resume(scratch / "start.h5", 1);
  check(resumed.world.digest() == world.digest() && resumed.last_step == scene.last_step &&
        resumed.notes.empty());
  io::write_contacts(scratch / "contacts.csv", world.contacts());

  for (const Path& path : {scratch / "start.h5", given / "plant.h5"}) {
    const io::Checkpoint checkpoint = io::read_checkpoint(path);
    carom::World resumed(checkpoint.options);
    resumed.restore(checkpoint.state);
    resumed.step(5);
    check(checkpoint.last_step == (path.stem() == "start" ? 200U : 150U) &&
          resumed.steps() == checkpoint.state.steps + 5);
  }
  check(io::read_mesh(given / "ramp.stl").triangles.size() == 1);
}

void use_balls_and_frames(const Path& given, const Path& scratch) {
  const io::ReadOptions options{
      .geometry_only = true, .radius = 0.75, .columns = "x,y,z,-,-", .format = "table", .frame = 0};
  const carom::Balls balls = io::read_balls(given / "start.csv", options).balls;
  check(balls.x == std::vector<double>{1, 2, 8} && balls.radius[0] == 0.75);
  const carom::Domain domain{.period = {20, 20, 20}};
  io::write_balls(scratch / "balls.dump", balls, domain);
  const io::BallFile file = io::read_balls(scratch / "balls.dump");
  check(file.balls.x == balls.x && file.cell == domain && file.domain == domain && file.notes.empty());
  io::write_pairs(scratch / "pairs.csv", std::vector<carom::Pair>{{0, 1}}, file.balls.id);

  io::write_bonds(scratch / "bonds.csv", std::vector<carom::Bond>(1));

  io::Trajectory(scratch / "run.xyz").add(balls, domain, 0, 0);
  io::Trajectory resumed(scratch / "run.xyz", 4);
  resumed.add(balls, domain, 4, 0.5);
  resumed.sync();
  check(io::read_balls(scratch / "run.xyz", {.frame = io::kLastFrame, .decimal = "point"}).step == 4);
  std::vector<io::BallFile> frames;
  io::read_frames(scratch / "run.xyz", [&](io::BallFile frame) { frames.push_back(std::move(frame)); }, {});
  check(frames.size() == 2 && frames[1].step == 4U && frames[1].time == 0.5);
}

}  // namespace

void use_files(const std::string& given, const std::string& scratch) {
  use_scenes_and_checkpoints(given, scratch);
  use_balls_and_frames(given, scratch);
}
