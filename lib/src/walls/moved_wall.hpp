#pragma once

#include "carom/wall.hpp"

// For a wall that is given a new motion, from where its old one has left it.
namespace carom::walls {

/// An `earlier` move, and then all that `wall` has moved by `time`.
Pose move_by(double time, const Wall& wall, const Pose& earlier);

/// The wall with its shape and pivot moved. A box that is turned becomes a mesh.
Wall moved(Wall wall, const Pose& move);

}  // namespace carom::walls
