#include "dynamics/outlets.hpp"

#include <algorithm>
#include <string>

#include "geometry/shape_math.hpp"
#include "parallel/collect.hpp"

namespace carom::dynamics {

Outlets::Outlets(const WorldOptions& options, const Lattice& lattice)
    : tallies(options.outlets.size()), lattice_(lattice) {
  for (const Outlet& outlet : options.outlets) {
    const equipment::RegionShape region(outlet.region, "outlet " + std::to_string(mouths_.size()));
    mouths_.push_back({region, lattice.shift_toward(corners_of(region.bounds()))});
  }
}

void Outlets::find_near(std::span<const Patch> patches, const BallStore& balls, double skin,
                        const parallel::Team& team) {
  if (empty()) return;
  const std::size_t count = patches.empty() ? 0 : patches.back().end;
  near_ = parallel::collect<Slot>(count, kBallGrain, team, [&](std::size_t slot, std::vector<Slot>& near) {
    const Vec3 center = balls.sphere[slot].center;
    const auto is_near = [&](const Mouth& mouth) {
      const equipment::RegionShape& region = mouth.region;
      // A box's depth is exact, however large the box is.
      const double size =
          region.is_box() ? 0 : sum_of_sizes(region.bounds().min) + sum_of_sizes(region.bounds().max);
      const double reach =
          skin + 0x1p-40 * (sum_of_sizes(center) + size + sum_of_sizes(mouth.cell_shift) + lattice_.extent());
      return std::ranges::any_of(lattice_.images_near_cell(center, reach, mouth.cell_shift),
                                 [&](Vec3 image) { return region.depth(image) >= -reach; });
    };
    if (balls.motion[slot].frozen == 0 && std::ranges::any_of(mouths_, is_near)) near.push_back(slot);
  });
}

std::size_t Outlets::take(BallStore& balls, Partners& partners, const parallel::Team& team) {
  if (empty()) return 0;
  std::vector<Departure> departures = parallel::collect<Departure>(
      near_.size(), kBallGrain, team, [&](std::size_t k, std::vector<Departure>& gone) {
        const Slot slot = near_[k];
        const Vec3 center = balls.sphere[slot].center;
        for (std::size_t outlet = 0; outlet < mouths_.size() && !balls.is_vacant(slot); ++outlet) {
          const auto& [region, shift] = mouths_[outlet];
          if (region.depth(lattice_.inside_cell(center - shift) + shift) < 0) continue;
          gone.push_back({balls.id[slot], outlet, balls.motion[slot].mass});
          balls.vacate(slot);
        }
      });
  const std::size_t vacated = departures.size();
  departures = partners.gathered(std::move(departures));
  std::ranges::sort(departures, {}, &Departure::id);
  for (const Departure& departure : departures) {
    ++tallies[departure.outlet].balls;
    tallies[departure.outlet].mass += departure.mass;
  }
  return vacated;
}

}  // namespace carom::dynamics
