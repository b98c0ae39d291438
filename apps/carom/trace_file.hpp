#pragma once

#include <functional>
#include <optional>
#include <string>

#include "file_plan.hpp"
#include "parallel/peers.hpp"

namespace carom::command {

/// Throws Error for a name that does not end in .json.
void plan_trace(const std::optional<std::string>& path, FilePlan& plan);

/// Runs `work`, and if there is a path writes its trace there, also if `work` fails. All processes call it
/// together, and `work` must fail in all or in none.
void with_trace(const std::optional<std::string>& path, parallel::Peers& peers,
                const std::function<void()>& work);

}  // namespace carom::command
