#include "dynamics/step/fill.hpp"

#include <algorithm>
#include <numeric>

#include "carom/error.hpp"
#include "geometry/columns.hpp"
#include "geometry/limits.hpp"
#include "options/declared.hpp"

namespace carom::dynamics {
namespace {

using insertion::Grain;

/// How many grains a fill has, or if all could never fit, how many of them are tried.
struct Amount {
  std::uint64_t count = 0;
  bool is_complete = false;
};

constexpr const char* kFillAdvice =
    "Balls placed at random fill about 40% of the free space; use a larger region, or pour them";

/// Refuses at once what could never fit, unless it is so little that a try can say how much does.
void check_could_fit(double balls, const Inlet& inlet, std::uint64_t processes, const std::string& name) {
  constexpr double kQuickTry = 20'000;
  // Only much smaller balls find room between the others.
  constexpr double kMostPackingOfAlike = 0.55;
  const insertion::SizeDistribution& sizes = inlet.supply.sizes();
  const double limit =
      sizes.greatest_radius() <= 2 * sizes.least_radius() ? kMostPackingOfAlike : options::kMostPacking;
  const double share = balls * inlet.supply.mean_volume() / inlet.region.volume();
  if (std::min(balls, inlet.region.volume() / inlet.supply.mean_volume()) <= kQuickTry) return;
  if (share > limit)
    throw Error(name + ": " + to_text(rounded(balls, 3)) + " balls would take " + to_text(rounded(share, 3)) +
                " of the region's volume, and the limit for these sizes is " + to_text(limit) + ". " +
                kFillAdvice);
  if (balls / static_cast<double>(processes) > kMostRows)
    throw Error(name + ": a world holds at most 2^32 - 1 balls");
  try {
    // Memory that is never touched costs nothing, and too much of it fails now and not after an hour.
    constexpr double kLeastBytesOfABall = 256;
    parallel::allocate_bytes(static_cast<std::size_t>(kLeastBytesOfABall * balls) / processes);
  } catch (const std::bad_alloc&) {
    throw Error(name + ": out of memory for " + to_text(rounded(balls, 3)) + " balls");
  }
}

Amount amount_of(const Fill& fill, const Inlet& inlet, std::uint64_t processes, const std::string& name) {
  options::check_numbers(fill, name + ": ");
  const std::array given{fill.count.has_value(), fill.mass.has_value(), fill.packing_fraction.has_value()};
  if (std::ranges::count(given, true) != 1)
    throw Error(name + ": give one of count, mass and packing_fraction");
  const double volume = fill.mass               ? *fill.mass / fill.grains.density
                        : fill.packing_fraction ? *fill.packing_fraction * inlet.region.volume()
                                                : HUGE_VAL;
  const std::uint64_t count = fill.count.value_or(~std::uint64_t{0});
  const double room = options::kMostPacking * inlet.region.volume();
  check_could_fit(fill.count ? static_cast<double>(count) : volume / inlet.supply.mean_volume(), inlet,
                  processes, name);

  Amount amount;
  for (double drawn = 0;; ++amount.count) {
    const double its_volume = ball_mass(inlet.supply[amount.count].sphere.radius);
    amount.is_complete = amount.count == count || drawn + 0.5 * its_volume > volume;
    if (amount.is_complete || drawn > room) return amount;
    drawn += its_volume;
  }
}

struct Placing {
  /// This process's share.
  std::vector<Grain> own;
  std::uint64_t count = 0;
};

/// Each slab gets grains by its volume, and those that the one before had no room for.
Placing place_by_slabs(const Inlet& inlet, std::uint64_t count, std::uint64_t most_in_slab,
                       const Snapshot& world) {
  const std::uint64_t slabs = (count + most_in_slab - 1) / most_in_slab;
  const parallel::Share share = world.setup.ranks->share();
  Placing placing;
  std::vector<Grain> waiting;
  double passed = 0;
  for (std::uint64_t k = 0, next = 0; k < slabs; ++k) {
    const insertion::RegionShape slab = inlet.region.slab(k, slabs);
    passed += slab.volume() / inlet.region.volume();
    // What is far too much for the slabs so far will not fit the rest.
    waiting.resize(std::min<std::size_t>(waiting.size(), most_in_slab));
    for (;
         next < count && (k + 1 == slabs || static_cast<double>(next) < passed * static_cast<double>(count));
         ++next)
      waiting.push_back(inlet.supply[next]);
    for (const Grain& grain : inlet.place(waiting, slab, k, placing.own, world)) {
      ++placing.count;
      if (grain.number % share.of == share.number) placing.own.push_back(grain);
    }
  }
  if (slabs > 1) std::ranges::sort(placing.own, {}, &Grain::number);
  return placing;
}

}  // namespace

std::vector<Id> fill(const Fill& fill, Engine& engine, const std::string& name, std::uint64_t most_in_slab) {
  const Snapshot world = engine.snapshot();
  const Inlet inlet(fill.region, fill.grains, world.state.next_id, world.setup, name);
  const auto [count, is_complete] = amount_of(fill, inlet, world.setup.ranks->share().of, name);
  const Placing placing = place_by_slabs(inlet, count, most_in_slab, world);
  if (!is_complete || placing.count < count) {
    const std::string asked =
        fill.count ? std::to_string(*fill.count) : (is_complete ? "" : "more than ") + std::to_string(count);
    throw Error(name + ": only " + std::to_string(placing.count) + " of " + asked + " balls fitted. " +
                kFillAdvice);
  }
  Balls own = inlet.supply.as_balls(placing.own);
  for (const Grain& grain : placing.own) own.id.push_back(world.state.next_id + grain.number);
  return engine.add_share(own, world.state.next_id, id_after(world.state.next_id, count));
}

}  // namespace carom::dynamics
