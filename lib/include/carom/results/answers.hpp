#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <utility>

#include "carom/balls.hpp"
#include "carom/vec3.hpp"

namespace carom {

/// A Hit, and the ball or other shape that was hit.
struct BallHit {
  Id id = 0;
  double time = 0;
  Vec3 point{};
  Vec3 normal{};

  friend constexpr bool operator==(const BallHit&, const BallHit&) = default;
};

/// What the distance from a point to a shape is measured to.
enum class DistanceTo : unsigned char {
  surface,  ///< Negative inside a ball or box.
  center,   ///< The middle of a box, and the mean of a triangle's corners.
};

struct NearBall {
  Id id = 0;
  double distance = 0;

  friend constexpr bool operator==(const NearBall&, const NearBall&) = default;
};

/// A distance that leaves nothing out.
inline constexpr double kAnyDistance = std::numeric_limits<double>::infinity();

/// The answers to a batch of queries, as compressed rows. Copies share them, and they outlive the tree.
template <class Item>
class Answers {
 public:
  Answers() = default;
  /// `owner` keeps the two arrays alive.
  Answers(std::span<const std::uint64_t> starts, std::span<const Item> items,
          std::shared_ptr<const void> owner)
      : starts_(starts), items_(items), owner_(std::move(owner)) {}

  /// The number of queries.
  std::size_t size() const { return starts_.size() - 1; }
  std::span<const Item> operator[](std::size_t query) const {
    return items_.subspan(starts_[query], starts_[query + 1] - starts_[query]);
  }

  /// Answer k is items()[starts()[k]] up to but not including items()[starts()[k + 1]].
  std::span<const std::uint64_t> starts() const { return starts_; }
  std::span<const Item> items() const { return items_; }

  auto begin() const { return Iterator{this, 0}; }
  auto end() const { return Iterator{this, size()}; }

 private:
  struct Iterator {
    using value_type = std::span<const Item>;
    using difference_type = std::ptrdiff_t;

    const Answers* answers;
    std::size_t query;

    value_type operator*() const { return (*answers)[query]; }
    Iterator& operator++() { return *this = {answers, query + 1}; }
    Iterator operator++(int) { return {answers, query++}; }
    friend bool operator==(const Iterator&, const Iterator&) = default;
  };

  static constexpr std::uint64_t kZero = 0;

  std::span<const std::uint64_t> starts_{&kZero, 1};
  std::span<const Item> items_;
  std::shared_ptr<const void> owner_;
};

}  // namespace carom
