#include "view/picture.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "carom/bvh.hpp"
#include "geometry/shape_math.hpp"
#include "parallel/team.hpp"
#include "view/canvas.hpp"
#include "walls/wall_triangles.hpp"

namespace carom::command {
namespace {

constexpr int kLegendWidth = 300;
constexpr int kViewWidth = Canvas::kWidth - kLegendWidth;

Vec3 color_at(double share) {
  const double place = std::clamp(share, 0.0, 1.0) * (kPalette.size() - 1);
  const std::size_t below = std::min(static_cast<std::size_t>(place), kPalette.size() - 2);
  return kPalette[below] + (place - static_cast<double>(below)) * (kPalette[below + 1] - kPalette[below]);
}

/// The least and greatest x of a triangle at one y. Triangles that share an edge agree on it.
std::pair<double, double> crossing(const Triangle& triangle, double y) {
  std::pair ends(HUGE_VAL, -HUGE_VAL);
  for (std::size_t k = 0; k < 3; ++k) {
    const auto [from, to] = std::ranges::minmax(triangle[k], triangle[(k + 1) % 3], {}, &Vec3::y);
    if (y < from.y || y >= to.y) continue;
    const double x = from.x + (y - from.y) / (to.y - from.y) * (to.x - from.x);
    ends = {std::min(ends.first, x), std::max(ends.second, x)};
  }
  return ends;
}

/// Between space and the canvas, where z is how near a point is to the eye. The box just fits.
class Projection {
 public:
  explicit Projection(const Camera& camera) : axes_(camera.axes()), center_(middle(camera.bounds)) {
    for (const Vec3 corner : corners_of(camera.bounds)) {
      step_ = std::max({step_, dot(corner - center_, axes_[0]) / (0.95 * kMiddle.x),
                        dot(corner - center_, axes_[1]) / (0.95 * kMiddle.y)});
    }
  }

  Vec3 on_canvas(Vec3 point) const {
    const Vec3 offset = (point - center_) / step_;
    return kMiddle + Vec3{dot(offset, axes_[0]), -dot(offset, axes_[1]), dot(offset, axes_[2])};
  }

  Ray ray_through(int x, int y) const {
    constexpr double kInFrontOfAll = 4 * Canvas::kWidth;
    return {center_ + step_ * direction({x + 0.5 - kMiddle.x, kMiddle.y - y - 0.5, kInFrontOfAll}),
            -axes_[2]};
  }

  /// From one sample to the next.
  double step() const { return step_; }
  Vec3 direction(Vec3 seen) const { return seen.x * axes_[0] + seen.y * axes_[1] + seen.z * axes_[2]; }

 private:
  static constexpr Vec3 kMiddle{0.5 * kViewWidth, 0.5 * Canvas::kHeight, 0};

  std::array<Vec3, 3> axes_;
  Vec3 center_;
  double step_ = 0;
};

class Painter {
 public:
  Painter(const Backdrop& backdrop, const Shot& shot)
      : backdrop_(backdrop),
        shot_(shot),
        camera_(backdrop, shot.bounds, shot.walls),
        projection_(camera_),
        coloring_(static_cast<std::size_t>(backdrop.look.coloring.value_or(shot.best_coloring()))),
        range_(shot.balls.size() > 0 ? std::ranges::minmax(shot.values[coloring_])
                                     : std::ranges::minmax_result<double>{}) {}

  Canvas paint() && {
    paint_balls();
    for (const walls::PlacedWall& wall : shot_.walls) {
      for (const Triangle& triangle : triangles_of(wall, camera_.bounds)) paint_glass(triangle);
    }
    paint_legend();
    return std::move(canvas_);
  }

 private:
  Bvh balls_left_by_cut() const {
    const BallView all = shot_.balls;
    std::vector<Sphere> balls;
    std::vector<Id> rows;
    for (std::size_t row = 0; row < all.size(); ++row) {
      const std::optional<std::size_t> axis = backdrop_.look.cut;
      if (axis && (all.center(row) - middle(camera_.bounds))[*axis] * camera_.axes()[2][*axis] > 0) continue;
      balls.push_back({all.center(row), all.radius()[row]});
      rows.push_back(row);
    }
    return {view_of(balls), rows};
  }

  /// Tiles that no ball reaches cost one sweep.
  void paint_balls() {
    constexpr int kTile = 12;
    static_assert(Canvas::kHeight % kTile == 0 && kViewWidth % kTile == 0);
    const Bvh tree = balls_left_by_cut();
    parallel::Team().for_each(Canvas::kHeight / kTile, [&](std::size_t band, std::size_t) {
      const int top = static_cast<int>(band) * kTile;
      for (int left = 0; left < kViewWidth; left += kTile) {
        const Ray middle = projection_.ray_through(left + kTile / 2, top + kTile / 2);
        if (!tree.any_hit(
                Sweep{{middle.origin, 0.75 * kTile * projection_.step()}, middle.direction, HUGE_VAL}))
          continue;
        for (int k = 0; k < kTile * kTile; k += 4)
          paint_pixel(tree, left + k / 2 % kTile, top + k / (2 * kTile) * 2);
      }
    });
  }

