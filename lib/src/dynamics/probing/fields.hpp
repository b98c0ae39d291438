#pragma once

#include <span>
#include <vector>

#include "dynamics/step/engine.hpp"

namespace carom::dynamics {

/// Each throws Error for the first that is not valid.
void check_fields(const Setup& setup);
void check_field_sums(std::span<const FieldSums> sums, std::span<const Field> fields);

/// As Engine::step, and takes the samples that fall due.
void step_and_sample(Engine& engine, std::uint64_t count);

/// As World::fields.
std::vector<FieldValues> field_values(const Snapshot& world, const ContactSet& contacts);

}  // namespace carom::dynamics
