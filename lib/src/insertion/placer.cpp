#include "insertion/placer.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "geometry/shape_math.hpp"

namespace carom::insertion {
namespace {

constexpr std::size_t kProposalsPerTask = 1024;
/// Balls whose radii are within this ratio are placed together.
constexpr double kAlikeRatio = 1.3;
/// A round offers at most this share of the region's volume, since more would only get in each other's way.
constexpr double kRoundVolume = 0.3;
/// A region is full when fewer than one place in this many is free. Equal balls then fill 40% of it.
constexpr std::size_t kPatience = 60;
/// Enough places to judge that by.
constexpr std::size_t kLeastEvidence = 32 * kPatience;

}  // namespace

Placer::Placer(const Site& site, std::vector<Sphere> standing, int threads, const parallel::Team& team)
    : site_(site),
      rule_({.strict = true, .domain = site.domain}),
      cell_(rule_.cell()),
      team_(team),
      detector_({.strict = true, .domain = site.domain, .threads = threads}),
      wall_finder_(cell_),
      standing_(std::move(standing)),
      size_(site.supply.balls_in_grain()) {
  for (const Sphere& ball : standing_) largest_radius_ = std::max(largest_radius_, ball.radius);
}

std::vector<Grain> Placer::place(std::vector<Grain>& waiting) {
  std::ranges::sort(waiting, {},
                    [](const Grain& grain) { return std::pair(-grain.sphere.radius, grain.number); });
  if (!waiting.empty()) largest_radius_ = std::max(largest_radius_, waiting.front().sphere.radius);
  std::vector<Grain> left;
  for (auto first = waiting.begin(); first != waiting.end();) {
    const double least = first->sphere.radius / kAlikeRatio;
    const auto last =
        std::find_if(first, waiting.end(), [=](const Grain& g) { return g.sphere.radius < least; });
    std::vector<Grain> alike(first, last);
    place_alike(alike);
    left.insert(left.end(), alike.begin(), alike.end());
    first = last;
  }
  waiting = std::move(left);
  std::ranges::sort(waiting, {}, &Grain::number);
  std::ranges::sort(placed_, {}, &Grain::number);
  return std::exchange(placed_, {});
}

// As the balls that wait grow fewer each gets more tries, so that a round is worth its search.
void Placer::place_alike(std::vector<Grain>& waiting) {
  std::size_t tries = 1;
  while (!waiting.empty()) {
    const std::span<const Grain> grains(waiting.data(), round_size(waiting));
    tries = std::min(tries, std::max(placed_.size(), 2 * kLeastEvidence) / grains.size() + 1);
    propose(grains, tries);
    avoid_balls();
    avoid_walls();
    const std::vector<std::uint8_t> settled = settle(grains, tries);
    const auto free = static_cast<std::size_t>(std::ranges::count(blocked_, 0));
    std::size_t kept = 0;
    for (std::size_t k = 0; k < waiting.size(); ++k) {
      if (k >= settled.size() || settled[k] == 0) waiting[kept++] = waiting[k];
    }
    waiting.resize(kept);
    if (blocked_.size() >= kLeastEvidence && free * kPatience < blocked_.size()) return;
    if (2 * free < blocked_.size()) tries *= 4;
  }
}

std::size_t Placer::round_size(std::span<const Grain> waiting) const {
  const double fitting =
      kRoundVolume * site_.region.volume() / site_.region.flatness().room_of(waiting.front().sphere.radius);
  return fitting < static_cast<double>(waiting.size()) ? static_cast<std::size_t>(fitting) + 1
                                                       : waiting.size();
}

void Placer::propose(std::span<const Grain> grains, std::size_t tries) {
  const GrainSupply& supply = site_.supply;
  proposals_.resize(grains.size() * tries);
  proposed_balls_.resize(proposals_.size() * size_);
  blocked_.resize(proposals_.size());
  const std::uint64_t seed = mix(site_.seed) + round_++;
  team_.for_each_block(
      proposals_.size(), kProposalsPerTask, [&](std::size_t begin, std::size_t end, std::size_t) {
        for (std::size_t k = begin; k < end; ++k) {
          Random random(seed, k);
          Grain& grain = proposals_[k] = grains[k / tries];
          const std::optional<Vec3> center =
              site_.region.draw_center(grain.sphere.radius * supply.least_ball(), cell_, random);
          grain.sphere.center = center.value_or(site_.region.bounds().min);
          if (supply.has_clumps()) grain.turn = supply.draw_turn(random);
          for (std::size_t place = 0; place < size_; ++place)
            balls_of(k)[place] = supply.ball_of(grain, place);
          blocked_[k] = !center || (supply.has_clumps() && !is_in_region(k)) ? 1 : 0;
          if (blocked_[k] != 0) std::ranges::fill(balls_of(k), Sphere{site_.region.bounds().min, 0});
        }
      });
}

bool Placer::is_in_region(std::size_t proposal) {
  return std::ranges::all_of(balls_of(proposal),
                             [&](const Sphere& ball) { return site_.region.holds(ball, cell_); });
}

void Placer::avoid_balls() {
  // A periodic cell limits how far around a ball can be searched.
  const double room = std::max(0.24 * cell_.least_width() - largest_radius_, 0.0);
  const auto farthest = [&](std::size_t k) {
    return blocked_[k] != 0 ? 0 : std::min(proposals_[k].sphere.radius * site_.supply.least_ball(), room);
  };
  std::vector<Sphere> ranges = proposed_balls_;
  for (std::size_t row = 0; row < ranges.size(); ++row) ranges[row].radius += farthest(row / size_);
  const std::span<const Pair> pairs = detector_.pairs_between(view_of(ranges), view_of(standing_));
  team_.for_each_block(
      proposals_.size(), kProposalsPerTask, [&](std::size_t begin, std::size_t end, std::size_t) {
        auto last = std::ranges::lower_bound(pairs, begin * size_, {}, &Pair::i);
        for (std::size_t k = begin; k < end; ++k) {
          const auto first = std::exchange(
              last, std::find_if(last, pairs.end(), [&](Pair pair) { return pair.i >= (k + 1) * size_; }));
          if (blocked_[k] == 0 && !slide_clear(k, 0.99 * farthest(k), {first, last})) blocked_[k] = 1;
        }
      });
}

/// Moves a grain out of its deepest overlap, again and again, and so finds gaps that chance would seldom hit.
bool Placer::slide_clear(std::size_t proposal, double farthest, std::span<const Pair> near) {
  constexpr int kMostSlides = 12;
  constexpr double kOvershoot = 1.5;
  Vec3& center = proposals_[proposal].sphere.center;
  const Vec3 start = center;
  for (int slide = 0; slide < kMostSlides && length(center - start) <= farthest; ++slide) {
    // The offset breaks ties, since the order of the balls must not.
    std::optional<std::tuple<double, double, double, double>> deepest;
    for (const Pair pair : near) {
      const Sphere& ball = proposed_balls_[pair.i];
      const Sphere& other = standing_[pair.j];
      const Vec3 offset = cell_.shortest(ball.center - other.center).offset;
      if (!rule_.touch(offset, ball.radius, other.radius)) continue;
      deepest = std::max(deepest, std::optional(std::tuple(ball.radius + other.radius - length(offset),
                                                           offset.x, offset.y, offset.z)));
    }
    if (!deepest) return slide == 0 || is_in_region(proposal);
    const auto [depth, x, y, z] = *deepest;
    const Vec3 shift =
        (kOvershoot * depth) * site_.region.flatness().in_plane(separation({x, y, z}, true).normal);
    center += shift;
    for (Sphere& ball : balls_of(proposal)) ball.center += shift;
  }
  return false;
}

void Placer::avoid_walls() {
  std::vector<RowRange> blocks;
  for (std::size_t begin = 0; begin < proposals_.size(); begin += kProposalsPerTask)
    blocks.push_back({static_cast<Row>(begin * size_),
                      static_cast<Row>(std::min(begin + kProposalsPerTask, proposals_.size()) * size_)});
  wall_finder_.find(site_.walls, proposed_balls_, blocks, 0, 0, team_);
  team_.for_each_block(
      proposals_.size(), kProposalsPerTask, [&](std::size_t begin, std::size_t, std::size_t) {
        for (const walls::NearPart& near : wall_finder_.near(begin / kProposalsPerTask)) {
          const walls::MovingWall& wall = site_.walls[near.wall];
          const Sphere& ball = proposed_balls_[near.ball];
          walls::for_each_image(wall, cell_, ball.center, ball.radius, [&](Vec3 image) {
            if (wall.parts().closest_point(near.part, wall.point_home(image)).distance < ball.radius)
              blocked_[near.ball / size_] = 1;
          });
        }
      });
}

/// Each grain takes its first free place, unless an earlier grain has taken one in the way.
std::vector<std::uint8_t> Placer::settle(std::span<const Grain> grains, std::size_t tries) {
  std::vector<std::size_t> chosen;
  std::vector<Sphere> balls;
  std::vector<std::uint8_t> settled(grains.size());
  for (std::size_t k = 0; k < proposals_.size(); ++k) {
    if (blocked_[k] != 0 || std::exchange(settled[k / tries], 1) != 0) continue;
    chosen.push_back(k);
    std::ranges::copy(balls_of(k), std::back_inserter(balls));
  }
  for (const auto [i, j] : detector_.pairs(view_of(balls))) {
    const std::size_t earlier = chosen[i / size_] / tries;
    const std::size_t later = chosen[j / size_] / tries;
    if (earlier != later && settled[earlier] != 0) settled[later] = 0;
  }
  for (const std::size_t k : chosen) {
    if (settled[k / tries] == 0) continue;
    std::ranges::copy(balls_of(k), std::back_inserter(standing_));
    placed_.push_back(proposals_[k]);
  }
  return settled;
}

}  // namespace carom::insertion
