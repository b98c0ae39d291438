#include "view/canvas.hpp"

#include <stb/stb_easy_font.h>
#include <stb/stb_image_write.h>

#include <algorithm>
#include <array>

#include "carom/error.hpp"
#include "geometry/vec3_math.hpp"
#include "io/output_file.hpp"

namespace carom::command {

void Canvas::fill(int left, int top, int right, int bottom, Vec3 color) {
  for (int y = std::max(top, 0); y < std::min(bottom, kHeight); ++y) {
    for (int x = std::max(left, 0); x < std::min(right, kWidth); ++x) at(x, y) = color;
  }
}

void Canvas::print(int left, int top, std::string text) {
  constexpr int kScale = 4;
  constexpr std::size_t kMostStrokesInALetter = 16;
  struct Corner {
    float x, y, z;
    std::array<unsigned char, 4> color;
  };
  std::vector<std::array<Corner, 4>> strokes(kMostStrokesInALetter * text.size());
  strokes.resize(stb_easy_font_print(0, 0, text.data(), nullptr, strokes.data(),
                                     static_cast<int>(strokes.size() * sizeof strokes[0])));
  const auto scaled = [](float length) { return kScale * static_cast<int>(length); };
  for (const auto& stroke : strokes) {
    fill(left + scaled(stroke[0].x), top + scaled(stroke[0].y), left + scaled(stroke[2].x),
         top + scaled(stroke[2].y), {0.15, 0.15, 0.15});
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
  std::string png;
  const auto keep = [](void* text, void* bytes, int size) {
    static_cast<std::string*>(text)->append(static_cast<char*>(bytes), size);
  };
  if (stbi_write_png_to_func(keep, &png, kWidth / 2, kHeight / 2, 3, pixels.data(), 0) == 0)
    throw std::bad_alloc();
  io::OutputFile file(path);
  file.write(png);
  file.commit();
}

}  // namespace carom::command
