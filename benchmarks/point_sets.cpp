#include "point_sets.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "carom/neighbor_list.hpp"

namespace carom::benchmarks {

std::vector<Point> point_set(std::string_view name, std::size_t count) {
  std::mt19937 random(1);
  const auto up_to = [&](double most) { return most * static_cast<double>(random()) * 0x1p-32; };
  std::vector<Point> points;
  const auto add = [&](double x, double y, double z) {
    Point& point = points.emplace_back();
    for (std::size_t axis = 0; const double place : {x, y, z})
      point[axis++] = static_cast<float>(place + up_to(0.5) - 0.25);
  };
  constexpr double kDepth = 10;
  const bool is_pool = name == "pool";
  const auto side = static_cast<int>(std::round(is_pool ? std::sqrt(count / kDepth) : std::cbrt(count)));
  for (std::size_t k = 0; is_pool && k < count / 100; ++k)
    add(up_to(side), up_to(side), kDepth * (2 + up_to(100)));
  for (int x = 0; points.size() < count; ++x) {
    for (int y = 0; y < side; ++y) {
      const double top = is_pool ? kDepth + 4 * std::sin(x / 12.0) * std::cos(y / 17.0) - 0.5 : side;
      for (int z = 0; z < top && points.size() < count; ++z) add(x, y, z);
    }
  }
  std::ranges::shuffle(points, random);
  if (name == "shuffled") return points;
  std::vector<Point> sorted;
  for (const Row row : spatial_order(view_of(points))) sorted.push_back(points[row]);
  return sorted;
}

BallView view_of(std::span<const Point> points) {
  const auto axis = [&](std::size_t k) { return Column(points[0].data() + k, points.size(), sizeof(Point)); };
  return BallView::from_points(axis(0), axis(1), axis(2));
}

}  // namespace carom::benchmarks
