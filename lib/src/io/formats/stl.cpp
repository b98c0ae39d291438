// STL meshes, as text or binary. Their normals and attributes mean nothing here, and are passed over.
#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "carom/io/read.hpp"
#include "geometry/shape_limits.hpp"
#include "io/stream/fields.hpp"
#include "io/stream/input_file.hpp"
#include "io/stream/words.hpp"
#include "parallel/float_mode.hpp"

namespace carom::io {
namespace {

constexpr std::size_t kStlHeaderBytes = 84;
constexpr std::size_t kStlTriangleBytes = 50;

/// Many binary files also begin with "solid", but their count or first triangle holds a zero byte.
bool is_text_stl(std::string_view start) { return start.find('\0') == std::string_view::npos; }

std::vector<Triangle> read_binary_stl(InputFile& file) {
  const std::string_view header = file.take(kStlHeaderBytes);
  if (header.size() < kStlHeaderBytes) file.fail("this is too short for an STL mesh");
  std::uint32_t count = 0;
  std::memcpy(&count, &header[kStlHeaderBytes - sizeof count], sizeof count);
  std::vector<Triangle> triangles;
  while (triangles.size() < count) {
    const std::string_view bytes = file.take(kStlTriangleBytes);
    if (bytes.size() < kStlTriangleBytes) {
      file.fail(fmt::format(
          "the file is cut short, or is no STL mesh: its header says {} triangles, and it holds {}", count,
          triangles.size()));
    }
    std::array<float, 12> numbers{};
    std::memcpy(numbers.data(), bytes.data(), sizeof numbers);
    Triangle& triangle = triangles.emplace_back();
    for (std::size_t k = 0; k < 9; ++k) triangle[k / 3][k % 3] = numbers[3 + k];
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

/// Some exporters write the decimal commas of their locale.
double stl_coordinate(Words& words) {
  const std::string_view word = words.require("a coordinate");
  const std::optional<double> value = parse_number(word) ? parse_number(word) : parse_comma_number(word);
  if (!value || !is_coordinate(*value)) words.fail(excerpt(word) + " is not a finite number");
  return *value;
}

Triangle read_facet(Words& words) {
  expect_words(words, {"normal"});
  for (int axis = 0; axis < 3; ++axis) words.require("a normal");
  expect_words(words, {"outer", "loop"});
  Triangle triangle;
  for (Vec3& corner : triangle) {
    expect_words(words, {"vertex"});
    corner = {stl_coordinate(words), stl_coordinate(words), stl_coordinate(words)};
  }
  expect_words(words, {"endloop", "endfacet"});
  return triangle;
}

std::vector<Triangle> read_text_stl(InputFile& file) {
  std::vector<Triangle> triangles;
  Words words(file);
  while (const std::optional<std::string_view> first = words.next()) {
    if (!equals_lower(*first, "solid"))
      words.fail(fmt::format("a text STL mesh begins with \"solid\", and not with {}", excerpt(*first)));
    words.skip_line();
    for (auto word = words.require("endsolid"); !equals_lower(word, "endsolid");
         word = words.require("endsolid")) {
      if (equals_lower(word, "color")) {
        words.skip_line();
      } else if (equals_lower(word, "facet")) {
        triangles.push_back(read_facet(words));
      } else {
        words.fail(fmt::format(R"(expected "facet" or "endsolid", and found {})", excerpt(word)));
      }
    }
    words.skip_line();
  }
  return triangles;
}

}  // namespace

Mesh read_mesh(const std::filesystem::path& path) {
  const parallel::StandardFloatMode float_mode;
  InputFile file(path);
  const bool is_text = is_text_stl(file.peek(kStlHeaderBytes + kStlTriangleBytes));
  Mesh mesh{is_text ? read_text_stl(file) : read_binary_stl(file)};
  if (mesh.triangles.empty()) file.fail("the mesh has no triangles");
  return mesh;
}

}  // namespace carom::io
