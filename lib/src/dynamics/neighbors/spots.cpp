#include "dynamics/neighbors/spots.hpp"

#include <algorithm>
#include <tuple>
#include <vector>

namespace carom::dynamics {
namespace {

/// Of 45 degrees. A normal that is farther than that from all of the step before belongs to a new spot.
constexpr double kSameSpotCosine = 0.7071;
constexpr std::uint32_t kNoSpot = ~0U;

bool has_spot(std::span<const WallContact> contacts, std::uint32_t spot) {
  return std::ranges::find(contacts, spot, &WallContact::spot) != contacts.end();
}

}  // namespace

void follow_spots(std::span<const WallContact> before, std::span<WallContact> now) {
  if (now.size() == 1 && before.size() == 1 && dot(now[0].normal, before[0].normal) > kSameSpotCosine) {
    now[0].spot = before[0].spot;
    now[0].earlier_normal = before[0].normal;
    return;
  }
  std::vector<std::tuple<double, std::uint32_t, std::size_t>> matches;
  for (std::size_t k = 0; k < now.size(); ++k) {
    now[k].spot = kNoSpot;
    for (const WallContact& old : before) {
      const double cosine = dot(now[k].normal, old.normal);
      if (cosine > kSameSpotCosine) matches.emplace_back(-cosine, old.spot, k);
    }
  }
  std::ranges::sort(matches);
  for (const auto& [turn, spot, k] : matches) {
    if (now[k].spot != kNoSpot || has_spot(now, spot)) continue;
    now[k].spot = spot;
    now[k].earlier_normal = std::ranges::find(before, spot, &WallContact::spot)->normal;
  }
  // Not the number of a spot that has just ended, whose springs it would inherit.
  std::uint32_t unused = 0;
  for (WallContact& contact : now) {
    if (contact.spot != kNoSpot) continue;
    while (has_spot(before, unused)) ++unused;
    contact.spot = unused++;
  }
  std::ranges::sort(now, {}, &WallContact::spot);
}

}  // namespace carom::dynamics
