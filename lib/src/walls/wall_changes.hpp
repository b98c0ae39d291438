#pragma once

#include "walls/moving_wall.hpp"

// For a wall whose options change during a run.
namespace carom::walls {

/// Whether it has been given one. If not, it stands for a motion.
bool has_shape(const Wall& wall);

/// `wall` with the whole motion of another.
Wall with_motion_of(const Wall& motion, const Wall& wall);

/// Whether two walls of one shape have moved alike until `now`.
bool have_one_past(const Wall& a, const Wall& b, double now);

/// Lets a motion that would have begun earlier begin now.
void start_no_earlier(double now, Wall& wall);

/// For a wall that has been made with a new motion, to go on from where the old one has left it.
WallState state_after(const MovingWall& before, const MovingWall& changed);

}  // namespace carom::walls
