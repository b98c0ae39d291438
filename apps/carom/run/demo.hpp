#pragma once

#include "carom/io/scene.hpp"

namespace carom::command {

/// 100,000 balls bouncing in a box. The same bits on every machine.
io::Scene demo_scene();

}  // namespace carom::command
