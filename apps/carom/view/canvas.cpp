#include "view/canvas.hpp"

#include <png.h>

#include <algorithm>

#include "geometry/vec3_math.hpp"
#include "io/stream/output_file.hpp"

namespace carom::command {

void Canvas::fill(int left, int top, int right, int bottom, Vec3 color) {
  for (int y = std::max(top, 0); y < std::min(bottom, kHeight); ++y) {
    for (int x = std::max(left, 0); x < std::min(right, kWidth); ++x) at(x, y) = color;
  }
}

void Canvas::write_png(const std::filesystem::path& path) {
  std::vector<unsigned char> pixels;
  for (int y = 0; y < kHeight; y += 2) {
    for (int x = 0; x < kWidth; x += 2) {
      const Vec3 mean = 0.25 * (at(x, y) + at(x + 1, y) + at(x, y + 1) + at(x + 1, y + 1));
      for (const double part : {mean.x, mean.y, mean.z})
        pixels.push_back(static_cast<unsigned char>(std::lround(255 * std::clamp(part, 0.0, 1.0))));
    }
  }
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = kWidth / 2;
  image.height = kHeight / 2;
  image.format = PNG_FORMAT_RGB;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string png(size, '\0');
  if (png_image_write_to_memory(&image, png.data(), &size, 0, pixels.data(), 0, nullptr) == 0)
    throw std::bad_alloc();
  png.resize(size);
  io::OutputFile file(path);
  file.write(png);
  file.commit();
}

}  // namespace carom::command
