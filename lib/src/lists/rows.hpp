#pragma once

#include <memory>

#include "carom/neighbor_list.hpp"
#include "parallel/buffer.hpp"

namespace carom::lists {

/// Compressed rows.
struct Rows {
  parallel::Buffer<std::uint64_t> starts;
  parallel::Buffer<Row> neighbors;
};

/// A part of a list that a host may hold on to.
template <class Part>
class Holdable {
 public:
  const Part& operator*() const { return *part_; }
  const Part* operator->() const { return part_.get(); }
  std::shared_ptr<const Part> hold() const { return part_; }
  bool is_held() const { return part_.use_count() > 1; }

  /// To write anew. It is the same memory, unless that is held.
  Part& renew() {
    if (is_held()) part_ = std::make_shared<Part>();
    return *part_;
  }

 private:
  std::shared_ptr<Part> part_ = std::make_shared<Part>();
};

inline Shift to_shift(Vec3 whole) {
  return {static_cast<std::int32_t>(whole.x), static_cast<std::int32_t>(whole.y),
          static_cast<std::int32_t>(whole.z)};
}
inline Vec3 to_vector(Shift shift) { return {1.0 * shift[0], 1.0 * shift[1], 1.0 * shift[2]}; }
inline Shift operator+(Shift a, Shift b) { return {a[0] + b[0], a[1] + b[1], a[2] + b[2]}; }
inline Shift operator-(Shift a, Shift b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }

}  // namespace carom::lists
