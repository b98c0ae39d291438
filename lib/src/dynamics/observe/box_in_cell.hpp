#pragma once

#include <array>

#include "carom/shapes.hpp"
#include "geometry/periodic_cell.hpp"
#include "parallel/function_ref.hpp"

namespace carom::dynamics {

/// A box that is measured. In a periodic domain it sees every image.
class BoxInCell {
 public:
  /// Along the axes that `may_cut`, it is cut down to one period where it spans more. Throws Error for a box
  /// that is not valid.
  BoxInCell(const Box& box, const PeriodicCell& cell, std::array<bool, 3> may_cut = {true, true, true});

  /// Throws Error if it still spans many periods. A run that is under way does not ask, since its cell may
  /// shrink.
  void check_span() const;

  const Box& box() const { return box_; }

  /// Gives the center of each image that may reach into the box.
  template <class Visit>
  void for_each_image(const Sphere& ball, const Visit& visit) const {
    cell_.is_open() ? void(visit(ball.center)) : visit_images(ball, 3, visit);
  }

 private:
  void visit_images(const Sphere& ball, std::size_t edges_left,
                    parallel::FunctionRef<void(Vec3)> visit) const;

  Box box_;
  const PeriodicCell& cell_;
  /// In the cell's upright frame.
  Vec3 middle_, half_size_;
};

}  // namespace carom::dynamics
