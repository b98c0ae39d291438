#pragma once

#include <cstring>
#include <span>

#include "carom/box_view.hpp"
#include "geometry/column_layout.hpp"
#include "geometry/shape_math.hpp"

// Each calls `use(shape_of)`, where `shape_of(row)` reads one of a user's shapes.
namespace carom::bvh {

template <class Use>
auto with_reader(const BallView& balls, const Use& use) {
  using Layout = detail::ColumnLayout;
  const double one_radius = balls.size() > 0 ? balls.radius()[0] : 0;
  std::array columns{Layout(balls.x()), Layout(balls.y()), Layout(balls.z()), Layout(balls.radius())};
  if (columns[3].kind == Layout::Kind::constant) columns[3] = Layout(Column(&one_radius, balls.size(), 0));
  if (std::ranges::count(columns, Layout::Kind::doubles, &Layout::kind) < 4)
    return use([&](std::size_t row) { return Sphere{balls.center(row), balls.radius()[row]}; });
  // Asking each column for its kind would take most of a refit's time.
  return use([columns](std::size_t row) {
    const auto read = [=](const Layout& column) {
      double number = 0;
      std::memcpy(&number, column.address(row), sizeof number);
      return number;
    };
    return Sphere{{read(columns[0]), read(columns[1]), read(columns[2])}, read(columns[3])};
  });
}

template <class Use>
auto with_reader(const BoxView& boxes, const Use& use) {
  return use([&](std::size_t row) { return boxes[row]; });
}

template <class Use>
auto with_reader(std::span<const Triangle> triangles, const Use& use) {
  return use([=](std::size_t row) { return triangles[row]; });
}

template <class View>
using ShapeIn = std::conditional_t<std::same_as<View, BallView>, Sphere,
                                   std::conditional_t<std::same_as<View, BoxView>, Box, Triangle>>;

}  // namespace carom::bvh
