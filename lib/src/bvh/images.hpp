#pragma once

#include "bvh/hierarchy.hpp"
#include "geometry/lattice.hpp"
#include "parallel/function_ref.hpp"
#include "query/flight.hpp"

namespace carom::bvh {

/// Where the shapes of a tree are in a periodic domain, once each has been shifted to its *home* near zero.
struct Homes {
  /// Around their centers, in space and in the lattice's steps.
  Box centers = kNoBox;
  Box steps = kNoBox;
  /// No point of a shape is farther than this from its center.
  double most_reach = 0;
  /// The greatest Lattice::size_of a shift.
  double most_shift = 0;

  void add(const Homes& other) {
    centers = joined(centers, other.centers);
    steps = joined(steps, other.steps);
    most_reach = std::max(most_reach, other.most_reach);
    most_shift = std::max(most_shift, other.most_shift);
  }
};

/// The images of a tree that one query reaches. The query lies about the origin, which stands for `anchor`.
/// Each function throws Error past kMostImages.
class Images {
 public:
  static constexpr std::size_t kMostImages = 1 << 16;

  struct Image {
    /// Where the anchor is among the homes, and how far off that may be.
    Vec3 anchor;
    double blur;
    /// From the homes to this image.
    Vec3 shift;
  };
  /// Searches one, and returns the worst score that counts from then on.
  using Search = parallel::FunctionRef<double(const Image&)>;

  Images(const Lattice& lattice, const Homes& homes, Vec3 anchor, Search search);

  /// Those with a shape within `reach` of a box.
  void around(const Box& core, double reach);
  /// The same for the origin, where only the nearest image of each shape matters. A ball's is that of its
  /// center.
  void nearest(double reach, bool are_balls);
  /// Those on a path, from its start on. With `first_only`, a path that repeats itself ends there.
  void along(const Flight& flight, bool first_only);

 private:
  /// Whole numbers of steps, from `min` to `max`.
  Box reached_by(const Box& steps, Vec3 more_steps) const;
  void search_all(const Box& range, const Box& done);
  double end_of(const Flight& flight, bool first_only) const;

  const Lattice& lattice_;
  const Homes& homes_;
  Search search_;
  /// The anchor's image nearest to the homes, and the shift from there to the anchor.
  Vec3 shift_;
  Vec3 anchor_;
  double blur_;
  double worst_score_ = HUGE_VAL;
  double searched_ = 0;
};

}  // namespace carom::bvh
