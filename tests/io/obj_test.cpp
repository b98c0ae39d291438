#include <gtest/gtest.h>

#include "geometry/limits.hpp"
#include "geometry/vec3_math.hpp"
#include "io/reading.hpp"
#include "numeric/portable_math.hpp"
#include "numeric/random.hpp"

namespace carom::test {
namespace {

std::vector<Triangle> obj_triangles(std::string_view text) {
  return io::read_mesh(ScratchFolder().write("part.OBJ", text)).triangles;
}

TEST(Obj, GivesItsFacesWithTheDigitsOfTheirVertices) {
  const std::string text =
      "# a part\nmtllib none.mtl\no part\nv 0.1 0 0 1\nv 1e9 0,3 0\n\n  v 0 1 1 0.5 0.5 0.5\nvn 0 0 1\n"
      "usemtl steel\nf 1//1 2/1/1 \\\n 3 # one\nf -1 -2 -3";
  const Triangle triangle{{{0.1, 0, 0}, {1e9, 0.3, 0}, {0, 1, 1}}};
  const std::vector<Triangle> both{triangle, {triangle[2], triangle[1], triangle[0]}};
  for (const char* ending : {"\n", "\r\n", "\r"})
    EXPECT_EQ(obj_triangles("\xEF\xBB\xBF" + replaced(text, "\n", ending)), both);
}

TEST(Obj, CoversAConcaveFaceExactly) {
  for (std::uint64_t trial = 0; trial < 100; ++trial) {
    Random random(3, trial);
    const std::size_t corners = 4 + trial * trial / 30;
    std::vector<Vec3> star;
    std::string text;
    std::string face = "f";
    for (std::size_t k = 0; k < corners; ++k) {
      const auto [sine, cosine] =
          portable::sin_cos((static_cast<double>(k) + 0.9 * random.uniform()) / static_cast<double>(corners));
      star.push_back((0.05 + random.uniform()) * Vec3{cosine, 0, sine});
      text += "v " + to_text(star[k].x) + " 7 " + to_text(star[k].z) + "\n";
      face += " " + std::to_string(k + 1);
    }
    double area = 0;
    for (std::size_t k = 0; k < corners; ++k) area += length(cross(star[k], star[(k + 1) % corners]));
    for (const auto& [a, b, c] : obj_triangles(text + face)) area -= length(cross(b - a, c - a));
    EXPECT_NEAR(area, 0, 1e-12) << trial;
  }
}

TEST(Obj, NamesTheLineOfEachMistake) {
  for (const auto& [line, message] : {std::pair{"v 1 2", "a vertex needs three"},
                                      {"v 1 2 x", "\"x\" is not a finite number"},
                                      {"f 1 2", "a face has from 3"},
                                      {"f 1 2 5", "\"5\" is none of the 4 vertices"},
                                      {"f 1 2 0", "\"0\" is none"},
                                      {"f 1 2 3x", "\"3x\" is none"},
                                      {"f 1 2 3 4", "the face crosses itself"},
                                      {"surf 0 1 0 1 1 2", "this is a free-form"}}) {
    const std::string text = std::string("v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\n") + line + "\nf 1 2 3\n";
    EXPECT_TRUE(contains(error_message([&] { obj_triangles(text); }), std::string("part.OBJ:5: ") + message));
  }
}

}  // namespace
}  // namespace carom::test
