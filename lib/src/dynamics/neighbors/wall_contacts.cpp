// How the walls' contacts are found in a step, and take over from those of the step before.
#include <algorithm>
#include <tuple>

#include "dynamics/neighbors/spots.hpp"
#include "dynamics/neighbors/walls.hpp"
#include "geometry/separation.hpp"

namespace carom::dynamics {

using walls::MovingWall;
using walls::NearPart;
using walls::PartInReach;

namespace {

/// Of a ball's contacts of the step before, the one that a new contact follows across a seam, or null.
const WallContact* predecessor(const WallContact& contact, std::span<const WallContact> previous) {
  constexpr double kCosineOf20Degrees = 0.94;
  const auto own = std::ranges::equal_range(previous, contact.slot, {}, &WallContact::slot);
  const auto cosine = [&](const WallContact& old) { return dot(old.normal, contact.normal); };
  const auto nearest = std::ranges::max_element(own, {}, cosine);
  return nearest != own.end() && cosine(*nearest) > kCosineOf20Degrees ? &*nearest : nullptr;
}

/// Gives `contacts` the history and loads of the patch's, where those are the same contacts.
void inherit(const Patch& patch, bool hands_over, std::span<WallContact> contacts,
             parallel::Buffer<double>& history) {
  const std::size_t width = patch.history_width;
  history.assign(contacts.size() * width, 0);
  const std::span<const WallContact> previous = patch.wall_contacts;
  const auto copy_history = [&](std::size_t old, std::size_t k) {
    std::copy_n(patch.wall_history.data() + old * width, width, &history[k * width]);
  };
  for (std::size_t k = 0, old = 0; k < contacts.size(); ++k) {
    while (old < previous.size() && previous[old].rank() < contacts[k].rank()) ++old;
    if (old < previous.size() && previous[old].rank() == contacts[k].rank()) {
      contacts[k].is_new = previous[old].is_new;
      contacts[k].load = previous[old].load;
      copy_history(old, k);
    } else if (const WallContact* before = hands_over ? predecessor(contacts[k], previous) : nullptr) {
      copy_history(before - previous.data(), k);
    }
  }
}

/// Numbers the spots of all but planes, which have only one.
void number_spots(std::span<const MovingWall> walls, std::span<const WallContact> previous,
                  std::span<WallContact> contacts) {
  const auto ball_and_wall = [](const WallContact& contact) { return std::pair(contact.slot, contact.wall); };
  auto from = previous.begin();
  for (auto first = contacts.begin(), last = first; first != contacts.end(); first = last) {
    const auto own = ball_and_wall(*first);
    while (last != contacts.end() && ball_and_wall(*last) == own) ++last;
    if (walls[first->wall].parts().plane() != nullptr) continue;
    while (from != previous.end() && ball_and_wall(*from) < own) ++from;
    auto to = from;
    while (to != previous.end() && ball_and_wall(*to) == own) ++to;
    follow_spots({from, to}, {first, last});
  }
}

}  // namespace

void Walls::renew_contacts(std::span<Patch> patches, std::span<const std::size_t> chosen,
                           const BallStore& balls, const parallel::Team& team) const {
  std::vector<Slot> slots;
  std::vector<Sphere> spheres;
  std::vector<RowRange> blocks;
  for (const std::size_t index : chosen) {
    const auto first = static_cast<Row>(slots.size());
    for (const WallContact& contact : patches[index].wall_contacts) {
      if (balls.is_vacant(contact.slot) || (!slots.empty() && slots.back() == contact.slot)) continue;
      slots.push_back(contact.slot);
      spheres.push_back(balls.sphere[contact.slot]);
    }
    blocks.push_back({first, static_cast<Row>(slots.size())});
  }
  walls::WallFinder finder(cell_, kMostListedFacets);
  finder.find(walls_, spheres, blocks, 0, law_.reach, team);
  team.for_each_block(chosen.size(), 1, [&](std::size_t k, std::size_t, std::size_t) {
    std::vector<NearPart> listed(finder.near(k).begin(), finder.near(k).end());
    for (NearPart& part : listed) part.ball = slots[part.ball];
    Scratch scratch;
    find_contacts_among(listed, patches[chosen[k]], balls, nullptr, {}, scratch);
  });
}

void Walls::find_contacts_among(std::span<const NearPart> listed, Patch& patch, const BallStore& balls,
                                const Vec3* anchors, Lag lag, Scratch& scratch) const {
  patch.deepest_in_wall = 0;
  if (listed.empty() && patch.wall_contacts.empty()) return;
  auto& [contacts, history, parts, outdone, seams] = scratch;
  contacts.clear();
  for (std::size_t first = 0, last = 0; first < listed.size(); first = last) {
    const Slot slot = listed[first].ball;
    const Sphere& ball = balls.sphere[slot];
    while (last < listed.size() && listed[last].ball == slot) ++last;
    find_parts(listed.subspan(first, last - first), ball, anchors != nullptr ? anchors[slot] : ball.center,
               scratch);
    if (parts.empty() || balls.motion[slot].frozen != 0) continue;
    if (parts.size() > 1) seams.join(walls_, ball.radius, reach_of(ball), law_.relative_push, parts);
    for (const PartInReach& part : parts) {
      contacts.push_back(contact_at(part, slot, ball));
      if (part.distance < (1 - patch.deepest_in_wall) * ball.radius && ball.radius > 0)
        patch.deepest_in_wall = 1 - part.distance / ball.radius;
    }
  }
  if (flatness_.is_flat() && !law_.is_soft()) flatten(contacts);
  number_spots(walls_, patch.wall_contacts, contacts);
  for (WallContact& contact : contacts) match_velocity(contact, balls, lag);
  inherit(patch, law_.is_soft(), contacts, history);
  // Copied and not swapped, or the largest buffer would in time go to every patch.
  patch.wall_contacts.reserve(contacts.size());
  patch.wall_history.resize(history.size());
  patch.wall_contacts.reset(contacts.size());
  std::ranges::copy(contacts, patch.wall_contacts.begin());
  std::ranges::copy(history, patch.wall_history.begin());
}

/// To the time and the frame of the ball's own.
void Walls::match_velocity(WallContact& contact, const BallStore& balls, Lag lag) const {
  if (lag.has_geometry) turn_back(contact, balls, lag.time);
  if (!are_steady()) contact.velocity -= lag.time * walls_[contact.wall].shaking();
  if (cell_.flows()) contact.velocity += cell_.flow_at(balls.sphere[contact.slot].center);
}

/// So that no impulse takes a hard ball out of its plane.
void Walls::flatten(parallel::Buffer<WallContact>& contacts) const {
  std::size_t kept = 0;
  for (WallContact contact : contacts) {
    const auto [normal, share] = separation(flatness_.in_plane(contact.normal), true);
    if (share < 1e-6) continue;
    contact.velocity =
        flatness_.in_plane(contact.velocity) +
        (dot(contact.velocity - flatness_.in_plane(contact.velocity), contact.normal) / share) * normal;
    contact.spin = flatness_.about_normal(contact.spin);
    contact.normal = contact.earlier_normal = normal;
    contacts[kept++] = contact;
  }
  contacts.resize(kept);
}

/// Takes a spinning wall's velocity where and when the ball had its own. Otherwise a ball that rides on it
/// would seem to slip outward at every step.
void Walls::turn_back(WallContact& contact, const BallStore& balls, double lag) const {
  if (contact.spin == Vec3{}) return;
  const MovingWall& wall = walls_[contact.wall];
  if (wall.tilts()) contact.earlier_normal = contact.normal - (2 * lag) * cross(contact.spin, contact.normal);
  const Vec3 drift = balls.motion[contact.slot].velocity - wall.velocity_at(wall.pivot());
  const Vec3 lever = (0.5 * balls.sphere[contact.slot].radius) * (contact.normal + contact.earlier_normal);
  contact.velocity = wall.surface_velocity_at(contact.center - lag * drift - lever, contact.normal);
}

/// Where just one part is not outdone, Seams would cancel all others, and so they are never measured.
void Walls::find_parts(std::span<const NearPart> near, const Sphere& ball, Vec3 anchor,
                       Scratch& scratch) const {
  std::vector<PartInReach>& parts = scratch.parts;
  parts.clear();
  scratch.outdone.clear();
  const double reach = reach_of(ball);
  const auto measure = [&](const SeenPart& seen) {
    const MovingWall& wall = walls_[seen.wall];
    const auto [normal, distance] = wall.parts().closest_point(seen.part, seen.home);
    // Adding zero turns -0 into 0, so that points that compare equal are the same.
    if (distance < reach)
      parts.push_back({wall.direction_out(normal + Vec3{}), distance, seen.image, seen.wall, seen.part});
  };
  const Vec3 move = ball.center - anchor;
  const double way = length(move);
  const auto may_touch = [&](const NearPart& part) {
    return part.least_gap(move, way) <= travel_ + law_.reach;
  };
  for (auto first = std::ranges::find_if(near, may_touch); first != near.end();) {
    const std::uint32_t number = first->wall;
    const auto last =
        std::find_if(first, near.end(), [=](const NearPart& part) { return part.wall != number; });
    const MovingWall& wall = walls_[number];
    const walls::MeshIndex* const mesh = wall.parts().index();
    const auto reach_from = [&](Vec3 image) {
      const Vec3 home = wall.point_home(image);
      for (const NearPart& listed : std::span(first, last)) {
        if (!may_touch(listed)) continue;
        walls::for_each_part(listed, wall.parts(), home, reach, [&](std::uint32_t part) {
          const SeenPart seen{image, home, number, part};
          mesh != nullptr && mesh->is_outdone(part, home) ? scratch.outdone.push_back(seen) : measure(seen);
        });
      }
    };
    if (wall.is_present()) walls::for_each_image(wall, cell_, ball.center, reach, reach_from);
    first = std::find_if(last, near.end(), may_touch);
  }
  // A repeat must not count, since that depends on the skin.
  const auto is_another = [&](const PartInReach& part) {
    return std::tie(part.wall, part.part, part.image) !=
           std::tie(parts[0].wall, parts[0].part, parts[0].image);
  };
  if (std::ranges::any_of(parts, is_another)) std::ranges::for_each(scratch.outdone, measure);
}

// The wall's velocity is taken at the ball's own surface, so that a ball that rides along does not slip.
WallContact Walls::contact_at(const PartInReach& part, Slot slot, const Sphere& ball) const {
  const MovingWall& wall = walls_[part.wall];
  return {.normal = part.normal,
          .depth = ball.radius - part.distance,
          .velocity = wall.surface_velocity_at(part.image - ball.radius * part.normal, part.normal),
          .slot = slot,
          .wall = part.wall,
          .spin = wall.spin(),
          .spot = 0,
          .is_new = true,
          .earlier_normal = part.normal,
          .center = part.image,
          .load = {},
          .share = part.share,
          .mobility = wall.is_free() ? wall.response()->mobility(part.image - wall.pivot(), part.normal) : 0};
}

}  // namespace carom::dynamics
