// Wavefront OBJ meshes. tinyobjloader takes their statements apart. It rounds numbers loosely and reads a
// slip as 0, so a vertex's digits are read here, and it cuts concave faces wrongly, so those are too.
#include <fmt/format.h>
#include <tiny_obj_loader.h>

#include <algorithm>
#include <sstream>

#include "geometry/polygon.hpp"
#include "io/formats/meshes.hpp"
#include "io/stream/numbers.hpp"
#include "io/stream/text.hpp"

namespace carom::io {
namespace {

constexpr std::size_t kMostObjMebibytes = 2048;
constexpr int kMostCornersOfFace = 4096;

class ObjReader {
 public:
  explicit ObjReader(InputFile& file)
      : file_(file), stream_(joined_lines(file.take_rest(kMostObjMebibytes))), rest_(stream_.view()) {}

  std::vector<Triangle> read() && {
    tinyobj::callback_t callbacks;
    callbacks.vertex_cb = [](void* reader, auto...) { static_cast<ObjReader*>(reader)->add_vertex(); };
    callbacks.index_cb = [](void* reader, tinyobj::index_t* corners, int count) {
      static_cast<ObjReader*>(reader)->add_face({corners, static_cast<std::size_t>(count)});
    };
    std::string ignored;
    tinyobj::LoadObjWithCallback(stream_, callbacks, this, nullptr, &ignored, &ignored);
    latest_words();
    return std::move(triangles_);
  }

 private:
  /// A backslash continues a statement. The line end after it stays, for the lines to keep their numbers.
  static std::string joined_lines(const std::string& text) {
    std::string joined;
    std::size_t owed_ends = 0;
    for (std::string_view rest = text; !rest.empty();) {
      const std::string_view line = trim(take_line(rest));
      const bool goes_on = line.ends_with('\\') && !line.starts_with('#');
      joined.append(line.substr(0, std::min(line.find('#'), line.size() - (goes_on ? 1 : 0))));
      ++owed_ends;
      goes_on ? joined.append(" ") : joined.append(std::exchange(owed_ends, 0), '\n');
    }
    return joined;
  }

  /// Of the line that the library has just read. Throws Error if it has passed over a surface on the way.
  Fields latest_words() {
    const std::size_t unread =
        stream_.good() ? stream_.view().size() - static_cast<std::size_t>(stream_.tellg()) : 0;
    std::string_view line;
    while (rest_.size() > unread) {
      line = take_line(rest_);
      ++line_;
      const std::string_view keyword = line.substr(0, line.find_first_of(" \t"));
      if (keyword == "surf")
        file_.fail_at(line_, "this is a free-form surface; export it as a mesh of polygons");
      if (keyword == "V" || keyword == "F")
        file_.fail_at(line_, "the statements v and f must be in lower case");
      if (line == "v" || line == "f") file_.fail_at(line_, "the statement is cut short");
    }
    return split(line, kBlanks);
  }

  void add_vertex() {
    const Fields words = latest_words();
    if (words.size() < 4) file_.fail_at(line_, "a vertex needs three coordinates");
    Vec3& vertex = vertices_.emplace_back();
    for (std::size_t axis = 0; axis < 3; ++axis)
      vertex[axis] = mesh_coordinate(words[1 + axis], file_, line_);
  }

  void add_face(std::span<const tinyobj::index_t> corners) {
    const Fields words = latest_words();
    if (corners.size() < 3 || corners.size() > kMostCornersOfFace)
      file_.fail_at(line_, fmt::format("a face has from 3 to {} corners, and this one has {}",
                                       kMostCornersOfFace, corners.size()));
    std::vector<Vec3> polygon;
    for (const tinyobj::index_t& corner : corners) {
      // A negative number counts back from the latest vertex.
      const std::int64_t number = corner.vertex_index;
      const auto place = static_cast<std::size_t>(number < 0 ? std::ssize(vertices_) + number : number - 1);
      const std::string_view word = words[std::min(1 + polygon.size(), words.size() - 1)];
      if (place >= vertices_.size() || parse_number(word.substr(0, word.find('/'))) != corner.vertex_index)
        file_.fail_at(line_,
                      fmt::format("{} is none of the {} vertices so far", excerpt(word), vertices_.size()));
      polygon.push_back(vertices_[place]);
    }
    if (!triangulate(std::move(polygon), triangles_)) file_.fail_at(line_, "the face crosses itself");
  }

  const InputFile& file_;
  std::istringstream stream_;
  /// From the line after `line_` on.
  std::string_view rest_;
  std::size_t line_ = 0;
  std::vector<Vec3> vertices_;
  std::vector<Triangle> triangles_;
};

}  // namespace

std::vector<Triangle> read_obj(InputFile& file) { return ObjReader(file).read(); }

}  // namespace carom::io
