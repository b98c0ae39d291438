#pragma once

#include <string_view>

// The ranges of options, beyond those of geometry/limits.hpp. Each throws Error as "<name> is 2; it must be
// ...".
namespace carom::options {

/// No arrangement that chance finds fills more of a region.
inline constexpr double kMostPacking = 0.8;

void check_restitution(std::string_view name, double value);
void check_poissons_ratio(std::string_view name, double value);
void check_contact_angle(std::string_view name, double value);
void check_local_damping(std::string_view name, double value);
void check_packing_fraction(std::string_view name, double value);
/// A time that may be too late ever to come.
void check_end_time(std::string_view name, double value);

}  // namespace carom::options
