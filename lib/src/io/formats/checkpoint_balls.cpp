// A checkpoint as a file of balls.
#include "dynamics/state/clock.hpp"
#include "io/checkpoint/checkpoint_reader.hpp"
#include "io/formats/formats.hpp"

namespace carom::io {

Shapes read_checkpoint_balls(InputFile& file, const Reading& reading) {
  const CheckpointReader checkpoint(file.name());
  const State& state = checkpoint.summary().state;
  const Domain domain = checkpoint.present_options().domain;
  BallFile frame{.balls = checkpoint.all_balls(),
                 .domain = domain,
                 .step = state.steps,
                 .time = dynamics::time_at(state.clock, state.steps)};
  if (domain.period != Vec3{}) frame.cell = domain;
  if (reading.radius) frame.balls.radius.assign(frame.balls.size(), *reading.radius);
  return frame;
}

}  // namespace carom::io
