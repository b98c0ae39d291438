// Lists in cells of any shape and size.
#include <gtest/gtest.h>

#include <algorithm>
#include <numbers>

#include "carom/error.hpp"
#include "carom/neighbor_list.hpp"
#include "error_message.hpp"
#include "scatter.hpp"

namespace carom::test {
namespace {

struct Entry {
  Row i, j;
  Shift shift;

  friend auto operator<=>(const Entry&, const Entry&) = default;
};

Vec3 plus_edges(Vec3 point, Vec3 counts, const Cell& cell) {
  for (std::size_t k = 0; k < 3; ++k)
    point[k] = ((point[k] + counts.z * cell.c[k]) + counts.y * cell.b[k]) + counts.x * cell.a[k];
  return point;
}

Vec3 offset_of(const BallView& first, const BallView& second, const Entry& entry, const Cell& cell) {
  const Vec3 from = first.center(entry.i);
  const Vec3 to = second.center(entry.j);
  return plus_edges({to.x - from.x, to.y - from.y, to.z - from.z},
                    {1.0 * entry.shift[0], 1.0 * entry.shift[1], 1.0 * entry.shift[2]}, cell);
}

double square_of(Vec3 d) { return (d.x * d.x + d.y * d.y) + d.z * d.z; }

std::vector<Shift> shifts_up_to(int most, const Cell& cell) {
  const auto along = [=](Vec3 edge) { return edge == Vec3{} ? 0 : most; };
  std::vector<Shift> shifts;
  for (int a = -along(cell.a); a <= along(cell.a); ++a) {
    for (int b = -along(cell.b); b <= along(cell.b); ++b) {
      for (int c = -along(cell.c); c <= along(cell.c); ++c) shifts.push_back({a, b, c});
    }
  }
  return shifts;
}

/// Tries every shift up to one that no entry has.
std::vector<Entry> entries_by_definition(const BallView& first, const BallView* second, const Cell& cell,
                                         const NeighborListOptions& options) {
  constexpr int kMost = 9;
  const BallView& others = second != nullptr ? *second : first;
  const std::vector<Shift> shifts = shifts_up_to(kMost, cell);
  std::vector<Entry> entries;
  for (Row k = 0; k < first.size() * others.size(); ++k) {
    const auto i = static_cast<Row>(k / others.size());
    const auto j = static_cast<Row>(k % others.size());
    const double r = first.radius()[i];
    const double s = others.radius()[j];
    const double reach = options.cutoff > 0            ? options.cutoff
                         : options.radii == Radii::sum ? r + s
                                                       : std::max(r, s);
    for (const Shift shift : shifts) {
      const Entry entry{i, j, shift};
      const auto order = entry <=> Entry{i, i, {}};
      const bool is_wanted = second != nullptr || (options.full ? std::is_neq(order) : std::is_gt(order));
      if (is_wanted && square_of(offset_of(first, others, entry, cell)) <= reach * reach)
        entries.push_back(entry);
    }
  }
  EXPECT_TRUE(std::ranges::none_of(entries, [](const Entry& entry) {
    return std::ranges::max(entry.shift) == kMost || std::ranges::min(entry.shift) == -kMost;
  }));
  return entries;
}

/// Checks their offsets and distances on the way.
std::vector<Entry> entries_of(const NeighborList& list, const BallView& first, const BallView& second,
                              const Cell& cell) {
  std::vector<Entry> entries;
  std::size_t wrong = 0;
  for (Row i = 0; i < list.size(); ++i) {
    for (std::size_t k = list.starts()[i]; k < list.starts()[i + 1]; ++k) {
      const Vec3 offset =
          offset_of(first, second, entries.emplace_back(Entry{i, list.rows()[k], list.shifts()[k]}), cell);
      wrong += list.offsets()[k] != offset || list.distances()[k] != std::sqrt(square_of(offset)) ? 1 : 0;
    }
  }
  EXPECT_EQ(wrong, 0U);
  EXPECT_TRUE(std::ranges::is_sorted(entries));
  return entries;
}

/// Skewed, of either hand, and open along some edges.
Cell random_cell(Scatter& random) {
  std::array<Vec3, 3> edges;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    edges[axis] = random.in_cube({-0.5, -0.5, -0.5}, 1);
    edges[axis][axis] = random.between(1.5, 4) * (random.below(2) == 0 ? 1 : -1);
    if (random.below(4) == 0) edges[axis] = {};
  }
  std::swap(edges[0], edges[random.below(3)]);
  return {edges[0], edges[1], edges[2]};
}

NeighborListOptions with_geometry(NeighborListOptions options) {
  options.shifts = options.offsets = options.distances = true;
  return options;
}

TEST(SmallCells, EveryImageInReachIsListedOnceInOrder) {
  for (std::uint64_t seed = 0; seed < 48; ++seed) {
    Scatter scene(seed);
    Scatter other(seed + 100);
    const Cell cell = random_cell(scene);
    for (std::size_t count = 1 + scene.below(7); count > 0; --count)
      scene.add(scene.in_cube({-2, -2, -2}, 4), scene.between(0, 2));
    for (std::size_t count = scene.below(5); count > 0; --count)
      other.add(other.in_cube({-2, -2, -2}, 4), other.between(0, 2));
    const BallView second = other.balls;
    NeighborListOptions options = with_geometry({.full = seed % 2 == 0,
                                                 .cutoff = seed % 3 == 0 ? 3.5 : 0,
                                                 .radii = seed % 3 == 1 ? Radii::larger : Radii::sum});
    const std::vector<Entry> within = entries_by_definition(scene.balls, nullptr, cell, options);
    const std::vector<Entry> between = entries_by_definition(scene.balls, &second, cell, options);
    for (const Method method : kEveryMethod) {
      options.search.method = method;
      NeighborList list(options);
      list.set_cell(cell);
      list.update(scene.balls);
      EXPECT_TRUE(entries_of(list, scene.balls, scene.balls, cell) == within) << seed;
      list.update_between(scene.balls, second);
      EXPECT_TRUE(entries_of(list, scene.balls, second, cell) == between) << seed;
    }
  }
}

TEST(SmallCells, ASkinOutlastsWrappingAndAChangingCell) {
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    Scatter scene(seed);
    Cell cell = random_cell(scene);
    Balls& balls = scene.balls;
    for (int k = 0; k < 4; ++k) scene.add(scene.in_cube({-1, -1, -1}, 2), 0);
    std::vector<Vec3> wraps(balls.size());
    const NeighborListOptions options = with_geometry({.skin = 0.4, .full = seed % 2 == 0, .cutoff = 2.5});
    NeighborList list(options);
    int searches = 0;
    for (int step = 0; step < 30; ++step) {
      const auto strained = [shear = scene.between(-0.004, 0.008)](Vec3 v) {
        return Vec3{0.996 * v.x + shear * v.y, 0.997 * v.y, v.z};
      };
      cell = {strained(cell.a), strained(cell.b), strained(cell.c)};
      for (std::size_t row = 0; row < balls.size(); ++row) {
        const Vec3 wrap{1.0 * static_cast<double>(scene.below(2)), 0,
                        -1.0 * static_cast<double>(scene.below(2))};
        const Vec3 center = plus_edges(strained(BallView(balls).center(row)),
                                       {wrap.x - wraps[row].x, 0, wrap.z - wraps[row].z}, cell);
        wraps[row] = wrap;
        std::tie(balls.x[row], balls.y[row], balls.z[row]) =
            std::tuple(center.x + scene.between(-0.01, 0.01), center.y, center.z);
      }
      list.set_cell(cell);
      searches += list.update(balls) ? 1 : 0;
      ASSERT_TRUE(std::ranges::includes(entries_of(list, balls, balls, cell),
                                        entries_by_definition(balls, nullptr, cell, options)))
          << seed << ' ' << step;
    }
    EXPECT_LT(searches, 8);
  }
}

