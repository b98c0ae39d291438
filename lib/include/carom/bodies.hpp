#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "carom/balls.hpp"
#include "carom/detail/empty_braces.hpp"
#include "carom/export.h"
#include "carom/pose.hpp"
#include "carom/ray.hpp"
#include "carom/search_options.hpp"
#include "carom/shapes.hpp"

namespace carom {

/// A ball or a box in its body's own coordinates. A box turns with its body, and is tested as the true
/// oriented box.
using Part = std::variant<Sphere, Box>;

/// Two parts that touch, each by its place in its body's list. `a` is the lower id.
struct PartPair {
  Id a = 0;
  Id b = 0;
  std::size_t part_a = 0;
  std::size_t part_b = 0;

  friend constexpr auto operator<=>(const PartPair&, const PartPair&) = default;
};

/// A Hit in world coordinates, and the body and the part that were hit.
struct PartHit {
  Id id = 0;
  std::size_t part = 0;
  double time = 0;
  Vec3 point{};
  Vec3 normal{};

  friend constexpr bool operator==(const PartHit&, const PartHit&) = default;
};

/// Rigid groups of balls and boxes. Each has a hull, an axis-aligned box that is tested before its parts and
/// never hides a hit. Results depend on neither the thread count nor the order of insertion.
///
/// Any number of threads may call the const members at once, while no other member runs. A number out of
/// range or a wrong id throws Error and changes nothing.
class CAROM_API Bodies {
 public:
  /// Says whether a body can be hit: an arrow should not hit its archer.
  using Filter = std::function<bool(Id)>;
  /// The same for each path of a batch. It is called from several threads at once.
  using BatchFilter = std::function<bool(std::size_t query, Id)>;

  /// Rays and sweeps ignore `strict` and `margin`. `max_pairs` limits pairs of hulls and of parts alike.
  /// Throws Error for a periodic domain.
  explicit Bodies(const SearchOptions& options = {});
  explicit Bodies(detail::EmptyBraces /*defaults*/) : Bodies() {}
  Bodies(Bodies&&) noexcept;
  Bodies& operator=(Bodies&&) noexcept;
  ~Bodies();

  /// Adds a body of one part or more, under a new id.
  void insert(Id id, std::vector<Part> parts, const Pose& pose = {});
  void move(Id id, const Pose& pose);
  void remove(Id id);
  void remove(detail::EmptyBraces) = delete;

  std::size_t size() const;
  bool contains(Id id) const;
  /// Valid until the body is removed.
  std::span<const Part> parts(Id id) const;
  Pose pose(Id id) const;
  /// Holds every part, with room for the margin and for rounding.
  Box hull(Id id) const;

  /// The parts of different bodies that touch, ascending.
  std::vector<PartPair> pairs();

  /// The earliest hit. Ties go to the lowest id, then to the lowest part.
  std::optional<PartHit> first_hit(const Ray& ray, const Filter& accept = {}) const;
  std::optional<PartHit> first_hit(const Sweep& sweep, const Filter& accept = {}) const;

  /// The first touch of every part on the way, ascending by time, id and part.
  std::vector<PartHit> all_hits(const Ray& ray) const;
  std::vector<PartHit> all_hits(const Sweep& sweep) const;

  /// The same for many paths, in parallel. Answer k is for path k.
  std::vector<std::optional<PartHit>> first_hit(std::span<const Ray> rays,
                                                const BatchFilter& accept = {}) const;
  std::vector<std::optional<PartHit>> first_hit(std::span<const Sweep> sweeps,
                                                const BatchFilter& accept = {}) const;
  std::vector<std::vector<PartHit>> all_hits(std::span<const Ray> rays) const;
  std::vector<std::vector<PartHit>> all_hits(std::span<const Sweep> sweeps) const;

 private:
  struct CAROM_PRIVATE Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace carom
