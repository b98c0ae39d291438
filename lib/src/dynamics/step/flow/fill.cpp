#include "dynamics/step/flow/fill.hpp"

#include <algorithm>
#include <numeric>

#include "carom/error.hpp"
#include "dynamics/step/flow/slab_plan.hpp"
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
    "Balls placed at random fill about 40% of the free space, or 60% of a plane; use a larger region, or "
    "pour them";

/// Refuses at once what could never fit, unless it is so little that a try can say how much does.
void check_could_fit(double balls, const Inlet& inlet, std::uint64_t processes, const std::string& name) {
  constexpr double kQuickTry = 20'000;
  // Only much smaller balls find room between the others.
  constexpr double kMostPackingOfAlike = 0.55;
  const insertion::SizeDistribution& sizes = inlet.supply.sizes();
  const double limit =
      sizes.greatest_radius() <= 2 * sizes.least_radius() && !inlet.region.flatness().is_flat()
          ? kMostPackingOfAlike
          : options::kMostPacking;
  const double share = balls * inlet.supply.mean_room() / inlet.region.volume();
  const auto size = static_cast<double>(inlet.supply.balls_in_grain());
  if (std::min(balls, inlet.region.volume() / inlet.supply.mean_room()) <= kQuickTry / size) return;
  if (share > limit)
    throw Error(name + ": " + to_text(rounded(balls, 3)) + " balls would take " + to_text(rounded(share, 3)) +
                " of the region's volume, and the limit for these sizes is " + to_text(limit) + ". " +
                kFillAdvice);
  balls *= size;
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

/// The first grains of a supply.
struct Drawn {
  std::uint64_t count = 0;
  double volume = 0;
};

/// What an amount is counted in: the volume of the grains, or in a flat scene perhaps their area.
struct Yardstick {
  const insertion::GrainSupply& supply;
  bool is_room;

  double of(std::uint64_t number) const {
    const double radius = supply[number].sphere.radius;
    return is_room ? supply.room_of(radius) : ball_mass(radius);
  }
  double mean() const { return is_room ? supply.mean_room() : supply.mean_volume(); }
};

/// As many whole lots as stay within both limits. The processes and their threads each draw some of them.
Drawn whole_lots(const Yardstick& yardstick, const Drawn& most, const Setup& setup) {
  constexpr std::uint64_t kLot = 1 << 14;
  const parallel::Share share = setup.ranks->share();
  Drawn drawn;
  while (true) {
    const double mean = drawn.count > 0 ? drawn.volume / static_cast<double>(drawn.count) : yardstick.mean();
    const double grains =
        std::min(static_cast<double>(most.count - drawn.count), (most.volume - drawn.volume) / mean);
    const auto lots = std::min(static_cast<std::uint64_t>(grains / kLot), (most.count - drawn.count) / kLot);
    if (lots == 0) return drawn;
    std::vector<double> volumes(share.size(lots));
    setup.team.for_each(volumes.size(), [&](std::size_t k, std::size_t) {
      const std::uint64_t first = drawn.count + (share.first(lots) + k) * kLot;
      double volume = 0;
      for (std::uint64_t number = first; number < first + kLot; ++number) volume += yardstick.of(number);
      volumes[k] = volume;
    });
    for (const double volume : setup.ranks->gathered(std::move(volumes))) {
      if (drawn.volume + volume > most.volume) return drawn;
      drawn = {drawn.count + kLot, drawn.volume + volume};
    }
  }
}

Amount amount_of(const Fill& fill, const Inlet& inlet, const Setup& setup, const std::string& name) {
  const double volume = fill.mass               ? *fill.mass / fill.grains.density
                        : fill.packing_fraction ? *fill.packing_fraction * inlet.region.volume()
                                                : HUGE_VAL;
  const std::uint64_t count = fill.count.value_or(~std::uint64_t{0});
  const Yardstick yardstick{inlet.supply, !fill.mass};
  const double room =
      options::kMostPacking * inlet.region.volume() * (yardstick.mean() / inlet.supply.mean_room());
  check_could_fit(fill.count ? static_cast<double>(count) : volume / yardstick.mean(), inlet,
                  setup.ranks->share().of, name);

  const Drawn in_lots = whole_lots(yardstick, {count, std::min(volume, room)}, setup);
  Amount amount{in_lots.count};
  for (double drawn = in_lots.volume;; ++amount.count) {
    const double its_volume = yardstick.of(amount.count);
    amount.is_complete = amount.count == count || drawn + 0.5 * its_volume > volume;
    if (amount.is_complete || drawn > room) return amount;
    drawn += its_volume;
  }
}

}  // namespace

void check_fill(const Fill& fill, const Setup& setup, const std::string& name) {
  const Inlet checked(fill.region, fill.grains, 0, setup, name);
  options::check_numbers(fill, name + ": ");
  const std::array given{fill.count.has_value(), fill.mass.has_value(), fill.packing_fraction.has_value()};
  if (std::ranges::count(given, true) != 1)
    throw Error(name + ": give one of count, mass and packing_fraction");
}

std::vector<Id> fill(const Fill& fill, Engine& engine, const std::string& name, std::uint64_t usual_in_slab) {
  const Snapshot world = engine.snapshot();
  check_fill(fill, world.setup, name);
  const Inlet inlet(fill.region, fill.grains, world.state.next_id, world.setup, name);
  const auto [count, is_complete] = amount_of(fill, inlet, world.setup, name);
  const std::vector<Grain> placed = SlabPlan(inlet, count, usual_in_slab, world).place();
  const std::uint64_t fitted = world.setup.ranks->total(placed.size());
  if (!is_complete || fitted < count) {
    const std::string asked =
        fill.count ? std::to_string(*fill.count) : (is_complete ? "" : "more than ") + std::to_string(count);
    throw Error(name + ": only " + std::to_string(fitted) + " of " + asked +
                (inlet.supply.has_clumps() ? " clumps fitted, which need more room than balls. "
                                           : " balls fitted. ") +
                kFillAdvice);
  }
  Balls own = inlet.supply.as_balls(placed, world.setup.cell);
  const std::size_t size = inlet.supply.balls_in_grain();
  for (std::size_t row = 0; row < own.size(); ++row)
    own.id.push_back(world.state.next_id + placed[row / size].number * size + row % size);
  inlet.supply.number_clumps(own);
  return engine.add_share(own, world.state.next_id, id_after(world.state.next_id, count * size));
}

}  // namespace carom::dynamics
