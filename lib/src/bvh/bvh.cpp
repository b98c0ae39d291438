#include "carom/bvh.hpp"

#include <string>

#include "bvh/bvh_impl.hpp"
#include "bvh/views.hpp"
#include "geometry/shape_limits.hpp"
#include "parallel/float_mode.hpp"

namespace carom {
namespace {

using bvh::ShapeIn;

template <class Shape>
constexpr const char* kPlural = std::same_as<Shape, Sphere> ? "balls"
                                : std::same_as<Shape, Box>  ? "boxes"
                                                            : "triangles";

bool is_valid(const Sphere& ball) { return is_point(ball.center) && is_length(ball.radius); }
bool is_valid(const Box& box) { return is_box(box); }
bool is_valid(const Triangle& triangle) { return std::ranges::all_of(triangle, is_point); }

void refuse(std::size_t row, const Sphere& ball) { check_ball(row, ball.center, ball.radius); }
void refuse(std::size_t row, const Box& box) { check_box(row, box); }
void refuse(std::size_t row, const Triangle& triangle) {
  check_shape("triangle " + std::to_string(row), triangle);
}

template <class View>
void check_shapes(const View& view, const PeriodicCell& cell, const parallel::Team& team) {
  if (view.size() > kMostRows) throw Error("a Bvh holds at most 2^32 - 1 shapes");
  if constexpr (requires { view.groups(); }) {
    if (!view.groups().group.empty() || !view.groups().mask.empty())
      throw Error("a Bvh does not keep groups or masks; give its queries a filter");
  }
  bvh::with_reader(view, [&](const auto& shape_of) {
    team.for_each_block(view.size(), parallel::kRowsToCopy,
                        [&](std::size_t begin, std::size_t end, std::size_t) {
                          const auto own_reader = shape_of;
                          std::size_t row = begin;
                          while (row < end && is_valid(own_reader(row))) ++row;
                          if (row < end) refuse(row, shape_of(row));
                          for (row = begin; row < end && !cell.is_open(); ++row)
                            cell.check_center(row, center_of(shape_of(row)));
                        });
  });
}

void check_ids(std::span<const Id> ids, std::size_t shapes, const parallel::Team& team) {
  if (ids.empty()) return;
  if (ids.size() != shapes)
    throw Error("there are " + std::to_string(ids.size()) + " ids for " + std::to_string(shapes) + " shapes");
  if (std::ranges::adjacent_find(ids, std::greater_equal()) == ids.end()) return;
  parallel::KeySort sorter;
  sorter.order(ids.size(), [&](std::size_t row) { return ids[row]; }, team);
  const std::span<const Id> sorted = sorter.keys();
  if (const auto repeated = std::ranges::adjacent_find(sorted); repeated != sorted.end())
    throw Error("the id " + std::to_string(*repeated) + " is there twice");
}

BvhOptions checked(const BvhOptions& options) {
  check_length("margin", options.margin);
  check_threads(options.threads);
  return options;
}

}  // namespace

Bvh::Impl::Impl(const BvhOptions& given)
    : options(checked(given)),
      rule({.strict = given.strict, .margin = given.margin}),
      cell(given.domain),
      team(given.threads) {}

template <class View>
void Bvh::Impl::build(const View& view, std::span<const Id> new_ids) {
  const parallel::StandardFloatMode mode;
  check_shapes(view, cell, team);
  check_ids(new_ids, view.size(), team);
  std::vector<Id> kept(new_ids.begin(), new_ids.end());
  shapes = bvh::with_reader(view, [&](const auto& shape_of) {
    return bvh::ShapeSet<ShapeIn<View>>(view.size(), shape_of, Lattice(cell), team);
  });
  ids = std::move(kept);
}

template <class View>
bool Bvh::Impl::refit(const View& view) {
  const parallel::StandardFloatMode mode;
  auto* set = std::get_if<bvh::ShapeSet<ShapeIn<View>>>(&shapes);
  if (set == nullptr || view.size() != size()) {
    const char* held =
        std::visit([]<class Shape>(const bvh::ShapeSet<Shape>&) { return kPlural<Shape>; }, shapes);
    throw Error("the tree holds " + std::to_string(size()) + " " + held + ", so it cannot be refitted to " +
                std::to_string(view.size()) + " " + kPlural<ShapeIn<View>> + "; build a new one");
  }
  check_shapes(view, cell, team);
  try {
    if (bvh::with_reader(view, [&](const auto& shape_of) { return set->refit(shape_of, team); }))
      return false;
    *set = {};
    build(view, ids);
    return true;
  } catch (const std::bad_alloc&) {
    *set = {};
    ids.clear();
    throw;
  }
}

/// The median of a sample of the lowest nodes, which are about twice as wide as a leaf.
double Bvh::Impl::typical_leaf_width() const {
  const bvh::Hierarchy& hierarchy =
      std::visit([](const auto& set) -> auto& { return set.tree().hierarchy(); }, shapes);
  std::array<double, 15> widths{};
  for (std::size_t k = 0; k < widths.size(); ++k) {
    const bvh::Node& node = hierarchy.nodes[(k + 1) * hierarchy.nodes.size() / (widths.size() + 1)];
    const auto& hull = node.hull;
    widths[k] = std::max({hull[3] - hull[0], hull[4] - hull[1], hull[5] - hull[2]}) /
                hierarchy.frames[node.frame].scale;
  }
  std::ranges::sort(widths);
  return 0.4 * widths[widths.size() / 2];
}

Bvh::Bvh(const BvhOptions& options) {
  const parallel::StandardFloatMode mode;
  impl_ = std::make_unique<Impl>(options);
}

Bvh::Bvh(const BallView& balls, const BvhOptions& options) : Bvh(balls, {}, options) {}
Bvh::Bvh(const BoxView& boxes, const BvhOptions& options) : Bvh(boxes, {}, options) {}
Bvh::Bvh(std::span<const Triangle> triangles, const BvhOptions& options) : Bvh(triangles, {}, options) {}

Bvh::Bvh(const BallView& balls, std::span<const Id> ids, const BvhOptions& options) : Bvh(options) {
  impl_->build(balls, ids);
}
Bvh::Bvh(const BoxView& boxes, std::span<const Id> ids, const BvhOptions& options) : Bvh(options) {
  impl_->build(boxes, ids);
}
Bvh::Bvh(std::span<const Triangle> triangles, std::span<const Id> ids, const BvhOptions& options)
    : Bvh(options) {
  impl_->build(triangles, ids);
}

Bvh::Bvh(Bvh&&) noexcept = default;
Bvh& Bvh::operator=(Bvh&&) noexcept = default;
Bvh::~Bvh() = default;

bool Bvh::refit(const BallView& balls) { return impl_->refit(balls); }
bool Bvh::refit(const BoxView& boxes) { return impl_->refit(boxes); }
bool Bvh::refit(std::span<const Triangle> triangles) { return impl_->refit(triangles); }

bool Bvh::refit_with_ids(const BallView& balls, std::span<const Id> ids) {
  if (ids.empty() || impl_->shapes.index() != 0 || std::ranges::equal(ids, impl_->ids)) return refit(balls);
  impl_->build(balls, ids);
  return true;
}

std::size_t Bvh::size() const { return impl_->size(); }
const BvhOptions& Bvh::options() const { return impl_->options; }

}  // namespace carom
