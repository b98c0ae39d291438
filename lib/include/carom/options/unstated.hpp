#pragma once

#include <limits>

namespace carom {

/// The value of an option that has been left out, where its default depends on what else is there.
inline constexpr double kUnstated = -std::numeric_limits<double>::infinity();

}  // namespace carom
