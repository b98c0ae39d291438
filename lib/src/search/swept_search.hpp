#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "carom/shapes.hpp"
#include "parallel/function_ref.hpp"
#include "search/pair_search.hpp"

namespace carom {

/// A ball that moves straight, in an interval whose length is 1.
struct SweptBall {
  Sphere start;
  Vec3 move;
};

/// Two swept balls that may touch.
struct SweptPair {
  Pair rows;  ///< The lower first.
  /// At the start, from the first center to the image of the second that may be touched.
  Vec3 offset;
  /// A touch that begins outside these times is offered again with its own.
  double from, to;
};

/// The least squared length of `offset` + t `move`, for t from 0 to 1.
inline double least_square_along(Vec3 offset, Vec3 move) {
  const double approach = -dot(offset, move);
  const Vec3 nearest = approach > 0 ? offset + std::min(approach / dot(move, move), 1.0) * move : offset;
  return dot(nearest, nearest);
}

/// The broad phase for moving balls. It cuts each path into pieces about as long as the ball is wide, and
/// searches the balls around those, so its cost follows the swept volumes. Where most balls go far, it takes
/// the interval in slices, and so keeps few pieces at a time.
class SweptSearch {
 public:
  using Visit = parallel::FunctionRef<void(const SweptPair& pair, std::size_t worker)>;

  /// Of the options it uses the domain, method and threads.
  explicit SweptSearch(const SearchOptions& options);

  /// Calls `visit` in parallel for every pair that touches, and for some more. A pair may be repeated, with
  /// the same offset to the bit. Balls that are not present are passed over.
  void for_each_pair(std::span<const SweptBall> balls, const parallel::Team& team, Visit visit);

 private:
  /// What a piece is of.
  struct Origin {
    Row row;
    double from, to;
  };

  std::size_t count_pieces(std::span<const SweptBall> balls, const parallel::Team& team);
  void cut_slice(std::span<const SweptBall> balls, std::size_t slice, std::size_t slices,
                 const parallel::Team& team);
  template <class Add>
  void cut(const SweptBall& ball, Row row, std::size_t slice, std::size_t slices, const Add& add) const;
  Vec3 offset_of(std::span<const SweptBall> balls, Pair pieces) const;

  PeriodicCell cell_;
  PairSearch search_;
  /// What most balls share of their moves. It brings none of them closer, and so is left out.
  Vec3 common_move_;
  parallel::Buffer<std::uint32_t> piece_counts_;
  parallel::Buffer<Sphere> pieces_;
  parallel::Buffer<Origin> origins_;
};

}  // namespace carom
