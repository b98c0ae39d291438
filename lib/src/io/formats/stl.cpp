// STL meshes, as text or binary. Their normals and attributes mean nothing here, and are passed over.
#include <fmt/format.h>

#include <algorithm>

#include "geometry/shape_limits.hpp"
#include "io/formats/meshes.hpp"
#include "io/stream/byte_order.hpp"
#include "io/stream/input_file.hpp"
#include "io/stream/numbers.hpp"
#include "io/stream/text.hpp"
#include "io/stream/words.hpp"

namespace carom::io {
namespace {

constexpr std::size_t kStlHeaderBytes = 84;
constexpr std::size_t kStlTriangleBytes = 50;

std::vector<Triangle> read_binary_stl(InputFile& file) {
  const std::string_view header = file.take(kStlHeaderBytes);
  if (header.size() < kStlHeaderBytes) file.fail("this is too short for an STL mesh");
  const auto count = stored_number<std::uint32_t>(std::endian::little, header.substr(kStlHeaderBytes - 4));
  std::vector<Triangle> triangles;
  while (triangles.size() < count) {
    const std::string_view bytes = file.take(kStlTriangleBytes);
    if (bytes.size() < kStlTriangleBytes) {
      file.fail(fmt::format(
          "the file is cut short, or is no STL mesh: its header says {} triangles, and it holds {}", count,
          triangles.size()));
    }
    Triangle& triangle = triangles.emplace_back();
    for (std::size_t k = 0; k < 9; ++k)
      triangle[k / 3][k % 3] =
          stored_number<float>(std::endian::little, bytes.substr((3 + k) * sizeof(float)));
    if (!std::ranges::all_of(triangle, [](Vec3 corner) { return is_box({corner, corner}); }))
      file.fail(fmt::format("triangle {} has a corner that is not finite", triangles.size() - 1));
  }
  if (file.peek(kStlTriangleBytes).size() == kStlTriangleBytes)
    file.fail(fmt::format("the file holds more than the {} triangles that its header says", count));
  return triangles;
}

void expect_words(Words& words, std::initializer_list<std::string_view> expected) {
  for (const std::string_view word : expected) {
    const std::string_view found = words.require(word);
    if (!equals_lower(found, word))
      words.fail(fmt::format("expected \"{}\", and found {}", word, excerpt(found)));
  }
}

Triangle read_facet(Words& words, const InputFile& file) {
  expect_words(words, {"normal"});
  for (int axis = 0; axis < 3; ++axis) words.require("a normal");
  expect_words(words, {"outer", "loop"});
  Triangle triangle;
  for (Vec3& corner : triangle) {
    expect_words(words, {"vertex"});
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const std::string_view word = words.require("a coordinate");
      corner[axis] = mesh_coordinate(word, file, file.line());
    }
  }
  expect_words(words, {"endloop", "endfacet"});
  return triangle;
}

std::vector<Triangle> read_text_stl(InputFile& file) {
  std::vector<Triangle> triangles;
  Words words(file);
  while (const std::optional<std::string_view> first = words.next()) {
    if (!equals_lower(*first, "solid"))
      words.fail(fmt::format(
          "a text STL mesh begins with \"solid\", and not with {}; the name of an OBJ mesh must end in .obj",
          excerpt(*first)));
    words.skip_line();
    for (auto word = words.require("endsolid"); !equals_lower(word, "endsolid");
         word = words.require("endsolid")) {
      if (equals_lower(word, "color")) {
        words.skip_line();
      } else if (equals_lower(word, "facet")) {
        triangles.push_back(read_facet(words, file));
      } else {
        words.fail(fmt::format(R"(expected "facet" or "endsolid", and found {})", excerpt(word)));
      }
    }
    words.skip_line();
  }
  return triangles;
}

}  // namespace

// Many binary files also begin with "solid", but their count or first triangle holds a zero byte.
std::vector<Triangle> read_stl(InputFile& file) {
  const std::string_view start = file.peek(kStlHeaderBytes + kStlTriangleBytes);
  if (start.starts_with("\xFF\xFEs") || start.starts_with(std::string_view("\xFE\xFF\0s", 4)))
    file.fail("this is UTF-16 text; save it as UTF-8");
  return is_text(start) ? read_text_stl(file) : read_binary_stl(file);
}

}  // namespace carom::io
