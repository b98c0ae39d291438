#include <sstream>

#include <carom/ball_view.hpp>
#include <carom/box_view.hpp>
#include <carom/column.hpp>
#include <carom/contacts.hpp>
#include <carom/detector.hpp>
#include <carom/domain.hpp>
#include <carom/eigen.hpp>
#include <carom/error.hpp>
#include <carom/generate.hpp>
#include <carom/groups.hpp>
#include <carom/neighbor_list.hpp>
#include <carom/pair.hpp>
#include <carom/results/thread_stats.hpp>
#include <carom/search_options.hpp>
#include <carom/search_stats.hpp>
#include <carom/simd.hpp>
#include <carom/trace.hpp>
#include <carom/vec3.hpp>

#include "check.hpp"

namespace {

using Pairs = std::vector<carom::Pair>;

/// Balls of radius 0.5 here overlap, touch exactly and stand apart.
constexpr std::array<double, 4> kPlaces{0, 0.75, 1.75, 9.5};

void use_views() {
  struct Grain {
    float x;
    double size;
  };
  const std::vector<Grain> grains{{0, 0.5}, {0.75, 0.25}};
  const carom::BallView view({grains, &Grain::x}, 0.0, carom::Column(kPlaces.data(), 2, 0),
                             {grains, &Grain::size});
  check(view.size() == 2 && view.x()[1] == 0.75 && view.y().size() == 0 && view.z()[1] == 0 &&
        view.radius()[1] == 0.25);
  const carom::Vec3 center = view.center(1);
  check(center == carom::Vec3{.x = 0.75, .y = 0, .z = 0} && center[0] == 0.75);
  check(carom::BallView::from_rows(kPlaces.data(), 1).radius()[0] == 9.5 && carom::BallView().size() == 0);

  const Eigen::Matrix<double, 2, 4> rows{{0, 0, 0, 1}, {1, 2, 3, 1}};
  check(carom::ball_view(rows).center(1) == carom::from_eigen(Eigen::Vector3d(1, 2, 3)));
  check(carom::to_eigen(carom::ball_view(rows.leftCols(2), 0.5).center(1)).y() == 2);

  const std::array<std::uint32_t, 4> bits{1, 1, 2, 2};
  const carom::Groups groups{.group = bits, .mask = bits};
  const carom::BallView balls = carom::BallView(kPlaces, 0.0, 0.0, 0.5).with(groups);
  check(carom::find_pairs(balls) == Pairs{{.i = 0, .j = 1}} && balls.groups().mask.size() == 4);
  const carom::BoxView boxes = carom::BoxView(kPlaces, 0.0, 0.0, 10.0, 1.0, 1.0).with(groups);
  check(boxes.min(0)[1] == 0.75 && boxes.max(0)[1] == 10 && boxes[3].min.x == 9.5 &&
        boxes.groups().group.size() == boxes.size());
  check(carom::find_pairs(boxes) == Pairs{{0, 1}, {2, 3}});
}

template <class View>
void use_detector(const View& view, carom::Method method) {
  carom::Detector first({.method = method});
  carom::Detector detector = std::move(first);
  const std::span<const carom::Pair> pairs = detector.pairs(view);
  check(Pairs(pairs.begin(), pairs.end()) == Pairs{{0, 1}, {1, 2}} && detector.count(view) == 2);
  check(detector.pairs_between(view, view).size() == 8 && detector.count_between(view, view) == 8);
  check(carom::find_pairs_between(view, view, detector.options()).size() == 8);
  std::size_t received = 0;
  const carom::Detector::Receiver receive = [&](std::span<const carom::Pair> piece) {
    received += piece.size();
  };
  detector.stream(view, receive);
  detector.stream_between(view, view, receive);
  const carom::SearchStats& stats = detector.stats();
  check(received == 10 && stats.pair_tests > 0 &&
        stats.bin_seconds + stats.test_seconds + stats.reduce_seconds >= 0);
  const carom::Trace trace;
  detector.pairs(view);
  const carom::ThreadStats& use = detector.stats();
  std::ostringstream text;
  trace.write(text);
  check(use.threads > 0 && use.busy_seconds + use.idle_seconds >= use.serial_seconds && !trace.is_full());
}

void use_options(const carom::BallView& balls) {
  const carom::Domain domain{.period = {10, 10, 10}, .origin = {1, 1, 1}, .xy = 1, .xz = 1, .yz = 1};
  carom::SearchOptions options{.method = carom::Method::hash,
                               .strict = true,
                               .margin = 0,
                               .domain = domain,
                               .threads = 2,
                               .max_pairs = 9};
  const Pairs pairs = carom::find_pairs(balls, options);
  check(pairs == Pairs{{0, 1}, {0, 3}} && domain != carom::Domain{});
  const carom::Contacts contacts = carom::contacts_of(balls, pairs, options);
  check(contacts.size() == 2 && contacts.normal[1].x == -1 && contacts.depth[1] == 0.5 &&
        contacts.point[1].x == -0.25);
  check(contacts.image[1] == carom::Image{-1, 0, 0} &&
        carom::contacts_between(balls, balls, pairs).depth[0] == 0.25);
  options.max_pairs = 1;
  try {
    check(carom::find_pairs(balls, options).empty());
  } catch (const carom::Error& error) {
    check(static_cast<const std::runtime_error&>(error).what()[0] != 0);
  }
}

void use_neighbor_list(const carom::BallView& balls) {
  carom::NeighborList list(carom::NeighborListOptions{.skin = 0.25, .full = true, .search = {.threads = 1}});
  check(list.update(balls) && !list.update(balls) && list.size() == 4 && list.skin() == 0.25);
  check(list.neighbors(1).size() == 2 && list.starts()[4] == 4 && list.rows()[0] == 1 &&
        list.offset({1, 0, 0}, {3, 0, 0}).x == 2);
  carom::NeighborList crystal(
      {.cutoff = 1, .radii = carom::Radii::sum, .shifts = true, .offsets = true, .distances = true});
  crystal.set_cell(carom::Cell{.a = {}, .b = {0, -1, 0}, .c = {}});
  const auto points = carom::BallView::from_points(kPlaces, 0.0, 0.0);
  check(!points.has_radii());
  check(crystal.update_between(points, points) && crystal.shifts()[0] == carom::Shift{0, -1, 0});
  const carom::NeighborListStats& stats = crystal.stats();
  check(crystal.offsets()[0].y == 1 && crystal.distances()[1] == 0 && stats.binned_balls == 8 &&
        crystal.hold());
  check(carom::NeighborList({.radii = carom::Radii::larger}).update(balls));
  const std::vector<carom::Row> order = carom::spatial_order(balls, {.threads = 1});
  check(order.size() == 4);
}

}  // namespace

void use_searches() {
  const carom::BallView balls(kPlaces, 0.0, 0.0, 0.5);
  std::vector<carom::Box> boxes;
  boxes.reserve(kPlaces.size());
  for (const double x : kPlaces) boxes.push_back({{x, 0, 0}, {x + 1, 1, 1}});
  for (const auto method : {carom::Method::hash, carom::Method::octree, carom::Method::brute}) {
    use_detector(balls, method);
    use_detector(boxes, method);
  }
  use_views();
  use_options(balls);
  use_neighbor_list(balls);
  // Users keep digests, and the seeds of generated sets.
  check(carom::digest(carom::find_pairs(carom::generate("uniform", 1000, 1))) == 0x1cd1e482821ec140);
  check(!carom::simd_target().empty());
}
