#include "dynamics/probing/field_grid.hpp"

namespace carom::dynamics {

FieldGrid::FieldGrid(const Field& field, const Setup& setup)
    : bins_(field.bins),
      flatness_(setup.flatness),
      extent_(field.box, setup.cell, {bins_[0] == 1, bins_[1] == 1, bins_[2] == 1}) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    width_[axis] = (extent_.box().max[axis] - extent_.box().min[axis]) / bins_[axis];
    per_width_[axis] = axis == flatness_.axis() ? 0 : 1 / width_[axis];
  }
}

Vec3 FieldGrid::center_of(std::size_t bin) const {
  return flatness_.in_plane({middle_of(0, bin % bins_[0]), middle_of(1, bin / bins_[0] % bins_[1]),
                             middle_of(2, bin / bins_[0] / bins_[1])});
}

double FieldGrid::next_face(Vec3 start, Vec3 way, double after) const {
  // In bins. It keeps a face that has just been reached from being found again.
  constexpr double kNudge = 1e-9;
  double first = 1;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double origin = place_of(axis, start[axis]);
    const double length = way[axis] * per_width_[axis];
    const double place = origin + after * length;
    const double face = std::clamp<double>(
        length > 0 ? std::floor(place + kNudge) + 1 : std::ceil(place - kNudge) - 1, 0, bins_[axis]);
    if (std::abs(face - place) >= std::abs(length)) continue;
    if (const double share = (face - origin) / length; share > after) first = std::min(first, share);
  }
  return first;
}

}  // namespace carom::dynamics
