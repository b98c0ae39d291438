#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "view/shot.hpp"

namespace carom::command {

/// The frames of a page, thinned out as they come so that a browser can hold them.
class Reel {
 public:
  struct ShownWall {
    std::shared_ptr<const std::vector<float>> triangles;
    std::array<Vec3, 3> axes;
    Vec3 shift;
  };

  /// Lengths are floats, from origin() and in units of unit().
  struct Frame {
    std::uint64_t number;
    std::optional<std::uint64_t> step;
    double time;
    std::size_t all_balls;
    std::vector<float> balls{};  ///< Rows of x, y, z, radius, speed and contacts.
    std::vector<Id> ids{};
    std::vector<Row> pairs{};
    std::vector<float> cubes{};  ///< Rows of two corners.
    /// Each is empty where no ball has anything but the default.
    std::vector<std::uint32_t> types{};
    std::vector<std::uint64_t> clumps{};
    std::vector<float> chains{};  ///< Rows of two rows and a Stick's radius.
    std::vector<Row> bonds{};
    /// A frame of an earlier page has the first kind, and any other the second.
    std::optional<std::vector<ShownWall>> walls{};
    std::vector<walls::PlacedWall> placed{};

    std::size_t bytes() const {
      return 4 * (balls.size() + 2 * ids.size() + pairs.size() + cubes.size() + types.size() +
                  2 * clumps.size() + chains.size() + bonds.size());
    }
  };

  /// What a page keeps of a reel.
  struct Saved {
    std::vector<Frame> frames{};
    std::uint64_t stride = 1;
    Vec3 origin{};
    double unit = 1;
    Box bounds{};
  };

  Reel() = default;
  /// Goes on after the frames from before a step.
  Reel(Saved saved, std::uint64_t step);

  /// Whether the next frame would be kept, if it were not the last. One that is not may be passed over.
  bool wants_next() const { return offered_ % stride_ == 0; }
  void pass_over() { ++offered_; }
  void add(const Shot& shot);

  const std::vector<Frame>& frames() const { return frames_; }
  const std::optional<Box>& bounds() const { return bounds_; }
  Coloring best_coloring() const { return best_coloring_; }
  /// What has been left out.
  std::vector<std::string> notes() const;

  std::uint64_t stride() const { return stride_; }
  Vec3 origin() const { return origin_; }
  double unit() const { return unit_; }
  void append_point(Vec3 point, std::vector<float>& numbers) const;

 private:
  Frame pack(const Shot& shot);
  /// `places` are those of the shot's rows in the frame.
  void pack_networks(const Shot& shot, const std::vector<Row>& places, Frame& frame);

  std::vector<Frame> frames_;
  std::uint64_t offered_ = 0;
  std::uint64_t stride_ = 1;
  bool lacks_pairs_ = false;
  std::optional<Box> bounds_;
  Coloring best_coloring_ = Coloring::contacts;
  Vec3 origin_;
  double unit_ = 1;
};

}  // namespace carom::command
