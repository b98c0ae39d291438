// A checkpoint as a file of balls.
#include "carom/io/checkpoint.hpp"
#include "dynamics/clock.hpp"
#include "io/formats/formats.hpp"

namespace carom::io {

bool is_hdf5(std::string_view start) { return start.starts_with("\x89HDF\r\n\x1a\n"); }

Shapes read_checkpoint_balls(InputFile& file, const ReadOptions& options) {
  auto [world, state, last_step, notes] = read_checkpoint(file.name());
  const Domain& domain = world.domain;
  BallFile frame{.balls = std::move(state.balls),
                 .domain = domain,
                 .step = state.steps,
                 .time = dynamics::time_at(state.clock, state.steps)};
  if (domain.period != Vec3{}) frame.cell = domain;
  if (options.radius) frame.balls.radius.assign(frame.balls.size(), *options.radius);
  return frame;
}

}  // namespace carom::io
