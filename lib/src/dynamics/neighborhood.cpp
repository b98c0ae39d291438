#include "dynamics/neighborhood.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "carom/error.hpp"
#include "dynamics/greatest.hpp"
#include "dynamics/skin.hpp"
#include "geometry/contact_rule.hpp"
#include "geometry/limits.hpp"

namespace carom::dynamics {
namespace {

/// The width of a cell of the order in memory, in diameters with their skin: some tens of balls.
constexpr double kCellReaches = 3;

/// How far every ball may move before two that were beyond the skin could pass the contact rule: half the
/// skin, less what the rule may have lost to rounding then and now.
double leeway(double skin, double largest_radius) {
  const double rounding = (largest_radius + skin) * (ContactRule::kRounding - 1) + ContactRule::kUnderflow;
  return 0.5 * skin - 2 * rounding;
}

}  // namespace

Neighborhood::Neighborhood(const WorldOptions& options)
    : given_skin_(options.skin), detector_({.method = options.method, .threads = options.threads}) {
  if (given_skin_) check_length("skin", *given_skin_);
}

double Neighborhood::squared_travel(const BallStore& balls, std::size_t begin, std::size_t end) const {
  if (!valid_) return 0;
  double greatest = 0;
  for (std::size_t slot = begin; slot < end; ++slot) {
    const Vec3 travel = balls.sphere[slot].center - anchors_[slot];
    greatest = std::max(greatest, dot(travel, travel));
  }
  return greatest;
}

void Neighborhood::note_step(double squared_travel) {
  if (!valid_) return;
  travel_ = std::sqrt(squared_travel);
  ++age_;
}

void Neighborhood::rebuild(BallStore& balls, const parallel::Team& team) {
  const double diameter = small_diameter(balls);
  const double skin = choose_skin(diameter);
  sort_in_space(balls, diameter + skin, team);
  candidates_.assign(search(balls, skin), balls, team);
  anchor(balls, team);
}

double Neighborhood::choose_skin(double diameter) const {
  if (given_skin_) return *given_skin_;
  if (age_ == 0) return first_skin(diameter);
  return next_skin(diameter, {.skin = skin(),
                              .balls = anchors_.size(),
                              .candidates = candidates_.pairs().size(),
                              .travel_per_step = travel_ / static_cast<double>(age_)});
}

// The order stays good until the fastest balls have crossed some cells, which takes several lists.
void Neighborhood::sort_in_space(BallStore& balls, double reach, const parallel::Team& team) {
  const double cell_width = kCellReaches * reach;
  const bool same_balls = std::exchange(valid_, false);
  travel_since_sort_ += travel_;
  if (same_balls && travel_since_sort_ < 2 * cell_width) return;
  spare_.gather(balls, order_.by_position(balls, cell_width, team), team);
  std::swap(balls, spare_);
  travel_since_sort_ = 0;
}

std::span<const Pair> Neighborhood::search(const BallStore& balls, double skin) {
  const auto pairs_within = [&](double margin) {
    set_skin(margin);
    const SearchOptions& options = detector_.options();
    return options.method == Method::octree ? tree_.pairs(balls, options) : detector_.pairs(balls.view());
  };
  try {
    return pairs_within(skin);
  } catch (const Error&) {
    // The balls are valid, so the list was too long. A skin must not decide whether a run succeeds.
    if (skin == 0) throw;
    return pairs_within(0);
  }
}

void Neighborhood::set_skin(double skin) {
  SearchOptions options = detector_.options();
  if (std::exchange(options.margin, skin) != skin) detector_ = Detector(options);
}

void Neighborhood::anchor(const BallStore& balls, const parallel::Team& team) {
  anchors_.reset(balls.size());
  const double largest_radius =
      greatest_of_blocks(balls.size(), team, [&](std::size_t begin, std::size_t end) {
        double largest = 0;
        for (std::size_t slot = begin; slot < end; ++slot) {
          anchors_[slot] = balls.sphere[slot].center;
          largest = std::max(largest, balls.sphere[slot].radius);
        }
        return largest;
      });
  leeway_ = leeway(skin(), largest_radius);
  travel_ = 0;
  age_ = 0;
  valid_ = true;
}

}  // namespace carom::dynamics
