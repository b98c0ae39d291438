#include "dynamics/step/flow/outlets.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "geometry/shape_math.hpp"
#include "parallel/collect.hpp"

namespace carom::dynamics {
namespace {

constexpr double kRounding = 0x1p-40;

/// A box's depth is exact, however large the box is.
double rounding_of(const insertion::RegionShape& region) {
  return region.is_box()
             ? 0
             : kRounding * (sum_of_sizes(region.bounds().min) + sum_of_sizes(region.bounds().max));
}

}  // namespace

std::vector<insertion::RegionShape> Outlets::regions_of(std::span<const Outlet> outlets) {
  std::vector<insertion::RegionShape> regions;
  for (const Outlet& outlet : outlets)
    regions.emplace_back(outlet.region, "outlet " + std::to_string(regions.size()));
  return regions;
}

void Outlets::replace(std::span<const insertion::RegionShape> regions, const parallel::Team& team) {
  regions_.clear();
  near_.clear();
  std::vector<walls::BoundsTree::Entry> entries;
  for (const insertion::RegionShape& region : regions) {
    const Box bounds = region.bounds();
    regions_.push_back({region, cell_.shift_toward(corners_of(bounds))});
    entries.push_back({grown(bounds, rounding_of(region)), regions_.back().cell_shift,
                       static_cast<std::uint32_t>(entries.size())});
  }
  tree_.assign(std::move(entries), team);
}

bool Outlets::is_near(const OutletRegion& outlet, Vec3 center, double reach) const {
  const insertion::RegionShape& region = outlet.region;
  reach += rounding_of(region) +
           kRounding * (sum_of_sizes(center) + sum_of_sizes(outlet.cell_shift) + cell_.extent());
  if (cell_.is_open()) return region.depth(center) >= -reach;
  return std::ranges::any_of(cell_.images_near_cell(center, reach, outlet.cell_shift),
                             [&](Vec3 image) { return region.depth(image) >= -reach; });
}

void Outlets::find_near(std::span<const Patch> patches, std::size_t first, const BallStore& balls,
                        double skin, const parallel::Team& team) {
  if (empty()) return;
  const std::size_t begin = first < patches.size() ? patches[first].begin : balls.size();
  const auto found = parallel::collect<Slot>(
      balls.size() - begin, kBallGrain, team, [&](std::size_t k, std::vector<Slot>& near) {
        const auto slot = static_cast<Slot>(begin + k);
        std::vector<std::uint32_t> numbers;
        const Vec3 center = balls.sphere[slot].center;
        const double reach =
            2 * skin + (balls.is_lead(slot) ? balls.body[slot].reach : balls.sphere[slot].radius);
        if (balls.is_free_grain(slot) &&
            std::ranges::any_of(tree_.near(center, reach, numbers), [&](std::uint32_t number) {
              return is_near(regions_[number], center, reach);
            }))
          near.push_back(slot);
      });
  if (first == 0) near_.clear();
  skin_ = skin;
  near_.insert(near_.end(), found.begin(), found.end());
}

bool Outlets::may_be_within(Vec3 point, double distance) const {
  std::vector<std::uint32_t> numbers;
  return !cell_.is_open() ||
         std::ranges::any_of(tree_.near(point, distance, numbers), [&](std::uint32_t number) {
           return regions_[number].region.depth(point) >= -distance;
         });
}

void Outlets::watch(const BallStore& balls) {
  watched_.clear();
  for (const Slot slot : near_) watched_.push_back({slot, balls.sphere[slot].center});
}

/// A region is convex, so its depth has one peak along the way.
bool Outlets::passes_through(const OutletRegion& outlet, Vec3 end, Vec3 move) const {
  constexpr int kNarrowings = 96;
  const auto is_inside = [&](Vec3 point) {
    return outlet.region.depth(cell_.inside_cell(point - outlet.cell_shift) + outlet.cell_shift) >= 0;
  };
  const double way = length(move);
  const auto crosses = [&](Vec3 image) {
    const auto depth_at = [&](double back) { return outlet.region.depth(image - back * move); };
    if (depth_at(0) < -way || depth_at(0) + depth_at(1) < -way) return false;
    double low = 0;
    double high = 1;
    for (int k = 0; k < kNarrowings; ++k) {
      const double third = (high - low) / 3;
      depth_at(low + third) < depth_at(high - third) ? low += third : high -= third;
    }
    return is_inside(image - low * move);
  };
  if (is_inside(end)) return true;
  return cell_.is_open() ? crosses(end)
                         : std::ranges::any_of(cell_.images_near_cell(end, way, outlet.cell_shift), crosses);
}

std::optional<std::size_t> Outlets::outlet_of(Slot slot, const Drift& drift, const BallStore& balls) const {
  const Motion& motion = balls.motion[slot];
  if (!balls.is_free_grain(slot)) return std::nullopt;
  Vec3 velocity = balls.grain_velocity(slot);
  if (drift.is_closed) {
    const Vec3 force = balls.own_force(slot);
    velocity -= (0.5 * drift.dt) * (force == Vec3{} ? drift.gravity : drift.gravity + force / motion.mass);
  }
  const auto detour_in = [&](std::span<const Detour> detours) {
    const auto found = std::ranges::lower_bound(detours, slot, {}, &Detour::slot);
    return found != detours.end() && found->slot == slot ? &*found : nullptr;
  };
  const Vec3 end = balls.grain_center(slot);
  const Detour* const held = detour_in(drift.held);
  const Vec3 move = held != nullptr ? end - held->start : drift.dt * velocity;
  // A shift is too short to bring a ball that is not watched to an outlet.
  const Detour* const shifted = held != nullptr ? nullptr : detour_in(watched_);
  const double way = length(move) + (shifted != nullptr ? length((end - move) - shifted->start) : 0);
  std::vector<std::uint32_t> numbers;
  for (const std::size_t outlet : tree_.near(end, way, numbers)) {
    if (passes_through(regions_[outlet], end, move) ||
        (shifted != nullptr && passes_through(regions_[outlet], end - move, (end - move) - shifted->start)))
      return outlet;
  }
  return std::nullopt;
}

void Outlets::take(const Drift& drift, BallStore& balls, const parallel::Team& team) {
  if (empty()) return;
  ++drifts_;
  const bool are_listed = drift.travel <= 2 * skin_;
  const std::vector<Departure> departures = parallel::collect<Departure>(
      are_listed ? near_.size() : balls.size(), kBallGrain, team,
      [&](std::size_t k, std::vector<Departure>& gone) {
        const Slot slot = are_listed ? near_[k] : static_cast<Slot>(k);
        if (const auto outlet = outlet_of(slot, drift, balls))
          gone.push_back({drifts_, balls.id[slot], *outlet, balls.motion[slot].mass, slot});
      });
  uncounted_.insert(uncounted_.end(), departures.begin(), departures.end());
  for (const Departure& departure : departures) {
    for (const Slot slot : balls.slots_with(departure.slot)) balls.vacate(slot);
    balls.vacancies += balls.slots_with(departure.slot).size();
  }
}

void Outlets::count(std::span<Tally> tallies, Decomposition& ranks) {
  std::vector<Departure> departures = ranks.gathered(std::exchange(uncounted_, {}));
  std::ranges::sort(departures, {}, [](const Departure& one) { return std::pair(one.drift, one.id); });
  for (const Departure& departure : departures) {
    ++tallies[departure.outlet].balls;
    tallies[departure.outlet].mass += departure.mass;
  }
}

}  // namespace carom::dynamics
