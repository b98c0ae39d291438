#include "search/swept_search.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>

#include "geometry/limits.hpp"
#include "geometry/shape_math.hpp"
#include "numeric/random.hpp"

namespace carom {
namespace {

constexpr std::size_t kBallsPerTask = 2048;

std::vector<SweptBall> sample_of(std::span<const SweptBall> balls) {
  constexpr std::size_t kSampleSize = 256;
  std::vector<SweptBall> sample;
  for (std::size_t k = 0; k < std::min(kSampleSize, balls.size()); ++k) {
    const SweptBall& ball = balls[balls.size() <= kSampleSize ? k : mix(k) % balls.size()];
    if (is_present(ball.start)) sample.push_back(ball);
  }
  return sample;
}

double median_of(std::vector<double> numbers) {
  if (numbers.empty()) return 0;
  const auto median = numbers.begin() + std::ssize(numbers) / 2;
  std::ranges::nth_element(numbers, median);
  return *median;
}

Vec3 median_move(std::span<const SweptBall> sample) {
  Vec3 median;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    std::vector<double> moves;
    for (const SweptBall& ball : sample) moves.push_back(ball.move[axis]);
    median[axis] = median_of(std::move(moves));
  }
  return median;
}

/// About how far a ball is from its nearest neighbor. Shorter pieces would not spare any pairs.
double spacing_of(std::span<const SweptBall> sample, std::size_t balls, const PeriodicCell& cell) {
  constexpr std::size_t kProbes = 16;
  std::vector<double> squares;
  for (const SweptBall& probe : sample.first(std::min(kProbes, sample.size()))) {
    double least = HUGE_VAL;
    for (const SweptBall& other : sample) {
      const Vec3 offset = cell.shortest(other.start.center - probe.start.center).offset;
      if (offset != Vec3{}) least = std::min(least, dot(offset, offset));
    }
    squares.push_back(least);
  }
  return std::sqrt(median_of(std::move(squares))) *
         std::cbrt(static_cast<double>(sample.size()) / static_cast<double>(balls));
}

}  // namespace

// Pieces have their own images, since they may be too large for a periodic search.
SweptSearch::SweptSearch(const SearchOptions& options)
    : cell_(options.domain), search_({.method = options.method, .threads = options.threads}) {}

void SweptSearch::for_each_pair(std::span<const SweptBall> balls, const parallel::Team& team, Visit visit) {
  if (balls.size() < 2) return;
  const std::size_t slices = std::max<std::size_t>(count_pieces(balls, team) / balls.size(), 1);
  for (std::size_t slice = 0; slice < slices; ++slice) {
    cut_slice(balls, slice, slices, team);
    const std::span<const Pair> pairs = search_.pairs(Problem<BallView>::within(view_of(pieces_)));
    team.for_each_block(pairs.size(), kBallsPerTask,
                        [&](std::size_t begin, std::size_t end, std::size_t worker) {
                          for (const Pair pieces : pairs.subspan(begin, end - begin)) {
                            const Origin& a = origins_[pieces.i];
                            const Origin& b = origins_[pieces.j];
                            const double from = std::max(a.from, b.from);
                            const double to = std::min(a.to, b.to);
                            if (a.row != b.row && from <= to)
                              visit({{a.row, b.row}, offset_of(balls, pieces), from, to}, worker);
                          }
                        });
  }
}

std::size_t SweptSearch::count_pieces(std::span<const SweptBall> balls, const parallel::Team& team) {
  const std::vector<SweptBall> sample = sample_of(balls);
  common_move_ = median_move(sample);
  const double spacing = std::max(spacing_of(sample, balls.size(), cell_), ContactRule::kUnderflow);
  // More pieces would cost more than testing the ball against all others.
  const auto most = static_cast<double>(std::max<std::size_t>(balls.size() / 16, 16));
  piece_counts_.reset(balls.size());
  std::atomic<std::size_t> total = 0;
  team.for_each_block(balls.size(), kBallsPerTask, [&](std::size_t begin, std::size_t end, std::size_t) {
    std::size_t count = 0;
    for (std::size_t row = begin; row < end; ++row) {
      const double way = length(balls[row].move - common_move_);
      const double wanted = std::min(way / std::max(spacing, 2 * balls[row].start.radius), most);
      count += piece_counts_[row] =
          static_cast<std::uint32_t>(std::ceil(std::max({1.0, wanted, 2 * way / cell_.least_width()})));
    }
    total += count;
  });
  return total;
}

