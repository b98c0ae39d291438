#pragma once

#include <string>
#include <vector>

#include "carom/flow.hpp"
#include "numeric/random.hpp"

namespace carom::insertion {

/// Draws radii from Sizes.
class SizeDistribution {
 public:
  /// Throws Error as "<name>: ...".
  SizeDistribution(const Sizes& sizes, const std::string& name);

  double draw(Random& random) const;
  double least_radius() const { return least_; }
  double greatest_radius() const { return greatest_; }

 private:
  void take(double radius, const std::string& name);
  void take(const UniformSizes& sizes, const std::string& name);
  void take(const LogNormalSizes& sizes, const std::string& name);
  void take(const SieveSizes& sizes, const std::string& name);
  double draw(const LogNormalSizes& sizes, Random& random) const;
  double draw(const SieveSizes& sizes, Random& random) const;

  Sizes sizes_;
  double least_ = 0;
  double greatest_ = 0;
  /// For each sieve but the first: in proportion to the number of balls that pass it.
  std::vector<double> numbers_passing_;
};

}  // namespace carom::insertion
