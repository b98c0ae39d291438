#pragma once

// The whole core library, but for <carom/eigen.hpp>, which is slow to compile.

#include "carom/ball.hpp"
#include "carom/ball_view.hpp"
#include "carom/balls.hpp"
#include "carom/box.hpp"
#include "carom/box_view.hpp"
#include "carom/column.hpp"
#include "carom/contacts.hpp"
#include "carom/detector.hpp"
#include "carom/error.hpp"
#include "carom/generate.hpp"
#include "carom/groups.hpp"
#include "carom/law.hpp"
#include "carom/pair.hpp"
#include "carom/search_options.hpp"
#include "carom/simd.hpp"
#include "carom/state.hpp"
#include "carom/vec3.hpp"
#include "carom/wall.hpp"
#include "carom/world.hpp"
#include "carom/world_options.hpp"
