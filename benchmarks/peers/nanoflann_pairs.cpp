#include "peers/nanoflann_pairs.hpp"

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/enumerable_thread_specific.h>
#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <nanoflann.hpp>

#include "geometry/contact_rule.hpp"
#include "peers/query_peers.hpp"

namespace carom::benchmarks {
namespace {

constexpr std::size_t kLeafSize = 16;
constexpr std::size_t kQueriesPerTask = 1024;

/// The interface through which nanoflann reads points.
template <class Record>
struct Cloud {
  std::span<const Record> balls;

  std::size_t kdtree_get_point_count() const { return balls.size(); }
  auto kdtree_get_pt(Row row, std::size_t axis) const { return balls[row][axis]; }
  bool kdtree_get_bbox(auto& /*box*/) const { return false; }
};

template <class Record, class Number = typename Record::value_type>
using Tree = nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<Number, Cloud<Record>>,
                                                 Cloud<Record>, 3, Row>;

/// A nanoflann result set. Each pair is found from its larger ball, or from its lower row if they are equal,
/// so a ball need only search out to twice its own radius.
class SmallerPartners {
 public:
  SmallerPartners(std::span<const BallRecord> balls, Row row, std::vector<Pair>& found)
      : balls_(balls), ball_(balls[row]), row_(row), found_(found) {}

  /// A squared distance, padded because nanoflann leaves out a point that lies exactly on it.
  double worstDist() const { return 4 * (1 + 1e-9) * ball_[3] * ball_[3]; }
  void sort() {}
  bool full() const { return true; }

  bool addPoint(double /*squared_distance*/, Row row) {
    const BallRecord& other = balls_[row];
    const bool smaller = other[3] < ball_[3] || (other[3] == ball_[3] && row > row_);
    if (smaller && rule_.touch(center(ball_), ball_[3], center(other), other[3])) {
      found_.push_back({std::min(row_, row), std::max(row_, row)});
    }
    return true;
  }

 private:
  static Vec3 center(const BallRecord& ball) { return {ball[0], ball[1], ball[2]}; }

  ContactRule rule_{SearchOptions{}};
  std::span<const BallRecord> balls_;
  BallRecord ball_;
  Row row_;
  std::vector<Pair>& found_;
};

/// A nanoflann result set that keeps only rows, and does not sort them.
struct OtherPoints {
  Row own;
  float squared_radius;
  std::vector<Row>& found;

  float worstDist() const { return squared_radius; }
  void sort() {}
  bool full() const { return true; }

  bool addPoint(float /*squared_distance*/, Row row) const {
    if (row != own) found.push_back(row);
    return true;
  }
};

using ListForEachThread = tbb::enumerable_thread_specific<std::vector<Pair>>;

std::vector<Pair> join(const ListForEachThread& lists) {
  std::size_t size = 0;
  for (const std::vector<Pair>& list : lists) size += list.size();
  std::vector<Pair> joined;
  joined.reserve(size);
  for (const std::vector<Pair>& list : lists) joined.insert(joined.end(), list.begin(), list.end());
  return joined;
}

/// In the tree's order, consecutive queries visit the same leaves.
const auto& rows_in_order(const auto& tree) {
#if NANOFLANN_VERSION >= 0x150
  return tree.vAcc_;
#else
  return tree.vAcc;
#endif
}

}  // namespace

std::vector<Pair> nanoflann_pairs(std::span<const BallRecord> balls) {
  const Cloud<BallRecord> cloud{balls};
  const Tree<BallRecord> tree(3, cloud,
                              nanoflann::KDTreeSingleIndexAdaptorParams(kLeafSize));  // This builds it.
  ListForEachThread lists;
  tbb::parallel_for(tbb::blocked_range<std::size_t>(0, balls.size(), kQueriesPerTask),
                    [&](const auto& range) {
                      std::vector<Pair>& found = lists.local();
                      for (std::size_t place = range.begin(); place < range.end(); ++place) {
                        const Row row = rows_in_order(tree)[place];
                        SmallerPartners partners(balls, row, found);
                        tree.findNeighbors(partners, balls[row].data(), {});
                      }
                    });
  return join(lists);
}

void nanoflann_rows(std::span<const Point> points, float radius, std::vector<std::vector<Row>>& rows) {
  const Cloud<Point> cloud{points};
  const Tree<Point> tree(3, cloud, nanoflann::KDTreeSingleIndexAdaptorParams(kLeafSize));
  rows.resize(points.size());
  tbb::parallel_for(tbb::blocked_range<std::size_t>(0, points.size(), kQueriesPerTask),
                    [&](const auto& range) {
                      for (std::size_t place = range.begin(); place < range.end(); ++place) {
                        const Row row = rows_in_order(tree)[place];
                        rows[row].clear();
                        OtherPoints others{row, radius * radius, rows[row]};
                        tree.findNeighbors(others, points[row].data(), {});
                      }
                    });
}

struct NanoflannTree::Impl {
  explicit Impl(std::span<const BallRecord> balls) : cloud{balls} {}

  Cloud<BallRecord> cloud;
  Tree<BallRecord> tree{3, cloud, nanoflann::KDTreeSingleIndexAdaptorParams(kLeafSize)};
};

NanoflannTree::NanoflannTree(std::span<const BallRecord> balls) : impl_(std::make_unique<Impl>(balls)) {}
NanoflannTree::~NanoflannTree() = default;

void NanoflannTree::nearest(std::span<const Vec3> points, std::size_t count, Row* rows,
                            double* squares) const {
  for (std::size_t k = 0; k < points.size(); ++k) {
    const std::array point{points[k].x, points[k].y, points[k].z};
    impl_->tree.knnSearch(point.data(), count, rows + k * count, squares + k * count);
  }
}

}  // namespace carom::benchmarks
