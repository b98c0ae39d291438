#include "dynamics/probing/surface_slope.hpp"

#include <algorithm>
#include <vector>

#include "geometry/vec3_math.hpp"
#include "numeric/least_squares.hpp"

namespace carom::dynamics {
namespace {

constexpr std::size_t kLeastSurfacePoints = 6;

// Each shape gives the predictors in which its height is linear near its present form, and takes their fit.
using Predictors = std::array<double, 4>;

struct Incline {
  Predictors at(Vec3 point) const { return {1, point.x, point.y, 0}; }
  void take(const Predictors& fit) { slope = length({fit[1], fit[2], 0}); }

  double slope = 0;
};

struct Ridge {
  Predictors at(Vec3 point) const {
    const double side = across.x * point.x + across.y * point.y + offset < 0 ? -1 : 1;
    return {1, side * point.x, side * point.y, side};
  }
  void take(const Predictors& fit) { *this = {{fit[1], fit[2], 0}, fit[3], length({fit[1], fit[2], 0})}; }

  Vec3 across;
  double offset;
  double slope = 0;
};

struct Peak {
  Predictors at(Vec3 point) const {
    const Vec3 out{point.x - apex.x, point.y - apex.y, 0};
    const double radius = std::max(length(out), 1e-9);
    return {1, radius, out.x / radius, out.y / radius};
  }
  /// The apex moves by at most one unit in a turn.
  void take(const Predictors& fit) {
    slope = std::abs(fit[1]);
    const Vec3 shift = (fit[1] < 0 ? 1 : -1) * Vec3{fit[2], fit[3], 0};
    if (shift != Vec3{}) apex += shift / std::max(slope, length(shift));
  }

  Vec3 apex;
  double slope = 0;
};

double quantile_of(std::vector<double> values, double share) {
  const auto place =
      values.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size() - 1));
  std::ranges::nth_element(values, place);
  return *place;
}

class Flanks {
 public:
  /// A few strays set neither the foot nor the top.
  explicit Flanks(std::span<const Vec3> surface) : surface_(surface) {
    std::vector<double> heights(surface.size());
    std::ranges::transform(surface, heights.begin(), &Vec3::z);
    const double foot = quantile_of(heights, 0.05);
    const double top = quantile_of(heights, 0.995);
    std::tie(low_, high_) = std::pair(foot + 0.2 * (top - foot), top - 0.2 * (top - foot));
    std::ranges::copy_if(surface, std::back_inserter(points_), [&](Vec3 point) { return spans(point.z); });
    if (points_.size() >= kLeastSurfacePoints) return;
    points_.assign(surface.begin(), surface.end());
    std::tie(low_, high_) = std::pair(-HUGE_VAL, HUGE_VAL);
  }

  Vec3 middle() const {
    Vec3 sum;
    for (const Vec3 point : points_) sum += point;
    return sum / static_cast<double>(points_.size());
  }

  struct Fit {
    double misfit, slope;
  };

  /// To choose points by their own heights would flatten the slope, so the later turns go by the fitted ones.
  template <class Shape>
  Fit fit(Shape shape) const {
    constexpr int kTurns = 12;
    constexpr double kOutlier = 4.5;  // Times the median error, which makes three standard deviations.
    std::vector<Vec3> chosen = points_;
    double misfit = 0;
    for (int turn = 0; turn < kTurns; ++turn) {
      const Predictors coefficients = coefficients_of(shape, chosen);
      const auto error_at = [&](Vec3 point) { return point.z - height_of(shape.at(point), coefficients); };
      std::vector<double> errors(points_.size());
      std::ranges::transform(points_, errors.begin(), [&](Vec3 point) { return std::abs(error_at(point)); });
      const double limit = kOutlier * quantile_of(errors, 0.5);
      misfit = 0;
      for (const double error : errors) misfit += std::min(error, 1.0);
      std::vector<Vec3> next;
      std::ranges::copy_if(surface_, std::back_inserter(next), [&](Vec3 point) {
        return std::abs(error_at(point)) <= limit && spans(point.z - error_at(point));
      });
      if (turn >= kTurns / 3 && next.size() >= kLeastSurfacePoints) chosen = std::move(next);
      shape.take(coefficients);
    }
    return {misfit, shape.slope};
  }

 private:
  bool spans(double height) const { return low_ <= height && height <= high_; }

  static double height_of(const Predictors& at, const Predictors& coefficients) {
    return (at[0] * coefficients[0] + at[1] * coefficients[1]) +
           (at[2] * coefficients[2] + at[3] * coefficients[3]);
  }

  template <class Shape>
  static Predictors coefficients_of(const Shape& shape, std::span<const Vec3> points) {
    LeastSquares<5> squares;
    for (const Vec3 point : points) {
      const auto [a, b, c, d] = shape.at(point);
      squares.add({a, b, c, d, point.z});
    }
    squares.fit(4);
    return {squares.sums[0][4], squares.sums[1][4], squares.sums[2][4], squares.sums[3][4]};
  }

  std::span<const Vec3> surface_;
  double low_, high_;
  std::vector<Vec3> points_;
};

}  // namespace

std::optional<double> slope_of_flanks(std::span<const Vec3> surface) {
  // A shape with a kink fits noise a little better, and must do more than that.
  constexpr double kGainOfKink = 0.9;
  if (surface.size() < kLeastSurfacePoints) return std::nullopt;
  const Flanks flanks(surface);
  const Vec3 middle = flanks.middle();
  Flanks::Fit best = flanks.fit(Peak{middle});
  for (const Vec3 across : {Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{1, 1, 0}, Vec3{1, -1, 0}})
    best = std::ranges::min(best, flanks.fit(Ridge{across, -dot(across, middle)}), {}, &Flanks::Fit::misfit);
  const Flanks::Fit plane = flanks.fit(Incline());
  return best.misfit < kGainOfKink * plane.misfit ? best.slope : plane.slope;
}

}  // namespace carom::dynamics
