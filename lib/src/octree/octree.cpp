#include "carom/octree.hpp"

#include <limits>
#include <string>

#include "carom/error.hpp"
#include "geometry/limits.hpp"
#include "octree/octree_impl.hpp"
#include "parallel/float_mode.hpp"

namespace carom {
namespace {

/// Walks recurse, and this many levels fit any thread's stack.
constexpr int kDeepestLimit = 1024;

void check_option(const std::string& name, int value, int least, int most) {
  if (least <= value && value <= most) return;
  throw Error(name + " is " + std::to_string(value) + "; it must be from " + std::to_string(least) + " to " +
              std::to_string(most));
}

OctreeOptions checked_options(const OctreeOptions& options) {
  const parallel::StandardFloatMode mode;
  check_length("margin", options.margin);
  check_threads(options.threads);
  check_option("split_above", options.split_above, 1, std::numeric_limits<int>::max());
  check_option("merge_below", options.merge_below, 1, options.split_above);
  check_option("max_depth", options.max_depth, 0, kDeepestLimit);
  return options;
}

}  // namespace

octree::Item Octree::Impl::item_of(Id id) const {
  if (const auto item = balls.find(id)) return *item;
  throw Error("ball " + std::to_string(id) + " is not in the octree");
}

Octree::Octree(const OctreeOptions& options) : impl_(std::make_unique<Impl>(checked_options(options))) {}

Octree::Octree(const BallView& balls, const OctreeOptions& options) : Octree(balls, {}, options) {}

Octree::Octree(const BallView& balls, std::span<const Id> ids, const OctreeOptions& options)
    : Octree(options) {
  const parallel::StandardFloatMode mode;
  if (!ids.empty() && ids.size() != balls.size()) {
    throw Error("there are " + std::to_string(ids.size()) + " ids for " + std::to_string(balls.size()) +
                " balls");
  }
  if (!balls.groups().group.empty() || !balls.groups().mask.empty()) {
    throw Error("an Octree does not keep groups or masks; use a Detector with Method::octree");
  }
  check_balls(balls);
  impl_->balls.assign(balls, ids, impl_->rule);
}

Octree::Octree(Octree&&) noexcept = default;
Octree& Octree::operator=(Octree&&) noexcept = default;
Octree::~Octree() = default;

void Octree::insert(Id id, const Sphere& ball) {
  const parallel::StandardFloatMode mode;
  check_ball(id, ball.center, ball.radius);
  if (contains(id)) throw Error("ball " + std::to_string(id) + " is already in the octree");
  if (size() == kMostRows) throw Error("the octree is at its limit of 2^32 - 1 balls");
  impl_->balls.insert(id, ball, impl_->rule);
}

void Octree::move(Id id, Vec3 center) { replace(id, {center, ball(id).radius}); }

void Octree::replace(Id id, const Sphere& ball) {
  const parallel::StandardFloatMode mode;
  check_ball(id, ball.center, ball.radius);
  impl_->balls.move(impl_->item_of(id), ball, impl_->rule);
}

void Octree::remove(Id id) {
  const parallel::StandardFloatMode mode;
  impl_->balls.remove(impl_->item_of(id));
}

std::size_t Octree::size() const { return impl_->balls.size(); }
bool Octree::contains(Id id) const { return impl_->balls.find(id).has_value(); }
Sphere Octree::ball(Id id) const { return impl_->balls.sphere(impl_->item_of(id)); }
const OctreeOptions& Octree::options() const { return impl_->options; }

}  // namespace carom
