#pragma once

#include <span>

#include "bvh/images.hpp"
#include "bvh/tree.hpp"
#include "query/kinds.hpp"

namespace carom::bvh {

/// No point of a shape is farther than this from its center.
inline double reach_of(const Sphere& ball) { return ball.radius; }
inline double reach_of(const Box& box) { return 0.5 * length(box.max - box.min); }
inline double reach_of(const Triangle& triangle) {
  const Vec3 center = center_of(triangle);
  return std::max({length(triangle[0] - center), length(triangle[1] - center), length(triangle[2] - center)});
}

template <class Query, class IdAt, class ShapeAt>
void offer_all(Query& query, std::span<const Slot> slots, const IdAt& id_at, const ShapeAt& shape_at) {
  if constexpr (std::same_as<Query, query::Nearest>) {
    query.offer_all(slots, id_at, shape_at);
  } else {
    for (const Slot slot : slots) query.offer(id_at(slot), shape_at(slot));
  }
}

/// A tree of a user's shapes, in open or periodic space, that serves each kind of query. It trusts its
/// caller.
template <class Shape>
class ShapeSet {
 public:
  ShapeSet() = default;

  template <class ShapeOf>
  ShapeSet(std::size_t count, const ShapeOf& shape_of, const Lattice& lattice, const parallel::Team& team)
      : lattice_(lattice) {
    if (lattice.is_open()) {
      tree_ = Tree<Shape>(count, shape_of, team);
      return;
    }
    const auto given_of = [&](std::size_t row) { return given_near({}, shape_of(row)); };
    tree_ = Tree<Shape>(count, [&](std::size_t row) { return home_of(given_of(row)); }, team);
    given_.reset(count);
    keep_given(given_of, team);
  }

  /// As Tree::refit. A shape that has been wrapped around the cell keeps its home.
  template <class ShapeOf>
  [[nodiscard]] bool refit(const ShapeOf& shape_of, const parallel::Team& team) {
    if (lattice_.is_open()) return tree_.refit(shape_of, team);
    keep_given(
        [&](std::size_t row) { return given_near(center_of(tree_.shape(tree_.slot(row))), shape_of(row)); },
        team);
    return tree_.refit([&](std::size_t row) { return home_of(given_[tree_.slot(row)]); }, team);
  }

  const Tree<Shape>& tree() const { return tree_; }

  /// `ids` are by row, or empty if rows are ids.
  template <class Query>
  void search(Query& query, std::span<const Id> ids) const {
    if (tree_.size() == 0) return;
    if (lattice_.is_open())
      return walk(query, ids, {},
                  [shapes = &tree_.shape(0)](Slot slot) -> const Shape& { return shapes[slot]; });
    const Vec3 anchor = query.move_to_origin();
    const auto search_image = [&](const Images::Image& image) {
      walk(query, ids, image, [&](Slot slot) {
        const Vec3 shift = image.shift - given_[slot].shift;
        return moved(given_[slot].shape, [&](Vec3 point) {
          return std::same_as<Shape, Triangle> ? lattice_.moved_corner(point, shift) - anchor
                                               : lattice_.moved(point - anchor, shift);
        });
      });
      if constexpr (kIsNearest<Query>) query.expect_images();
      return query.worst_score();
    };
    Images images(lattice_, homes_, anchor, search_image);
    if constexpr (std::derived_from<Query, query::AlongPath>) {
      images.along(query.flight(), std::same_as<Query, query::FirstHit>);
    } else if constexpr (std::same_as<Query, query::Overlap<Box>>) {
      images.around(query.core(), query.worst_score());
    } else {
      images.nearest(query.worst_score(), std::same_as<Shape, Sphere>);
    }
  }

 private:
  template <class Query>
  static constexpr bool kIsNearest = std::same_as<Query, query::Nearest>;

  /// A shape as the user has it, and the shift from its home to there.
  struct Given {
    Shape shape;
    Vec3 shift;
  };

  Given given_near(Vec3 home, const Shape& shape) const {
    return {shape, lattice_.nearest_shift(center_of(shape) - home)};
  }
  Shape home_of(const Given& given) const {
    return moved(given.shape, [&](Vec3 point) { return lattice_.moved(point, -given.shift); });
  }

  template <class GivenOf>
  void keep_given(const GivenOf& given_of, const parallel::Team& team) {
    homes_ = parallel::merge_blocks(
        tree_.size(), parallel::kRowsToCopy, team, [&](std::size_t begin, std::size_t end) {
          Homes homes;
          for (std::size_t row = begin; row < end; ++row) {
            const Given& given = given_[tree_.slot(row)] = given_of(row);
            const Vec3 center = center_of(home_of(given));
            const Vec3 steps = lattice_.in_steps(center);
            homes.add(
                {{center, center}, {steps, steps}, reach_of(given.shape), lattice_.size_of(given.shift)});
          }
          return homes;
        });
  }

  /// Offers the query `shape_at(slot)` for the slots that it may reach in one image.
  template <class Query, class ShapeAt>
  void walk(Query& query, std::span<const Id> ids, const Images::Image& image,
            const ShapeAt& shape_at) const {
    const auto id_at = [&, rows = tree_.rows().data()](Slot slot) {
      return ids.empty() ? rows[slot] : ids[rows[slot]];
    };
    const auto receive = [&](std::span<const Slot> slots) {
      offer_all(query, slots, id_at, shape_at);
      return query.worst_score();
    };
    if constexpr (kIsNearest<Query>) {
      walk_outward(
          tree_.walk(query.worst_score(), std::min(query.count(), kMostInBunch), receive, image.blur),
          query.point() + image.anchor, query.to());
    } else if constexpr (std::derived_from<Query, query::AlongPath>) {
      const Flight& flight = query.flight();
      walk_along(tree_.walk(query.worst_score(), 1, receive, image.blur),
                 flight.from(flight.ball().center + image.anchor));
    } else {
      const Box core = moved(query.core(), [&](Vec3 corner) { return corner + image.anchor; });
      walk_around(tree_.walk(query.worst_score(), kMostInBunch, receive, image.blur), core);
    }
  }

  Lattice lattice_;
  /// Of the homes, in a periodic domain.
  Tree<Shape> tree_;
  /// By slot.
  parallel::Buffer<Given> given_;
  Homes homes_;
};

}  // namespace carom::bvh