TEST(SmallCells, AVerySkewedCellHasTheNeighborsOfItsLattice) {
  const std::array<double, 1> zero{};
  const Cell cell{{1, 0, 0}, {700, 1, 0}, {-300, 200, 1}};
  NeighborList list(with_geometry({.full = true, .cutoff = 2}));
  list.set_cell(cell);
  const BallView atom = BallView::from_points(zero, zero, zero);
  list.update(atom);
  EXPECT_EQ(entries_of(list, atom, atom, cell).size(), 6U + 12 + 8 + 6);
  EXPECT_LT(list.stats().pair_tests, 1000U);
}

TEST(SmallCells, WhatIsHeldDoesNotChange) {
  std::vector<double> x{0.25, 0.5};
  NeighborList list(
      with_geometry({.skin = 0.125, .search = {.domain = {.period = {2, 0, 0}}}, .cutoff = 0.5}));
  list.update({x, 0, 0, 0});
  const std::shared_ptr<const void> held = list.hold();
  const auto [rows, shifts, distances] = std::tuple(list.rows(), list.shifts(), list.distances());
  x[1] = 2.515625;
  EXPECT_FALSE(list.update({x, 0, 0, 0}));
  EXPECT_EQ(list.shifts()[0], (Shift{-1, 0, 0}));
  EXPECT_EQ(list.distances()[0], 0.265625);
  x = {0, 1, 0};
  EXPECT_TRUE(list.update({x, 0, 0, 0}));
  EXPECT_EQ(rows[0], 1U);
  EXPECT_EQ(shifts[0], Shift{});
  EXPECT_EQ(distances[0], 0.25);
}

TEST(SmallCells, RefusalsNameTheirCause) {
  const std::vector<double> x{0, 0.25, 1e10};
  const auto refusal = [&](const NeighborListOptions& options, const Cell& cell, std::size_t count) {
    return error_message([&] {
      NeighborList list(options);
      list.set_cell(cell);
      list.update({Column(x.data(), count), 0, 0, 0});
      list.offsets();
    });
  };
  const Cell cube{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  for (const auto& [message, words] :
       {std::pair(refusal({.cutoff = 0.5}, cube, 2), "ask for shifts"),
        {refusal({.cutoff = 0.4}, cube, 2), "set offsets"},
        {refusal({.cutoff = 1e4, .shifts = true}, cube, 2), "same units"},
        {refusal({.cutoff = 1, .shifts = true}, cube, 3), "ball 2 is more than 2^28 periods"},
        {refusal({.search = {.max_pairs = 9}, .cutoff = 2, .shifts = true}, cube, 2), "raise max_pairs"},
        {refusal({.cutoff = 1, .radii = Radii::larger}, cube, 2), "takes the place of the radii"},
        {refusal({}, {{1, 0, 0}, {0, 1, 0}, {1, 1, 0}}, 2), "plane of the others"},
        {refusal({}, {{1, 0, std::nan("")}}, 2), "edge a z is nan"}})
    EXPECT_NE(message.find(words), std::string::npos) << message;
}

}  // namespace
}  // namespace carom::test
