#include "view/reel.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "carom/octree.hpp"
#include "geometry/shape_math.hpp"
#include "io/formats/ball_columns.hpp"
#include "numeric/mix.hpp"

namespace carom::command {
namespace {

constexpr double kMostBallsShown = 200'000;
constexpr std::size_t kMostPairsShown = 600'000;
constexpr std::size_t kMostFramesShown = 1000;
/// Of all frames, before they grow by a third as text.
constexpr std::size_t kMostBytesShown = 48 << 20;

constexpr Row kNotShown = ~Row{0};

float as_float(double value) { return static_cast<float>(std::clamp(value, -1e30, 1e30)); }

}  // namespace

Reel::Reel(Saved saved, std::uint64_t step) {
  const auto cut = std::ranges::find_if(saved.frames, [=](const Frame& frame) { return frame.step >= step; });
  if (cut == saved.frames.begin()) return;
  offered_ = cut != saved.frames.end() && cut->step == step ? cut->number : (cut - 1)->number + 1;
  saved.frames.erase(cut, saved.frames.end());
  frames_ = std::move(saved.frames);
  std::tie(stride_, origin_, unit_, bounds_) = std::tie(saved.stride, saved.origin, saved.unit, saved.bounds);
}

void Reel::add(const Shot& shot) {
  if (shot.bounds && !bounds_) {
    origin_ = middle(*shot.bounds);
    if (shot.bounds->min != shot.bounds->max) unit_ = largest_component(shot.bounds->max - shot.bounds->min);
  }
  if (shot.bounds) bounds_ = joined(bounds_.value_or(*shot.bounds), *shot.bounds);
  best_coloring_ = std::min(best_coloring_, shot.best_coloring());

  // The latest frame is always there, and gives way to the next unless it falls on the stride.
  if (!frames_.empty() && frames_.back().number % stride_ != 0) frames_.pop_back();
  frames_.push_back(pack(shot));
  ++offered_;
  std::size_t bytes = 0;
  for (const Frame& frame : frames_) bytes += frame.bytes();
  if (frames_.size() <= 2 || (bytes <= kMostBytesShown && frames_.size() <= kMostFramesShown)) return;
  stride_ *= 2;
  std::erase_if(frames_, [&](const Frame& frame) {
    return frame.number % stride_ != 0 && frame.number + 1 != offered_;
  });
}

Reel::Frame Reel::pack(const Shot& shot) {
  const BallView balls = shot.balls;
  Frame frame{offered_, shot.step, shot.time, balls.size()};
  frame.placed = shot.walls;
  std::vector<Row> places(balls.size(), kNotShown);
  std::vector<Sphere> shown;
  for (std::size_t row = 0; row < balls.size(); ++row) {
    // By id, so that the same balls are shown in every frame.
    const Id id = io::id_of(shot.balls, row);
    if (0x1p-64 * static_cast<double>(mix(id)) * static_cast<double>(balls.size()) > kMostBallsShown)
      continue;
    places[row] = static_cast<Row>(shown.size());
    shown.push_back({balls.center(row), balls.radius()[row]});
    frame.ids.push_back(id);
    append_point(balls.center(row), frame.balls);
    frame.balls.insert(frame.balls.end(), {as_float(balls.radius()[row] / unit_), as_float(shot.speeds[row]),
                                           as_float(shot.contacts[row])});
    frame.types.push_back(io::type_of(shot.balls, row));
    if (!shot.balls.clump.empty()) frame.clumps.push_back(shot.balls.clump[row]);
  }
  if (std::ranges::all_of(frame.types, [](std::uint32_t type) { return type == 1; })) frame.types = {};
  pack_networks(shot, places, frame);
  Octree(view_of(shown)).visit_cubes([&](const OctreeCube& cube) {
    if (cube.children > 0) return;
    append_point(cube.bounds.min, frame.cubes);
    append_point(cube.bounds.max, frame.cubes);
  });
  return frame;
}

void Reel::pack_networks(const Shot& shot, const std::vector<Row>& places, Frame& frame) {
  const auto has_room = [&](Pair pair, std::size_t count) {
    if (places[pair.i] == kNotShown || places[pair.j] == kNotShown) return false;
    lacks_pairs_ = lacks_pairs_ || count == kMostPairsShown;
    return count < kMostPairsShown;
  };
  const auto pack_pairs = [&](const std::vector<Pair>& pairs, std::vector<Row>& rows) {
    for (const Pair pair : pairs) {
      if (has_room(pair, rows.size() / 2)) rows.insert(rows.end(), {places[pair.i], places[pair.j]});
    }
  };
  pack_pairs(shot.pairs, frame.pairs);
  pack_pairs(shot.bonds, frame.bonds);
  for (const auto [rows, radius] : shot.chains) {
    if (has_room(rows, frame.chains.size() / 3))
      frame.chains.insert(frame.chains.end(), {as_float(places[rows.i]), as_float(places[rows.j]), radius});
  }
}

void Reel::append_point(Vec3 point, std::vector<float>& numbers) const {
  const Vec3 scaled = (point - origin_) / unit_;
  numbers.insert(numbers.end(), {as_float(scaled.x), as_float(scaled.y), as_float(scaled.z)});
}

std::vector<std::string> Reel::notes() const {
  std::vector<std::string> notes;
  const auto fullest = std::ranges::max_element(frames_, {}, &Frame::all_balls);
  if (fullest != frames_.end() && fullest->ids.size() < fullest->all_balls)
    notes.push_back(fmt::format("thinned out: the page shows {} of {} balls, chosen at random",
                                fullest->ids.size(), fullest->all_balls));
  if (frames_.size() < offered_)
    notes.push_back(fmt::format("thinned out: the page shows {} of {} frames", frames_.size(), offered_));
  if (lacks_pairs_)
    notes.push_back(
        fmt::format("thinned out: the page draws only the first {} contacts of a frame", kMostPairsShown));
  return notes;
}

}  // namespace carom::command
