#pragma once

#include <span>
#include <vector>

#include "carom/ball_view.hpp"
#include "geometry/periodic_cell.hpp"
#include "mpi/ranks.hpp"
#include "parallel/function_ref.hpp"

namespace carom::mpi {

/// The work of a row is asked only for the first of each block of this many, and stands for them all.
inline constexpr std::size_t kRowsOfEqualWork = 1024;
using WorkOf = parallel::FunctionRef<double(std::size_t row)>;

/// Of one rank, or of all and of the busiest.
struct Work {
  double total = 0;
  double most = 0;

  static Work of(std::size_t rows, WorkOf work_of);
  void add(const Work& other) {
    total += other.total;
    most = std::max(most, other.most);
  }
};

/// Space, cut again and again by planes into one part for each rank. No result depends on it.
class Partition {
 public:
  /// Before the first division, the first rank has all space.
  explicit Partition(const PeriodicCell& cell) : cell_(cell) {}

  /// Cuts parts of equal work, judged from a sample of all ranks' balls.
  void divide(const BallView& balls, WorkOf work_of, Ranks& ranks);

  bool is_divided() const { return !cuts_.empty(); }
  int owner_of(Vec3 center) const;

 private:
  struct Cut {
    std::size_t axis;
    double place;
  };

  void cut(std::span<Vec3> sample, int first, int last);

  const PeriodicCell& cell_;
  /// By the first rank that lies above it.
  std::vector<Cut> cuts_;
};

}  // namespace carom::mpi