  /// Four samples. Those on one ball share its shadow, which is a pixel coarse.
  void paint_pixel(const Bvh& tree, int left, int top) {
    std::optional<Id> previous;
    bool is_shaded = false;
    for (const auto& [x, y] : {std::pair(left, top), {left + 1, top}, {left, top + 1}, {left + 1, top + 1}}) {
      const Ray ray = projection_.ray_through(x, y);
      const std::optional<BallHit> hit = tree.first_hit(ray);
      if (!hit) continue;
      const double facing = dot(hit->normal, sun_);
      if (facing > 0 && std::exchange(previous, hit->id) != hit->id)
        is_shaded = tree.any_hit(Ray{hit->point, sun_}, [&](Id ball) { return ball != hit->id; });
      const double sunlight = is_shaded ? 0 : std::max(facing, 0.0);
      const double gleam = sunlight > 0.8 ? 0.25 * std::pow(sunlight, 40) : 0;
      const double share = range_.max > range_.min
                               ? (shot_.values[coloring_][hit->id] - range_.min) / (range_.max - range_.min)
                               : 0.5;
      canvas_.at(x, y) = (0.25 - 0.35 * dot(hit->normal, ray.direction) + 0.45 * sunlight) * color_at(share) +
                         Vec3{gleam, gleam, gleam};
      nearness_[y * Canvas::kWidth + x] = static_cast<float>(projection_.on_canvas(hit->point).z);
    }
  }

  /// Tints what lies behind a triangle, and more so at a glancing angle.
  void paint_glass(const Triangle& triangle) {
    constexpr Vec3 kGlass{0.35, 0.42, 0.52};
    const std::array corners{projection_.on_canvas(triangle[0]), projection_.on_canvas(triangle[1]),
                             projection_.on_canvas(triangle[2])};
    const auto& [a, b, c] = corners;
    const Vec3 normal = cross(b - a, c - a);
    if (!std::isnormal(normal.z)) return;
    const double opacity = 0.22 - 0.16 * std::abs(normal.z) / length(normal);
    const auto samples = [](double low, double high, int size) {
      return std::pair(static_cast<int>(std::clamp<double>(low - 1, 0, size)),
                       static_cast<int>(std::clamp<double>(high + 1, 0, size)));
    };
    const auto [top, bottom] = samples(std::min({a.y, b.y, c.y}), std::max({a.y, b.y, c.y}), Canvas::kHeight);
    for (int y = top; y < bottom; ++y) {
      // Off the middle of the sample, so that an edge does not run through a whole row of them.
      const double level = y + 0.5137;
      const auto [low, high] = crossing(corners, level);
      const auto [left, right] = samples(low, high, kViewWidth);
      for (int x = left; x < right; ++x) {
        const Vec3 at{x + 0.4871, level, 0};
        if (low <= at.x && at.x < high &&
            a.z - dot(normal, {at.x - a.x, at.y - a.y, 0}) / normal.z > nearness_[y * Canvas::kWidth + x])
          canvas_.at(x, y) += opacity * (kGlass - canvas_.at(x, y));
      }
    }
  }

  void paint_legend() {
    constexpr int kLeft = kViewWidth + 30;
    constexpr int kTop = 600;
    constexpr int kLength = 600;
    canvas_.label(std::string(kColoringNames[coloring_]), kLeft, kTop - 60);
    for (int y = 0; y < kLength; ++y)
      canvas_.fill(kLeft, kTop + y, kLeft + 44, kTop + y + 1,
                   color_at(range_.max > range_.min ? 1 - static_cast<double>(y) / kLength : 0.5));
    canvas_.label(fmt::format("{:.3g}", range_.max), kLeft + 60, kTop + 14);
    canvas_.label(fmt::format("{:.3g}", range_.min), kLeft + 60, kTop + kLength - 14);
  }

  const Backdrop& backdrop_;
  const Shot& shot_;
  Camera camera_;
  Projection projection_;
  Vec3 sun_ = projection_.direction(Vec3{-2, 3, 6} / 7);
  std::size_t coloring_;
  std::ranges::minmax_result<double> range_;
  Canvas canvas_;
  std::vector<float> nearness_ = std::vector<float>(Canvas::kWidth * Canvas::kHeight, -HUGE_VALF);
};

}  // namespace

void write_picture(const std::filesystem::path& path, const Backdrop& backdrop, const Shot& shot) {
  Painter(backdrop, shot).paint().write_png(path);
}

}  // namespace carom::command
