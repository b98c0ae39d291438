#include "view/shot.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>

#include "carom/detector.hpp"
#include "geometry/shape_math.hpp"
#include "io/formats/ball_columns.hpp"
#include "io/results/load_frame.hpp"
#include "laws/beams.hpp"
#include "walls/wall_triangles.hpp"

namespace carom::command {
namespace {

std::pair<double, double> usual_extent(std::vector<double> centers, const std::vector<double>& radii) {
  constexpr std::size_t kOneStrayIn = 200;
  constexpr double kMostStretch = 8;
  const std::vector<double> unsorted = centers;
  const auto quantile = [&](std::size_t place) {
    std::ranges::nth_element(centers, centers.begin() + static_cast<std::ptrdiff_t>(place));
    return centers[place];
  };
  const double low = quantile(centers.size() / kOneStrayIn);
  const double high = quantile(centers.size() - 1 - centers.size() / kOneStrayIn);
  std::pair extent{low, high};
  for (std::size_t row = 0; row < radii.size(); ++row) {
    if (std::abs(unsorted[row] - low) > kMostStretch * (high - low + radii[row])) continue;
    extent = {std::min(extent.first, unsorted[row] - radii[row]),
              std::max(extent.second, unsorted[row] + radii[row])};
  }
  return extent;
}

}  // namespace

Links links_of(std::span<const LiveContact> contacts, std::span<const Bond> bonds) {
  Links links;
  for (const LiveContact& contact : contacts) {
    if (!contact.key.with_wall) links.forces.push_back({contact.key.a, contact.key.b, length(contact.force)});
  }
  for (const Bond& bond : bonds) links.bonds.push_back({bond.a, bond.b});
  return links;
}

Links links_of(const State& state) {
  const auto kinds = std::ranges::find(state.histories, laws::Beams::kHistory[laws::Beams::kKind].name,
                                       &ContactHistory::name);
  Links links;
  for (std::size_t k = 0; k < state.contacts.size(); ++k) {
    const ContactKey& key = state.contacts[k].key;
    if (key.with_wall) continue;
    links.forces.push_back({key.a, key.b, length(state.contacts[k].force)});
    if (kinds != state.histories.end() && k < kinds->numbers.size() && kinds->numbers[k] != 0)
      links.bonds.push_back({key.a, key.b});
  }
  return links;
}

Shot::Shot(Take take)
    : balls(std::move(take.frame.balls)),
      pairs(find_pairs(balls, take.search)),
      step(take.frame.step),
      time(take.frame.time.value_or(0)),
      walls(std::move(take.walls)) {
  if (take.links) take_links(*take.links);
  if (!balls.clump.empty())
    std::erase_if(pairs, [&](Pair pair) {
      return balls.clump[pair.i] != 0 && balls.clump[pair.i] == balls.clump[pair.j];
    });
  io::wrap_into_cell(balls, PeriodicCell(take.search.domain));
  for (auto* column : {&balls.vx, &balls.vy, &balls.vz, &contacts}) column->resize(balls.size());
  for (std::size_t row = 0; row < balls.size(); ++row)
    speeds.push_back(length({balls.vx[row], balls.vy[row], balls.vz[row]}));
  for (const Pair pair : pairs) {
    ++contacts[pair.i];
    ++contacts[pair.j];
  }
  if (balls.size() == 0) return;
  bounds.emplace();
  for (std::size_t axis = 0; axis < 3; ++axis)
    std::tie(bounds->min[axis], bounds->max[axis]) = usual_extent(axis == 0   ? balls.x
                                                                  : axis == 1 ? balls.y
                                                                              : balls.z,
                                                                  balls.radius);
}

void Shot::take_links(const Links& links) {
  std::vector<Row> by_id(balls.size());
  std::iota(by_id.begin(), by_id.end(), 0);
  const auto id_at = [&](Row row) { return io::id_of(balls, row); };
  if (!std::ranges::is_sorted(balls.id)) std::ranges::sort(by_id, {}, id_at);
  const auto row_of = [&](Id id) {
    const auto found = std::ranges::lower_bound(by_id, id, {}, id_at);
    if (found == by_id.end() || id_at(*found) != id) throw Error("a contact names a ball that is not there");
    return *found;
  };
  // Hard balls that overlap need not push.
  double sum = 0;
  double loaded = 0;
  for (const Links::Force& force : links.forces)
    std::tie(sum, loaded) = std::pair(sum + force.size, loaded + (force.size > 0 ? 1 : 0));
  for (const auto [a, b, size] : links.forces) {
    const double over_mean = size * loaded / sum;
    if (over_mean >= 1 - 1e-9)
      chains.push_back({{row_of(a), row_of(b)}, static_cast<float>(io::chain_radius(over_mean))});
  }
  for (const auto [a, b] : links.bonds) bonds.push_back({row_of(a), row_of(b)});
}

Coloring Shot::best_coloring() const {
  // A frozen base often has a type of its own, and is no reason to hide the speeds.
  std::optional<std::uint32_t> first_type;
  for (std::size_t row = 0; row < balls.type.size(); ++row) {
    if (!balls.frozen.empty() && balls.frozen[row] != 0) continue;
    if (balls.type[row] != first_type.value_or(balls.type[row])) return Coloring::type;
    first_type = balls.type[row];
  }
  if (std::ranges::any_of(balls.clump, [](std::uint64_t clump) { return clump != 0; }))
    return Coloring::clump;
  for (const Coloring coloring : {Coloring::speed, Coloring::radius}) {
    const std::vector<double>& column = values(coloring);
    if (std::ranges::adjacent_find(column, std::not_equal_to()) != column.end()) return coloring;
  }
  return Coloring::contacts;
}

std::vector<walls::PlacedWall> placed_walls(std::span<const walls::MovingWall> walls) {
  std::vector<walls::PlacedWall> placed;
  for (const walls::MovingWall& wall : walls) {
    if (wall.is_present()) placed.push_back(wall.placed_as_surface());
  }
  return placed;
}

Camera::Camera(const Backdrop& backdrop, const std::optional<Box>& of_balls,
               std::span<const walls::PlacedWall> walls)
    : up(2), turn(0.55), tilt(0.35) {
  std::optional<Box> all = of_balls;
  for (const walls::PlacedWall& wall : walls) {
    if (wall.parts->plane() != nullptr) continue;
    for (const Triangle& triangle : triangles_of(wall, {})) {
      for (const Vec3 corner : triangle) all = joined(all.value_or(Box{corner, corner}), {corner, corner});
    }
  }
  bounds = all.value_or(Box{});
  if (bounds.min == bounds.max) bounds = grown(bounds, std::max(1.0, 0.001 * largest_component(bounds.max)));
  for (const std::size_t axis : {0U, 1U}) {
    if (std::abs(backdrop.gravity[axis]) > std::abs(backdrop.gravity[up])) up = axis;
  }
  up = backdrop.look.up.value_or(up);
  // A flat scene is seen from above.
  const Vec3 size = bounds.max - bounds.min;
  if (backdrop.gravity == Vec3{} && size[up] < 0.1 * std::min(size[(up + 1) % 3], size[(up + 2) % 3])) {
    turn = 0;
    tilt = std::numbers::pi / 2;
  }
}

std::array<Vec3, 3> Camera::axes() const {
  Vec3 right, toward_eye;
  right[(up + 1) % 3] = std::cos(turn);
  right[(up + 2) % 3] = std::sin(turn);
  toward_eye[(up + 1) % 3] = std::sin(turn) * std::cos(tilt);
  toward_eye[(up + 2) % 3] = -std::cos(turn) * std::cos(tilt);
  toward_eye[up] = std::sin(tilt);
  return {right, cross(toward_eye, right), toward_eye};
}

}  // namespace carom::command
