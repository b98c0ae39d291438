#include "study/central_part.hpp"

#include <algorithm>
#include <numeric>

#include "geometry/shape_math.hpp"

namespace carom::command {
namespace {

Vec3 center_of(const BallView& balls, std::size_t row) { return balls.center(row); }
Vec3 center_of(const BoxView& boxes, std::size_t row) { return middle(boxes[row]); }

io::Shapes shapes_at(const BallView& all, std::span<const Row> rows) {
  Balls balls;
  for (const Row row : rows) {
    const auto [x, y, z] = all.center(row);
    balls.x.push_back(x);
    balls.y.push_back(y);
    balls.z.push_back(z);
    balls.radius.push_back(all.radius()[row]);
  }
  return io::BallFile{std::move(balls)};
}

io::Shapes shapes_at(const BoxView& all, std::span<const Row> rows) {
  std::vector<Box> boxes(rows.size());
  std::ranges::transform(rows, boxes.begin(), [&](Row row) { return all[row]; });
  return boxes;
}

}  // namespace

CentralPart::CentralPart(const SearchInput& whole) : whole_(whole), rows_(whole.size()) {
  if (rows_.empty()) return;
  std::iota(rows_.begin(), rows_.end(), 0);
  whole.visit([&](const auto& view) {
    Vec3 median;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const auto half = rows_.begin() + std::ssize(rows_) / 2;
      std::ranges::nth_element(rows_, half, {}, [&](Row row) { return center_of(view, row)[axis]; });
      median[axis] = center_of(view, *half)[axis];
    }
    std::vector<double> distances(rows_.size());
    for (const Row row : rows_) distances[row] = largest_component(center_of(view, row) - median);
    std::ranges::sort(rows_, {}, [&](Row row) { return std::pair(distances[row], row); });
  });
}

SearchInput CentralPart::of_size(std::size_t count) const {
  std::vector<Row> rows(rows_.data(), rows_.data() + count);
  std::ranges::sort(rows);
  return {whole_.visit([&](const auto& view) { return shapes_at(view, rows); }), whole_.options()};
}

}  // namespace carom::command
