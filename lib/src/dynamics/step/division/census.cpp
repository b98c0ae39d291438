#include "dynamics/step/division/census.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "parallel/merge_blocks.hpp"

namespace carom::dynamics {

void Census::Kinds::add(const Kind& kind) {
  const auto place = std::ranges::lower_bound(by_key, kind.key, {}, &Kind::key);
  if (place == by_key.end() || place->key != kind.key) {
    by_key.insert(place, kind);
    return;
  }
  place->least_mass = std::min(place->least_mass, kind.least_mass);
  place->most_mass = std::max(place->most_mass, kind.most_mass);
  place->least_radius = std::min(place->least_radius, kind.least_radius);
  place->most_radius = std::max(place->most_radius, kind.most_radius);
}

void Census::count(const BallStore& balls, std::span<const std::uint32_t> wall_materials,
                   Decomposition& ranks, const parallel::Team& team) {
  const Kinds own =
      parallel::merge_blocks(balls.size(), 4 * kBallGrain, team, [&](std::size_t begin, std::size_t end) {
        Kinds kinds;
        for (std::size_t slot = begin; slot < end; ++slot) {
          if (balls.is_vacant(slot)) continue;
          const Motion& motion = balls.motion[slot];
          const double radius = balls.sphere[slot].radius;
          const std::uint64_t exponent = std::bit_cast<std::uint64_t>(motion.mass) >> 52;
          const std::uint64_t key = std::uint64_t{motion.material} << 32 | exponent << 2 |
                                    motion.frozen << 1 | (radius > 0 ? 1U : 0U);
          kinds.add({key, motion.material, motion.frozen, motion.mass, motion.mass, radius, radius});
        }
        return kinds;
      });
  Kinds all;
  all.add(Kinds{ranks.gathered(own.by_key)});
  Census counted;
  counted.kinds_ = std::move(all.by_key);
  counted.materials_.assign(wall_materials.begin(), wall_materials.end());
  for (const Kind& kind : counted.kinds_) {
    counted.materials_.push_back(kind.material);
    if (kind.least_radius > 0) counted.least_radius_ = std::min(counted.least_radius_, kind.least_radius);
    counted.most_radius_ = std::max(counted.most_radius_, kind.most_radius);
    if (kind.frozen == 0) counted.least_free_mass_ = std::min(counted.least_free_mass_, kind.least_mass);
    counted.has_frozen_ = counted.has_frozen_ || kind.frozen != 0;
  }
  std::ranges::sort(counted.materials_);
  counted.materials_.erase(std::ranges::unique(counted.materials_).begin(), counted.materials_.end());
  *this = std::move(counted);
}

// A pair's reduced mass is from half to all of its lighter free ball's, and its reduced radius is less than
// that ball's.
std::optional<double> Census::suspect_mass(const Limits& limits, const StepRule& rule, double length,
                                           const laws::ForceLaw* law) const {
  std::optional<double> mass;
  for (const Kind& kind : kinds_) {
    const auto suits = [&](std::uint32_t other) {
      return std::ranges::all_of(std::array{0.5 * kind.least_mass, kind.most_mass}, [&](double reduced_mass) {
        const Encounter worst{limits.speed,
                              limits.acceleration,
                              kind.least_radius > 0 ? kind.least_radius : 0.5 * least_radius_,
                              {kind.material, other, reduced_mass, kind.most_radius,
                               limits.overlap * kind.most_radius, limits.speed},
                              kRoomForRounding * limits.of_clumps * limits.of_walls.for_mass(kind.most_mass)};
        return kind.frozen != 0 ? rule.suits_travel(worst, length, law) : rule.suits(worst, length, law);
      });
    };
    if (!std::ranges::all_of(materials_, suits)) mass = std::max(mass.value_or(0), kind.most_mass);
  }
  return mass;
}

}  // namespace carom::dynamics
