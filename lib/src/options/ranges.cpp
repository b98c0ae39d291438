#include "options/ranges.hpp"

#include <numbers>

#include "geometry/limits.hpp"

namespace carom::options {

void check_restitution(std::string_view name, double value) {
  if (!(value >= 0 && value <= 1)) refuse_number(name, value, "from 0 to 1");
}

void check_poissons_ratio(std::string_view name, double value) {
  if (!(value > -1 && value <= 0.5)) refuse_number(name, value, "above -1 and at most 0.5");
}

void check_contact_angle(std::string_view name, double value) {
  if (!(value >= 0 && value < 0.5 * std::numbers::pi))
    refuse_number(name, value, "in radians, from 0 to below pi/2");
}

void check_local_damping(std::string_view name, double value) {
  if (!(value >= 0 && value < 1)) refuse_number(name, value, "from 0 to below 1");
}

void check_packing_fraction(std::string_view name, double value) {
  if (!(value > 0 && value <= kMostPacking)) {
    refuse_number(name, value,
                  "above 0 and at most the limit of 0.8. It is a share of the volume, not per cent, and "
                  "balls of one size "
                  "that are placed at random fill about 0.4");
  }
}

void check_end_time(std::string_view name, double value) {
  if (!(value >= 0)) refuse_number(name, value, "a time from 0 on");
}

}  // namespace carom::options
