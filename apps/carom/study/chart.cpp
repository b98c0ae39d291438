#include "study/chart.hpp"

#include <cairo-pdf.h>
#include <cairo-svg.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>

#include "drawing.hpp"
#include "io/stream/output_file.hpp"
#include "io/stream/text.hpp"

namespace carom::command {
namespace {

// In points.
constexpr double kPanelWidth = 252;
constexpr double kPanelHeight = 222;
constexpr double kPlotLeft = 44;
constexpr double kPlotTop = 24;
constexpr double kPlotWidth = 196;
constexpr double kPlotHeight = 138;
constexpr double kTextSize = 8;
constexpr double kLineHeight = 11;
constexpr Vec3 kInk{0.1, 0.1, 0.1};

Axis axis_of(const Panel& panel, bool is_x) {
  std::vector<double> values;
  for (const Curve& curve : panel.curves) {
    for (const auto [x, y, low, high] : curve.points)
      is_x ? values.push_back(x) : void(values.insert(values.end(), {y, low, high}));
  }
  return {is_x ? panel.x_kind : panel.y_kind, std::move(values)};
}

/// Draws one panel, from the top left corner of its plot.
class PanelPainter {
 public:
  PanelPainter(const Panel& panel, const Pen& pen)
      : panel_(panel), pen_(pen), x_(axis_of(panel, true)), y_(axis_of(panel, false)) {}

  void paint() const {
    if (std::ranges::count(panel_.curves, Curve::Style::projected, &Curve::style) > 0) {
      pen_.set_color({0.99, 0.95, 0.87});
      cairo_rectangle(pen_, 0, 0, kPlotWidth, kPlotHeight);
      cairo_fill(pen_);
    }
    paint_axes();
    for (std::size_t k = 0; k < panel_.curves.size(); ++k) paint_curve(k);
    paint_legend();
  }

 private:
  double x_of(double value) const { return kPlotWidth * x_.share(value); }
  double y_of(double value) const { return kPlotHeight * (1 - y_.share(value)); }

  void line(double x, double y, double to_x, double to_y) const {
    cairo_move_to(pen_, x, y);
    cairo_line_to(pen_, to_x, to_y);
    cairo_stroke(pen_);
  }

  void paint_axes() const {
    cairo_set_line_width(pen_, 0.4);
    pen_.set_color({0.86, 0.86, 0.86});
    for (const Axis::Tick& tick : x_.ticks()) line(x_of(tick.value), 0, x_of(tick.value), kPlotHeight);
    for (const Axis::Tick& tick : y_.ticks()) line(0, y_of(tick.value), kPlotWidth, y_of(tick.value));
    pen_.set_color(kInk);
    cairo_set_line_width(pen_, 0.6);
    cairo_rectangle(pen_, 0, 0, kPlotWidth, kPlotHeight);
    cairo_stroke(pen_);
    pen_.set_font(kTextSize + 1, true);
    pen_.write(panel_.title, 0, -10);
    pen_.set_font(kTextSize);
    for (const auto& [value, label] : x_.ticks()) pen_.write(label, x_of(value), kPlotHeight + 8, 0.5);
    for (const auto& [value, label] : y_.ticks()) pen_.write(label, -3, y_of(value), 1);
    pen_.write(panel_.x_label, kPlotWidth / 2, kPlotHeight + 20, 0.5);
    cairo_save(pen_);
    cairo_rotate(pen_, -std::numbers::pi / 2);
    pen_.write(panel_.y_label, -kPlotHeight / 2, 8 - kPlotLeft, 0.5);
    cairo_restore(pen_);
  }

  /// Through the path that has been laid.
  void stroke_as(const Curve& curve) const {
    const std::array dashes{3.0, 2.0};
    pen_.set_color(curve.color);
    cairo_set_line_width(pen_, curve.style == Curve::Style::guide ? 0.7 : 1.1);
    cairo_set_dash(pen_, dashes.data(), curve.style == Curve::Style::projected ? 2 : 0, 0);
    cairo_stroke(pen_);
    cairo_set_dash(pen_, nullptr, 0, 0);
    cairo_set_line_width(pen_, 0.7);
  }

  /// Each curve has a shape of its own, for print without color. A projection's are hollow.
  void mark(std::size_t number, double x, double y) const {
    const Curve::Style style = panel_.curves[number].style;
    if (style == Curve::Style::guide) return;
    constexpr std::array kCorners{24, 3, 4, 5};
    const auto marked_before =
        std::ranges::count(std::span(panel_.curves).first(number), style, &Curve::style);
    const int corners = kCorners[marked_before % kCorners.size()];
    const double radius = corners < 5 ? 2.8 : 2.2;
    for (int k = 0; k < corners; ++k) {
      const double angle = 2 * std::numbers::pi * k / corners;
      cairo_line_to(pen_, x + radius * std::sin(angle), y - radius * std::cos(angle));
    }
    cairo_close_path(pen_);
    style == Curve::Style::measured ? cairo_fill(pen_) : cairo_stroke(pen_);
  }

