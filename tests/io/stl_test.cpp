#include <gtest/gtest.h>

#include <algorithm>

#include "io/reading.hpp"

namespace carom::test {
namespace {

constexpr std::string_view kTextStl = R"(solid a part
  facet normal 0 0 1
    outer loop
      vertex 0 0 0
      vertex 1.5 0 0
      vertex 0 2e0 -1
    endloop
  endfacet
endsolid a part
)";

std::vector<Triangle> read_stl(std::string_view bytes) {
  return io::read_mesh(ScratchFolder().write("part.stl", bytes)).triangles;
}

std::string binary_stl(std::uint32_t count) {
  std::string bytes = "solid, says this binary header";
  bytes.resize(80, ' ');
  const std::array<float, 12> numbers{0, 0, 1, 0, 0, 0, 1.5, 0, 0, 0, 2, -1};
  bytes.append(reinterpret_cast<const char*>(&count), sizeof count);
  return bytes.append(reinterpret_cast<const char*>(numbers.data()), sizeof numbers).append(2, '\0');
}

TEST(Stl, IsTheSameInEverySpelling) {
  const Triangle triangle{{{0, 0, 0}, {1.5, 0, 0}, {0, 2, -1}}};
  const std::string text(kTextStl);
  std::string shouted = text;
  std::ranges::transform(text, shouted.begin(),
                         [](unsigned char c) { return static_cast<char>(std::toupper(c)); });
  for (const std::string& bytes :
       {text, shouted, binary_stl(1), "\xEF\xBB\xBF" + replaced(text, "\n", "\r\n\r\n"),
        replaced(text, " ", "\t"), replaced(text, "1.5", "1,5")})
    EXPECT_EQ(read_stl(bytes), std::vector{triangle});
  EXPECT_EQ(read_stl(text + text), (std::vector{triangle, triangle}));
}

TEST(Stl, ThatIsBrokenIsRefusedByName) {
  const std::string text(kTextStl);
  for (const auto& [bytes, message] : std::vector<std::pair<std::string, std::string>>{
           {text.substr(0, text.find("endsolid")), "part.stl:8: the file is cut short"},
           {replaced(text, "1.5", "nan"), R"(part.stl:5: "nan" is not a finite number)"},
           {replaced(text, "vertex 0 0 0", ""), R"(part.stl:7: expected "vertex", and found "endloop")"},
           {"x,y,z\n", "part.stl:1: a text STL mesh begins with"},
           {"", "part.stl: the mesh has no triangles"},
           {binary_stl(4'000'000'000), "part.stl: the file is cut short"},
           {binary_stl(0), "part.stl: the file holds more than the 0 triangles"}}) {
    EXPECT_TRUE(contains(error_message([&, &content = bytes] { read_stl(content); }), message));
  }
}

}  // namespace
}  // namespace carom::test
