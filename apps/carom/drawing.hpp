#pragma once

#include <cairo.h>

#include <memory>
#include <string>

#include "carom/vec3.hpp"

// What plots and pictures share of Cairo.
namespace carom::command {

using Surface = std::unique_ptr<cairo_surface_t, decltype(&cairo_surface_destroy)>;

/// Throws Error if Cairo has failed.
void check_drawn(cairo_status_t status);
/// For Cairo's streams: appends to the std::string at `bytes`.
cairo_status_t append_drawn(void* bytes, const unsigned char* data, unsigned length);
std::string as_png(const Surface& image);

class Pen {
 public:
  explicit Pen(const Surface& surface);

  operator cairo_t*() const { return cairo_.get(); }

  void set_color(Vec3 color) const { cairo_set_source_rgb(*this, color.x, color.y, color.z); }
  void set_font(double size, bool is_bold = false) const;
  double width_of(const std::string& text) const;
  /// With `share` of its width left of `x`, and the middle of its digits at `y`.
  void write(const std::string& text, double x, double y, double share = 0) const;

 private:
  std::unique_ptr<cairo_t, decltype(&cairo_destroy)> cairo_;
};

}  // namespace carom::command
