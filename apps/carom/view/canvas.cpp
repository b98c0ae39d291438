#include "view/canvas.hpp"

#include <algorithm>
#include <cstring>

#include "drawing.hpp"
#include "geometry/vec3_math.hpp"
#include "io/stream/output_file.hpp"

namespace carom::command {

void Canvas::fill(int left, int top, int right, int bottom, Vec3 color) {
  for (int y = std::max(top, 0); y < std::min(bottom, kHeight); ++y) {
    for (int x = std::max(left, 0); x < std::min(right, kWidth); ++x) at(x, y) = color;
  }
}

void Canvas::write_png(const std::filesystem::path& path) {
  const Surface image(cairo_image_surface_create(CAIRO_FORMAT_RGB24, kWidth / 2, kHeight / 2),
                      cairo_surface_destroy);
  const Pen pen(image);
  cairo_surface_flush(image.get());
  unsigned char* row = cairo_image_surface_get_data(image.get());
  for (int y = 0; y < kHeight; y += 2, row += cairo_image_surface_get_stride(image.get())) {
    for (int x = 0; x < kWidth; x += 2) {
      const Vec3 mean = 0.25 * (at(x, y) + at(x + 1, y) + at(x, y + 1) + at(x + 1, y + 1));
      std::uint32_t pixel = 0;
      for (const double part : {mean.x, mean.y, mean.z})
        pixel = pixel << 8 | static_cast<std::uint32_t>(std::lround(255 * std::clamp(part, 0.0, 1.0)));
      std::memcpy(row + x / 2 * sizeof pixel, &pixel, sizeof pixel);
    }
  }
  cairo_surface_mark_dirty(image.get());
  cairo_scale(pen, 0.5, 0.5);
  pen.set_font(36);
  pen.set_color({0.15, 0.15, 0.15});
  for (const auto& [text, left, middle] : labels_) pen.write(text, left, middle);
  check_drawn(cairo_status(pen));
  io::OutputFile file(path);
  file.write(as_png(image));
  file.commit();
}

}  // namespace carom::command
