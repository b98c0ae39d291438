#pragma once

#include <array>
#include <string>
#include <vector>

#include "carom/vec3.hpp"
#include "study/axis.hpp"

namespace carom::command {

/// Okabe and Ito's colors, which color-blind readers can tell apart.
inline constexpr std::array<Vec3, 6> kCurveColors{{{0, 0.45, 0.70},
                                                   {0.84, 0.37, 0},
                                                   {0, 0.62, 0.45},
                                                   {0.80, 0.47, 0.65},
                                                   {0.90, 0.62, 0},
                                                   {0.34, 0.71, 0.91}}};
inline constexpr Vec3 kGuideColor{0.55, 0.55, 0.55};

struct Curve {
  /// With an error bar from `low` to `high`.
  struct Point {
    double x, y;
    double low = y, high = y;
  };
  enum class Style : unsigned char { measured, projected, guide };

  std::string label;
  Vec3 color;
  std::vector<Point> points{};
  Style style = Style::measured;
};

struct Panel {
  std::string title;
  std::string x_label;
  Axis::Kind x_kind;
  std::string y_label;
  Axis::Kind y_kind;
  std::vector<Curve> curves{};
};

struct Chart {
  /// Two in a row. One with a projected curve is shaded.
  std::vector<Panel> panels;
  /// Lines of small print.
  std::vector<std::string> caption;

  static bool can_write(const std::string& path);
  /// As wide as the text of a page, in the format that the name ends in: .svg, .pdf or .png. Throws Error.
  void write(const std::string& path) const;
};

}  // namespace carom::command