/// Calls `add(piece, origin)` for each image of each of a ball's pieces in one slice.
template <class Add>
void SweptSearch::cut(const SweptBall& ball, Row row, std::size_t slice, std::size_t slices,
                      const Add& add) const {
  constexpr double kRounding = 0x1p-42;
  if (!is_present(ball.start)) return;
  const std::size_t in_slice = (piece_counts_[row] + slices - 1) / slices;
  const auto count = static_cast<double>(in_slice * slices);
  const Vec3 move = ball.move - common_move_;
  const double radius = ball.start.radius + 0.5 * length(move) / count;
  const double outer_radius =
      std::min(radius + kRounding * (radius + sum_of_sizes(ball.start.center) + sum_of_sizes(move) +
                                     sum_of_sizes(common_move_) + cell_.extent()),
               kLargestLength);
  const Box range = grown({}, kLargestLength);
  for (std::size_t k = slice * in_slice; k < (slice + 1) * in_slice; ++k) {
    const Origin origin{row, static_cast<double>(k) / count, static_cast<double>(k + 1) / count};
    const Vec3 center = nearest_point(range, ball.start.center + (0.5 * (origin.from + origin.to)) * move);
    if (cell_.is_open()) {
      add({center, outer_radius}, origin);
      continue;
    }
    for (const Vec3 image : cell_.images_near_cell(center, outer_radius, {}))
      add({image, outer_radius}, origin);
  }
}

void SweptSearch::cut_slice(std::span<const SweptBall> balls, std::size_t slice, std::size_t slices,
                            const parallel::Team& team) {
  std::vector<std::size_t> starts((balls.size() + kBallsPerTask - 1) / kBallsPerTask + 1);
  team.for_each_block(balls.size(), kBallsPerTask, [&](std::size_t begin, std::size_t end, std::size_t) {
    std::size_t count = 0;
    for (auto row = static_cast<Row>(begin); row < end; ++row)
      cut(balls[row], row, slice, slices, [&](const Sphere&, const Origin&) { ++count; });
    starts[begin / kBallsPerTask + 1] = count;
  });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  pieces_.reset(starts.back());
  origins_.reset(starts.back());
  team.for_each_block(balls.size(), kBallsPerTask, [&](std::size_t begin, std::size_t end, std::size_t) {
    std::size_t next = starts[begin / kBallsPerTask];
    for (auto row = static_cast<Row>(begin); row < end; ++row) {
      cut(balls[row], row, slice, slices, [&](const Sphere& piece, const Origin& origin) {
        pieces_[next] = piece;
        origins_[next++] = origin;
      });
    }
  });
}

/// The pieces say only which image it is, so that their rounding does not show.
Vec3 SweptSearch::offset_of(std::span<const SweptBall> balls, Pair pieces) const {
  Vec3 offset =
      cell_.shortest(balls[origins_[pieces.j].row].start.center - balls[origins_[pieces.i].row].start.center)
          .offset;
  if (cell_.is_open()) return offset;
  const auto start_of = [&](Row piece) {
    const auto [row, from, to] = origins_[piece];
    return pieces_[piece].center - (0.5 * (from + to)) * (balls[row].move - common_move_);
  };
  const Vec3 edges = cell_.in_edges((start_of(pieces.j) - start_of(pieces.i)) - offset);
  for (std::size_t axis = 0; axis < 3; ++axis)
    offset += PeriodicCell::nearest_whole(edges[axis]) * cell_.edge(axis);
  return offset;
}

}  // namespace carom
