#pragma once

#include "carom/io/scene.hpp"

namespace carom::io {

/// Of the scene's balls, fills and pours. 0 if it has none.
double largest_radius(const Scene& scene);

/// Sentences about what a scene may state, but is unlikely to mean. It must hold all the balls of its file.
std::vector<std::string> likely_slips(const Scene& scene);

}  // namespace carom::io
