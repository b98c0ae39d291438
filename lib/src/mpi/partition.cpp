#include "mpi/partition.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "numeric/random.hpp"

namespace carom::mpi {
namespace {

/// Parts then differ by about 1%. Beyond 64 ranks each gives fewer, down to 3%.
constexpr double kSamplesPerRank = 8192;
constexpr double kLeastSamplesPerRank = 1024;
constexpr double kUsualMostSamples = 64 * kSamplesPerRank;

double place_of(std::span<Vec3> sample, std::size_t rank, std::size_t axis) {
  std::ranges::nth_element(sample, sample.begin() + static_cast<std::ptrdiff_t>(rank), {},
                           [=](Vec3 point) { return point[axis]; });
  return sample[rank][axis];
}

}  // namespace

Work Work::of(std::size_t rows, WorkOf work_of) {
  double sum = 0;
  for (std::size_t first = 0; first < rows; first += kRowsOfEqualWork)
    sum += static_cast<double>(std::min(kRowsOfEqualWork, rows - first)) * work_of(first);
  return {sum, sum};
}

void Partition::divide(const BallView& balls, WorkOf work_of, Ranks& ranks) {
  const double samples =
      std::clamp(kUsualMostSamples, kLeastSamplesPerRank * ranks.size(), kSamplesPerRank * ranks.size());
  const double spacing = ranks.merged(Work::of(balls.size(), work_of)).total / samples;

  // One from each stretch of work, at a random place in it, since rows may repeat a pattern.
  std::vector<Vec3> own;
  Random random(1, ranks.rank());
  double next = spacing * random.uniform();
  double passed = 0;
  for (std::size_t first = 0; first < balls.size(); first += kRowsOfEqualWork) {
    const std::size_t rows = std::min(kRowsOfEqualWork, balls.size() - first);
    const double work = work_of(first);
    const double before = std::exchange(passed, passed + static_cast<double>(rows) * work);
    for (; next < passed; next = spacing * (static_cast<double>(own.size()) + random.uniform())) {
      const auto row = static_cast<std::size_t>(std::max(next - before, 0.0) / work);
      own.push_back(cell_.inside_cell(balls.center(first + std::min(row, rows - 1))));
    }
  }
  std::vector<Vec3> sample = ranks.gathered(std::move(own));
  cuts_.assign(ranks.size(), {0, 0});
  cut(sample, 0, ranks.size());
}

/// Across the axis along which the middle four fifths of the sample are longest.
void Partition::cut(std::span<Vec3> sample, int first, int last) {
  if (last - first < 2 || sample.empty()) return;
  const int middle = std::midpoint(first, last);
  const std::size_t tenth = sample.size() / 10;
  const std::size_t axis = std::ranges::max({0U, 1U, 2U}, {}, [&](std::size_t along) {
    return place_of(sample, sample.size() - 1 - tenth, along) - place_of(sample, tenth, along);
  });
  const double place = place_of(sample, sample.size() * (middle - first) / (last - first), axis);
  cuts_[middle] = {axis, place};
  const auto above = std::ranges::partition(sample, [=](Vec3 point) { return point[axis] < place; });
  cut({sample.begin(), above.begin()}, first, middle);
  cut(above, middle, last);
}

int Partition::owner_of(Vec3 center) const {
  const Vec3 point = cell_.inside_cell(center);
  int first = 0;
  for (auto last = static_cast<int>(cuts_.size()); last - first > 1;) {
    const int middle = std::midpoint(first, last);
    (point[cuts_[middle].axis] < cuts_[middle].place ? last : first) = middle;
  }
  return first;
}

}  // namespace carom::mpi