  void paint_curve(std::size_t number) const {
    std::vector<Curve::Point> points = panel_.curves[number].points;
    std::erase_if(points,
                  [&](const Curve::Point& point) { return !x_.can_show(point.x) || !y_.can_show(point.y); });
    for (const Curve::Point& point : points) cairo_line_to(pen_, x_of(point.x), y_of(point.y));
    stroke_as(panel_.curves[number]);
    for (const auto [value, y, low, high] : points) {
      const double x = x_of(value);
      mark(number, x, y_of(y));
      if (low == high || !y_.can_show(low)) continue;
      line(x, y_of(low), x, y_of(high));
      for (const double end : {low, high}) line(x - 2.5, y_of(end), x + 2.5, y_of(end));
    }
  }

  /// Under the plot, where it can cover no curve.
  void paint_legend() const {
    constexpr double kSample = 14;
    constexpr double kLeft = -20;
    double x = kLeft;
    double y = kPlotHeight + 34;
    for (std::size_t k = 0; k < panel_.curves.size(); ++k) {
      const Curve& curve = panel_.curves[k];
      const double width = kSample + 3 + pen_.width_of(curve.label);
      if (x > kLeft && x + width > kPlotWidth + 8) std::tie(x, y) = std::pair(kLeft, y + kLineHeight);
      cairo_move_to(pen_, x, y);
      cairo_line_to(pen_, x + kSample, y);
      stroke_as(curve);
      mark(k, x + kSample / 2, y);
      pen_.set_color(kInk);
      pen_.write(curve.label, x + kSample + 3, y);
      x += width + 9;
    }
  }

  const Panel& panel_;
  const Pen& pen_;
  Axis x_, y_;
};

double height_of_panels(const Chart& chart) {
  const std::size_t rows = (chart.panels.size() + 1) / 2;
  return kPanelHeight * static_cast<double>(rows);
}

void paint(const Chart& chart, const Surface& surface, double scale) {
  const Pen pen(surface);
  cairo_scale(pen, scale, scale);
  pen.set_color({1, 1, 1});
  cairo_paint(pen);
  for (std::size_t k = 0; k < chart.panels.size(); ++k) {
    const std::size_t row = k / 2;
    cairo_save(pen);
    cairo_translate(pen, kPlotLeft + kPanelWidth * static_cast<double>(k % 2),
                    kPlotTop + kPanelHeight * static_cast<double>(row));
    PanelPainter(chart.panels[k], pen).paint();
    cairo_restore(pen);
  }
  pen.set_color({0.3, 0.3, 0.3});
  double y = height_of_panels(chart);
  for (const std::string& line : chart.caption) {
    constexpr double kMargin = 8;
    pen.set_font(kTextSize - 1);
    pen.set_font((kTextSize - 1) * std::min(1.0, 2 * (kPanelWidth - kMargin) / pen.width_of(line)));
    pen.write(line, kMargin, y += kLineHeight - 1);
  }
  check_drawn(cairo_status(pen));
}

}  // namespace

bool Chart::can_write(const std::string& path) {
  const std::string name = io::lowered(path);
  return name.ends_with(".svg") || name.ends_with(".pdf") || name.ends_with(".png");
}

void Chart::write(const std::string& path) const {
  const double width = 2 * kPanelWidth;
  const double height = height_of_panels(*this) + kLineHeight * static_cast<double>(caption.size()) + 6;
  const std::string name = io::lowered(path);
  std::string bytes;
  if (name.ends_with(".png")) {
    constexpr double kPixelsInPoint = 300.0 / 72;
    const Surface image(
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, static_cast<int>(kPixelsInPoint * width),
                                   static_cast<int>(kPixelsInPoint * height)),
        cairo_surface_destroy);
    paint(*this, image, kPixelsInPoint);
    bytes = as_png(image);
  } else {
    const auto create =
        name.ends_with(".pdf") ? cairo_pdf_surface_create_for_stream : cairo_svg_surface_create_for_stream;
    const Surface page(create(append_drawn, &bytes, width, height), cairo_surface_destroy);
    paint(*this, page, 1);
    cairo_surface_finish(page.get());
    check_drawn(cairo_surface_status(page.get()));
  }
  io::OutputFile file(path);
  file.write(bytes);
  file.commit();
}

}  // namespace carom::command
