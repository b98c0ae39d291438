#include "carom/bodies.hpp"

#include <utility>

#include "bodies/part_hits.hpp"
#include "bodies/part_pairs.hpp"
#include "carom/detector.hpp"
#include "geometry/shape_limits.hpp"
#include "parallel/float_mode.hpp"
#include "query/batch.hpp"
#include "query/flight.hpp"

namespace carom {
namespace {

Sweep checked_sweep(const Ray& ray) {
  check_path("ray", ray);
  return as_sweep(ray);
}

Sweep checked_sweep(const Sweep& sweep) {
  check_path("sweep", sweep);
  return sweep;
}

template <class Path>
std::optional<PartHit> first_hit_on(const bodies::BodySet& set, const Path& path,
                                    const Bodies::Filter& accept) {
  const parallel::StandardFloatMode mode;
  return bodies::first_part_hit(set, checked_sweep(path), [&](Id id) { return !accept || accept(id); });
}

template <class Path>
std::vector<PartHit> all_hits_on(const bodies::BodySet& set, const Path& path) {
  const parallel::StandardFloatMode mode;
  return bodies::all_part_hits(set, checked_sweep(path));
}

template <class Path>
auto first_hit_of_each(const bodies::BodySet& set, std::span<const Path> paths, int threads,
                       const Bodies::BatchFilter& accept) {
  return query::Batch<Path>{paths, parallel::Team(threads)}.answer_each([&](std::size_t k) {
    return bodies::first_part_hit(set, checked_sweep(paths[k]),
                                  [&](Id id) { return !accept || accept(k, id); });
  });
}

template <class Path>
auto all_hits_of_each(const bodies::BodySet& set, std::span<const Path> paths, int threads) {
  return query::Batch<Path>{paths, parallel::Team(threads)}.answer_each(
      [&](std::size_t k) { return bodies::all_part_hits(set, checked_sweep(paths[k])); });
}

}  // namespace

struct Bodies::Impl {
  // Hulls hold the margin already, and must be paired even where they only touch.
  explicit Impl(const SearchOptions& given)
      : options(given),
        hull_detector({.method = given.method, .threads = given.threads, .max_pairs = given.max_pairs}),
        team(given.threads),
        set(given.margin) {}

  SearchOptions options;
  Detector hull_detector;
  parallel::Team team;
  bodies::BodySet set;
};

Bodies::Bodies(const SearchOptions& options) {
  const parallel::StandardFloatMode mode;
  check_length("margin", options.margin);
  check_open("bodies", options.domain);
  impl_ = std::make_unique<Impl>(options);
}

Bodies::Bodies(Bodies&&) noexcept = default;
Bodies& Bodies::operator=(Bodies&&) noexcept = default;
Bodies::~Bodies() = default;

void Bodies::insert(Id id, std::vector<Part> parts, const Pose& pose) {
  const parallel::StandardFloatMode mode;
  impl_->set.insert(id, std::move(parts), pose);
}

void Bodies::move(Id id, const Pose& pose) {
  const parallel::StandardFloatMode mode;
  impl_->set.move(id, pose);
}

void Bodies::remove(Id id) {
  const parallel::StandardFloatMode mode;
  impl_->set.remove(id);
}

std::size_t Bodies::size() const { return impl_->set.hulls().size(); }
bool Bodies::contains(Id id) const { return impl_->set.contains(id); }
std::span<const Part> Bodies::parts(Id id) const { return impl_->set.at(id).parts; }
Pose Bodies::pose(Id id) const { return impl_->set.at(id).placement.pose; }
Box Bodies::hull(Id id) const { return impl_->set.at(id).placement.hull; }

std::vector<PartPair> Bodies::pairs() {
  const parallel::StandardFloatMode mode;
  const std::span<const Pair> hull_pairs = impl_->hull_detector.pairs(BoxView(impl_->set.hulls()));
  return bodies::touching_parts(impl_->set, hull_pairs, impl_->options, impl_->team);
}

std::optional<PartHit> Bodies::first_hit(const Ray& ray, const Filter& accept) const {
  return first_hit_on(impl_->set, ray, accept);
}

std::optional<PartHit> Bodies::first_hit(const Sweep& sweep, const Filter& accept) const {
  return first_hit_on(impl_->set, sweep, accept);
}

std::vector<PartHit> Bodies::all_hits(const Ray& ray) const { return all_hits_on(impl_->set, ray); }
std::vector<PartHit> Bodies::all_hits(const Sweep& sweep) const { return all_hits_on(impl_->set, sweep); }

std::vector<std::optional<PartHit>> Bodies::first_hit(std::span<const Ray> rays,
                                                      const BatchFilter& accept) const {
  return first_hit_of_each(impl_->set, rays, impl_->options.threads, accept);
}

std::vector<std::optional<PartHit>> Bodies::first_hit(std::span<const Sweep> sweeps,
                                                      const BatchFilter& accept) const {
  return first_hit_of_each(impl_->set, sweeps, impl_->options.threads, accept);
}

std::vector<std::vector<PartHit>> Bodies::all_hits(std::span<const Ray> rays) const {
  return all_hits_of_each(impl_->set, rays, impl_->options.threads);
}

std::vector<std::vector<PartHit>> Bodies::all_hits(std::span<const Sweep> sweeps) const {
  return all_hits_of_each(impl_->set, sweeps, impl_->options.threads);
}

}  // namespace carom
