#include "dynamics/step/outlets.hpp"

#include <algorithm>
#include <string>

#include "geometry/shape_math.hpp"
#include "parallel/collect.hpp"

namespace carom::dynamics {

Outlets::Outlets(const WorldOptions& options, const PeriodicCell& cell) : cell_(cell) {
  for (const Outlet& outlet : options.outlets) {
    const insertion::RegionShape region(outlet.region, "outlet " + std::to_string(regions_.size()));
    regions_.push_back({region, cell.shift_toward(corners_of(region.bounds()))});
  }
}

void Outlets::find_near(std::span<const Patch> patches, std::size_t first, const BallStore& balls,
                        double skin, const parallel::Team& team) {
  if (empty()) return;
  const std::size_t begin = first < patches.size() ? patches[first].begin : balls.size();
  const auto found = parallel::collect<Slot>(
      balls.size() - begin, kBallGrain, team, [&](std::size_t k, std::vector<Slot>& near) {
        const auto slot = static_cast<Slot>(begin + k);
        const Vec3 center = balls.sphere[slot].center;
        const auto is_near = [&](const OutletRegion& outlet) {
          const insertion::RegionShape& region = outlet.region;
          // A box's depth is exact, however large the box is.
          const double size =
              region.is_box() ? 0 : sum_of_sizes(region.bounds().min) + sum_of_sizes(region.bounds().max);
          const double reach = skin + 0x1p-40 * (sum_of_sizes(center) + size +
                                                 sum_of_sizes(outlet.cell_shift) + cell_.extent());
          return std::ranges::any_of(cell_.images_near_cell(center, reach, outlet.cell_shift),
                                     [&](Vec3 image) { return region.depth(image) >= -reach; });
        };
        if (balls.motion[slot].frozen == 0 && std::ranges::any_of(regions_, is_near)) near.push_back(slot);
      });
  if (first == 0) near_.clear();
  near_.insert(near_.end(), found.begin(), found.end());
}

void Outlets::take(BallStore& balls, std::span<Tally> tallies, Decomposition& ranks,
                   const parallel::Team& team) {
  if (empty()) return;
  std::vector<Departure> departures = parallel::collect<Departure>(
      near_.size(), kBallGrain, team, [&](std::size_t k, std::vector<Departure>& gone) {
        const Slot slot = near_[k];
        const Vec3 center = balls.sphere[slot].center;
        for (std::size_t outlet = 0; outlet < regions_.size() && !balls.is_vacant(slot); ++outlet) {
          const auto& [region, shift] = regions_[outlet];
          if (region.depth(cell_.inside_cell(center - shift) + shift) < 0) continue;
          return gone.push_back({balls.id[slot], outlet, balls.motion[slot].mass, slot});
        }
      });
  for (const Departure& departure : departures) balls.vacate(departure.slot);
  balls.vacancies += departures.size();
  departures = ranks.gathered(std::move(departures));
  std::ranges::sort(departures, {}, &Departure::id);
  for (const Departure& departure : departures) {
    ++tallies[departure.outlet].balls;
    tallies[departure.outlet].mass += departure.mass;
  }
}

}  // namespace carom::dynamics
