#include "insertion/size_distribution.hpp"

#include <algorithm>

#include "carom/error.hpp"
#include "geometry/limits.hpp"

namespace carom::insertion {
namespace {

double cubed(double x) { return x * x * x; }

}  // namespace

SizeDistribution::SizeDistribution(const Sizes& sizes, const std::string& name) : sizes_(sizes) {
  std::visit([&](const auto& given) { take(given, name); }, sizes);
}

void SizeDistribution::take(double radius, const std::string& name) {
  check_positive(name + ": the radius", radius);
  least_ = greatest_ = radius;
}

void SizeDistribution::take(const UniformSizes& sizes, const std::string& name) {
  least_ = sizes.min_radius;
  greatest_ = sizes.max_radius;
  check_positive(name + ": the least radius", least_);
  check_positive(name + ": the greatest radius", greatest_);
  if (least_ > greatest_) throw Error(name + ": the least radius is above the greatest");
}

void SizeDistribution::take(const LogNormalSizes& sizes, const std::string& name) {
  check_positive(name + ": the median radius", sizes.median_radius);
  check_positive(name + ": sigma", sizes.sigma);
  const double spread = portable::exp(3 * sizes.sigma);
  take(UniformSizes{sizes.min_radius.value_or(sizes.median_radius / spread),
                    sizes.max_radius.value_or(sizes.median_radius * spread)},
       name);
  if (sizes.median_radius < least_ || sizes.median_radius > greatest_)
    throw Error(name + ": the median radius is not between the least and the greatest");
}

void SizeDistribution::take(const SieveSizes& sizes, const std::string& name) {
  const auto& [diameters, passing] = sizes;
  if (diameters.size() < 2 || passing.size() != diameters.size())
    throw Error(name + ": a sieve table needs two or more diameters, and as many shares that pass");
  if (passing.front() != 0 || (passing.back() != 1 && passing.back() != 100))
    throw Error(name + ": the shares that pass the sieves must run from 0 to 1, or from 0 to 100");
  for (const double diameter : diameters) check_positive(name + ": a sieve's diameter", diameter);
  double number = 0;
  for (std::size_t k = 1; k < diameters.size(); ++k) {
    const double mass = passing[k] - passing[k - 1];
    if (!(diameters[k] > diameters[k - 1] && mass >= 0))
      throw Error(name + ": the sieves' diameters, and the shares that pass, must ascend");
    if (mass > 0 && least_ == 0) least_ = diameters[k - 1] / 2;
    if (mass > 0) greatest_ = diameters[k] / 2;
    // Mass that is even in log d means numbers that fall as d^-4.
    number += mass * (cubed(diameters[0] / diameters[k - 1]) - cubed(diameters[0] / diameters[k])) /
              portable::log(diameters[k] / diameters[k - 1]);
    numbers_passing_.push_back(number);
  }
}

double SizeDistribution::draw(Random& random) const {
  if (least_ == greatest_) return least_;
  if (const auto* log_normal = std::get_if<LogNormalSizes>(&sizes_))
    return std::clamp(draw(*log_normal, random), least_, greatest_);
  if (const auto* sieve = std::get_if<SieveSizes>(&sizes_))
    return std::clamp(draw(*sieve, random), least_, greatest_);
  return random.uniform(least_, greatest_);
}

// By rejection from between the limits, which is quick however narrow they are.
double SizeDistribution::draw(const LogNormalSizes& sizes, Random& random) const {
  constexpr double kFarthestSigmas = 7;
  const double low = std::max(portable::log(least_ / sizes.median_radius) / sizes.sigma, -kFarthestSigmas);
  const double high = std::min(portable::log(greatest_ / sizes.median_radius) / sizes.sigma, kFarthestSigmas);
  while (true) {
    const double sigmas = random.uniform(low, high);
    if (random.uniform() < portable::exp(-0.5 * sigmas * sigmas))
      return sizes.median_radius * portable::exp(sigmas * sizes.sigma);
  }
}

double SizeDistribution::draw(const SieveSizes& sizes, Random& random) const {
  const double rank = random.uniform(0, numbers_passing_.back());
  const auto k =
      static_cast<std::size_t>(std::upper_bound(numbers_passing_.begin(), numbers_passing_.end() - 1, rank) -
                               numbers_passing_.begin());
  const double below = sizes.diameters[k];
  return 0.5 * below / portable::cbrt(random.uniform(cubed(below / sizes.diameters[k + 1]), 1));
}

}  // namespace carom::insertion
