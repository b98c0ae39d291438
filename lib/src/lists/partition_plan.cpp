// How a partition cuts space into tiles, from a sample of the sites.
#include <algorithm>
#include <array>
#include <optional>

#include "lists/partition.hpp"
#include "numeric/random.hpp"

namespace carom::lists {
namespace {

constexpr std::size_t kSamplesInTile = 24;
constexpr std::size_t kDeepest = 48;

/// Smaller sets get smaller tiles, so that every thread has some.
std::size_t population_for(std::size_t balls) {
  return std::clamp(balls / 16, kPopulation / 32, kPopulation);
}

/// One home at random from each of some equal stretches of rows.
std::vector<Sphere> sample_of(const Sites& sites, std::size_t stretch) {
  std::vector<Sphere> sample;
  for (std::size_t first = 0; first < sites.row_count(); first += stretch)
    sample.push_back(
        sites.all()[sites.home_of(first + mix(first) % std::min(stretch, sites.row_count() - first))]);
  return sample;
}

/// Exact for 0 and 100, and otherwise from a part of a large sample.
double value_at(std::span<const Sphere> sample, std::size_t field, std::size_t percent) {
  if (sample.empty()) return 0;
  const auto value_of = [=](const Sphere& ball) { return Field(field).of(ball); };
  if (percent == 0) return value_of(*std::ranges::min_element(sample, {}, value_of));
  if (percent == 100) return value_of(*std::ranges::max_element(sample, {}, value_of));
  std::array<double, 256> values;
  const std::size_t count = std::min(values.size(), sample.size());
  for (std::size_t k = 0; k < count; ++k) values[k] = value_of(sample[k * sample.size() / count]);
  const auto wanted = values.begin() + (count - 1) * percent / 100;
  std::nth_element(values.begin(), wanted, values.begin() + count);
  return *wanted;
}

/// That along which there is most to gain, if it is over `least_gain`. So many percent of the centers at each
/// end do not count.
std::optional<std::size_t> widest_field(std::span<const Sphere> sample, std::size_t percent,
                                        double least_gain) {
  std::array<double, 4> gains{};
  for (std::size_t axis = 0; axis < 3; ++axis)
    gains[axis] = value_at(sample, axis, 100 - percent) - value_at(sample, axis, percent);
  gains[kRadius] = kRadiusWeight * (value_at(sample, kRadius, 100) - value_at(sample, kRadius, 0));
  const auto most = std::ranges::max_element(gains);
  return *most > least_gain ? std::optional<std::size_t>(most - gains.begin()) : std::nullopt;
}

}  // namespace

struct Partition::Cutting {
  const ListRule& rule;
  /// Few candidates are larger.
  double candidate_radius;
};

void Partition::plan(const ListProblem& problem) {
  const bool two_sets = problem.wanted == Wanted::all;
  const std::size_t balls = problem.seekers.row_count() + (two_sets ? problem.candidates.row_count() : 0);
  const std::size_t stretch = population_for(balls) / kSamplesInTile;
  std::vector<Sphere> sample = sample_of(problem.seekers, stretch);
  std::vector<Sphere> others = two_sets ? sample_of(problem.candidates, stretch) : std::vector<Sphere>();
  const Cutting cutting{problem.rule, value_at(two_sets ? others : sample, kRadius, 99)};
  const double largest = value_at(sample, kRadius, 100);
  typical_radius_ = value_at(sample, kRadius, 50);
  // Seekers may come wherever the second set is.
  for (const Sphere& other : others) sample.push_back({other.center, typical_radius_});

  // The last tile takes the seekers that are far larger than any of the sample.
  nodes_.assign(
      1, {.field = kRadius, .pivot = std::nextafter(largest + problem.rule.reach(largest, 0), HUGE_VAL)});
  tile_count_ = depth_ = 0;
  cut(sample, cutting, 1);
  nodes_[0].upper = nodes_.size();
  nodes_.push_back({.first_tile = tile_count_++});
}

void Partition::cut(std::span<Sphere> sample, const Cutting& cutting, std::size_t depth) {
  const std::size_t node = nodes_.size();
  nodes_.push_back({.first_tile = tile_count_});
  depth_ = std::max(depth_, depth);
  if (sample.size() <= kSamplesInTile || depth == kDeepest) return void(++tile_count_);

  // Narrower tiles would mostly have the same candidates, and all their copies might not fit in memory.
  const double least_gain = 2 * cutting.rule.reach(value_at(sample, kRadius, 100), cutting.candidate_radius);
  // A few strays must not decide the axis, or a shallow pool would be cut into layers.
  std::optional<std::size_t> widest = widest_field(sample, 10, 0.8 * least_gain);
  if (!widest) widest = widest_field(sample, 0, least_gain);
  if (!widest) return void(++tile_count_);

  const std::size_t field = *widest;
  const auto value_of = [=](const Sphere& ball) { return Field(field).of(ball); };
  const double least = value_at(sample, field, 0);
  const double middle =
      field == kRadius ? 0.5 * (least + value_at(sample, field, 100)) : value_at(sample, field, 50);
  const double pivot = std::max(middle, std::nextafter(least, HUGE_VAL));
  const std::span<Sphere> upper =
      std::ranges::partition(sample, [=](double value) { return value < pivot; }, value_of);
  nodes_[node].field = field;
  nodes_[node].pivot = pivot;
  cut(sample.first(sample.size() - upper.size()), cutting, depth + 1);
  nodes_[node].upper = nodes_.size();
  cut(upper, cutting, depth + 1);
}

}  // namespace carom::lists
