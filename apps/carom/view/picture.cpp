#include "view/picture.hpp"

#include <algorithm>

#include "carom/bvh.hpp"
#include "geometry/shape_math.hpp"
#include "io/formats/ball_columns.hpp"
#include "io/formats/frame_loads.hpp"
#include "parallel/team.hpp"
#include "view/ball_colors.hpp"
#include "view/canvas.hpp"
#include "walls/wall_triangles.hpp"

namespace carom::command {
namespace {

constexpr int kLegendWidth = 300;
constexpr int kViewWidth = Canvas::kWidth - kLegendWidth;
constexpr int kLegendLeft = kViewWidth + 30;

std::pair<int, int> samples_between(double low, double high, int size) {
  return {static_cast<int>(std::clamp<double>(low - 1, 0, size)),
          static_cast<int>(std::clamp<double>(high + 1, 0, size))};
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
        colors_(shot, backdrop.look.coloring.value_or(shot.best_coloring())) {}

  Canvas paint() && {
    paint_balls();
    if (backdrop_.look.network) paint_network(*backdrop_.look.network);
    for (const walls::PlacedWall& wall : shot_.walls) {
      for (const Triangle& triangle : triangles_of(wall, camera_.bounds)) paint_glass(triangle);
    }
    colors_.paint_legend(canvas_, kLegendLeft);
    return std::move(canvas_);
  }

 private:
  bool is_cut(std::size_t row) const {
    const std::optional<std::size_t> axis = backdrop_.look.cut;
    return axis &&
           (io::center_of(shot_.balls, row) - middle(camera_.bounds))[*axis] * camera_.axes()[2][*axis] > 0;
  }

  Bvh balls_left_by_cut() const {
    const BallView all = shot_.balls;
    std::vector<Sphere> balls;
    std::vector<Id> rows;
    for (std::size_t row = 0; row < all.size(); ++row) {
      if (is_cut(row)) continue;
      balls.push_back({all.center(row), (backdrop_.look.network ? kShrunkShare : 1) * all.radius()[row]});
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
      canvas_.at(x, y) =
          (0.25 - 0.35 * dot(hit->normal, ray.direction) + 0.45 * sunlight) * colors_.of(hit->id) +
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
    const auto [top, bottom] =
        samples_between(std::min({a.y, b.y, c.y}), std::max({a.y, b.y, c.y}), Canvas::kHeight);
    for (int y = top; y < bottom; ++y) {
      // Off the middle of the sample, so that an edge does not run through a whole row of them.
      const double level = y + 0.5137;
      const auto [low, high] = crossing(corners, level);
      const auto [left, right] = samples_between(low, high, kViewWidth);
      for (int x = left; x < right; ++x) {
        const Vec3 at{x + 0.4871, level, 0};
        if (low <= at.x && at.x < high &&
            a.z - dot(normal, {at.x - a.x, at.y - a.y, 0}) / normal.z > nearness_[y * Canvas::kWidth + x])
          canvas_.at(x, y) += opacity * (kGlass - canvas_.at(x, y));
      }
    }
  }

  void paint_network(Network network) {
    constexpr float kContactRadius = 0.08F;
    const Vec3 color = kNetworkColors[static_cast<std::size_t>(network)];
    if (network == Network::forces) {
      for (const Stick& stick : shot_.chains)
        paint_stick(stick,
                    kWeakChainColor + std::min(stick.radius / kStrongChain, 1.0) * (color - kWeakChainColor));
    } else {
      const bool are_bonds = network == Network::bonds;
      for (const Pair pair : are_bonds ? shot_.bonds : shot_.pairs)
        paint_stick({pair, are_bonds ? static_cast<float>(io::kBondRadius) : kContactRadius}, color);
    }
    canvas_.fill(kLegendLeft, 1352, kLegendLeft + 44, 1368, color);
    canvas_.label(kNetworkNames[static_cast<std::size_t>(network)], kLegendLeft + 60, 1360);
  }

  /// One that is much longer than its balls crosses a periodic seam.
  void paint_stick(const Stick& stick, Vec3 color) {
    const auto [i, j] = stick.rows;
    const std::vector<double>& radii = shot_.balls.radius;
    const Vec3 from = projection_.on_canvas(io::center_of(shot_.balls, i));
    const Vec3 way = projection_.on_canvas(io::center_of(shot_.balls, j)) - from;
    if (is_cut(i) || is_cut(j) || length(way) * projection_.step() > 2 * (radii[i] + radii[j])) return;
    const double radius = std::max(stick.radius * std::min(radii[i], radii[j]) / projection_.step(), 0.8);
    const double square = way.x * way.x + way.y * way.y;
    const auto [top, bottom] = samples_between(from.y + std::min(way.y, 0.0) - radius,
                                               from.y + std::max(way.y, 0.0) + radius, Canvas::kHeight);
    const auto [left, right] = samples_between(from.x + std::min(way.x, 0.0) - radius,
                                               from.x + std::max(way.x, 0.0) + radius, kViewWidth);
    for (int y = top; y < bottom; ++y) {
      for (int x = left; x < right; ++x) {
        const Vec3 offset{x + 0.5 - from.x, y + 0.5 - from.y, 0};
        const Vec3 on_axis = (square > 0 ? std::clamp(dot(offset, way) / square, 0.0, 1.0) : 0) * way;
        const Vec3 out = Vec3{offset.x - on_axis.x, offset.y - on_axis.y, 0} / radius;
        if (dot(out, out) >= 1) continue;
        const double facing = std::sqrt(1 - dot(out, out));
        const auto nearness = static_cast<float>(from.z + on_axis.z + facing * radius);
        if (nearness <= nearness_[y * Canvas::kWidth + x]) continue;
        nearness_[y * Canvas::kWidth + x] = nearness;
        canvas_.at(x, y) = (0.45 + 0.65 * facing) * color;
      }
    }
  }

  const Backdrop& backdrop_;
  const Shot& shot_;
  Camera camera_;
  Projection projection_;
  Vec3 sun_ = projection_.direction(Vec3{-2, 3, 6} / 7);
  BallColors colors_;
  Canvas canvas_;
  std::vector<float> nearness_ = std::vector<float>(Canvas::kWidth * Canvas::kHeight, -HUGE_VALF);
};

}  // namespace

void write_picture(const std::filesystem::path& path, const Backdrop& backdrop, const Shot& shot) {
  Painter(backdrop, shot).paint().write_png(path);
}

}  // namespace carom::command
