#pragma once

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "carom/vec3.hpp"

namespace carom::command {

/// Samples of red, green and blue from 0 to 1, in rows from the top. Four make a pixel.
class Canvas {
 public:
  static constexpr int kWidth = 2400;
  static constexpr int kHeight = 1800;

  Vec3& at(int x, int y) { return samples_[static_cast<std::size_t>(y) * kWidth + x]; }

  void fill(int left, int top, int right, int bottom, Vec3 color);
  /// On top of all else.
  void label(std::string text, int left, int middle) { labels_.push_back({std::move(text), left, middle}); }
  /// Throws Error if it cannot be written.
  void write_png(const std::filesystem::path& path);

 private:
  struct Label {
    std::string text;
    int left, middle;
  };

  std::vector<Label> labels_;
  std::vector<Vec3> samples_ = std::vector<Vec3>(kWidth * kHeight, Vec3{1, 1, 1});
};

}  // namespace carom::command
