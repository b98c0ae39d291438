#include "view/page.hpp"

#include <resolv.h>

#include <map>
#include <nlohmann/json.hpp>

#include "geometry/shape_math.hpp"
#include "io/formats/frame_loads.hpp"
#include "io/stream/output_file.hpp"
#include "page_parts.hpp"
#include "walls/moving_wall.hpp"
#include "walls/wall_triangles.hpp"

namespace carom::command {
namespace {

/// Arrays as base64, each stored once however many frames have it.
class Blobs {
 public:
  template <class Number>
  std::size_t add(const std::vector<Number>& numbers) {
    const std::size_t bytes = numbers.size() * sizeof(Number);
    std::string text(4 * (bytes / 3) + 5, '\0');
    text.resize(
        b64_ntop(reinterpret_cast<const unsigned char*>(numbers.data()), bytes, text.data(), text.size()));
    return places_.try_emplace(std::move(text), places_.size()).first->second;
  }

  void write(io::OutputFile& file) const {
    for (const auto& [text, place] : places_) {
      file.write(std::string(kBlobOpening) + std::to_string(place) + "\">");
      file.write(text);
      file.write("</script>\n");
    }
  }

 private:
  std::map<std::string, std::size_t> places_;
};

std::array<double, 3> as_array(Vec3 v) { return {v.x, v.y, v.z}; }

nlohmann::json as_arrays(std::span<const Vec3> vectors) {
  nlohmann::json arrays;
  for (const Vec3 vector : vectors) arrays.push_back(as_array(vector));
  return arrays;
}

std::size_t add_triangles(const std::vector<Triangle>& triangles, const Reel& reel, Blobs& blobs) {
  std::vector<float> numbers;
  for (const Triangle& triangle : triangles) {
    for (const Vec3 corner : triangle) reel.append_point(corner, numbers);
  }
  return blobs.add(numbers);
}

nlohmann::json describe_wall(std::size_t triangles, const std::array<Vec3, 3>& axes, Vec3 shift) {
  return {{"triangles", triangles},
          {"axes", {as_array(axes[0]), as_array(axes[1]), as_array(axes[2])}},
          {"shift", as_array(shift)}};
}

void add_earlier_walls(const Reel& reel, Blobs& blobs, nlohmann::json& frames) {
  std::map<const std::vector<float>*, std::size_t> places;
  for (std::size_t k = 0; k < frames.size(); ++k) {
    for (const auto& [triangles, axes, shift] :
         reel.frames()[k].walls.value_or(std::vector<Reel::ShownWall>())) {
      if (!places.contains(triangles.get())) places[triangles.get()] = blobs.add(*triangles);
      frames[k]["walls"].push_back(describe_wall(places[triangles.get()], axes, shift));
    }
  }
}

/// A plane is cut to the view anew for each frame. Any other wall is stored once, and each frame has its
/// pose.
void add_walls(const Reel& reel, const Box& view, Blobs& blobs, nlohmann::json& frames) {
  std::map<const walls::WallParts*, std::size_t> places;
  for (std::size_t k = 0; k < frames.size(); ++k) {
    for (const walls::PlacedWall& wall : reel.frames()[k].placed) {
      const bool is_plane = wall.parts->plane() != nullptr;
      if (is_plane || !places.contains(wall.parts.get()))
        places[wall.parts.get()] =
            add_triangles(is_plane ? triangles_of(wall, view) : triangles_of(*wall.parts), reel, blobs);
      const Frame place = is_plane ? Frame::unchecked({}) : wall.place;
      frames[k]["walls"].push_back(
          describe_wall(places[wall.parts.get()], place.axes,
                        (place.point_out(reel.origin()) - reel.origin()) / reel.unit()));
    }
  }
}

nlohmann::json describe(const Backdrop& backdrop, const Reel& reel, Blobs& blobs) {
  const auto first_new =
      std::ranges::find_if(reel.frames(), [](const Reel::Frame& frame) { return !frame.walls; });
  const Camera camera(backdrop, reel.bounds(),
                      (first_new != reel.frames().end() ? *first_new : reel.frames().back()).placed);
  nlohmann::json frames;
  for (const Reel::Frame& frame : reel.frames()) {
    frames.push_back({{"step", frame.step ? nlohmann::json(*frame.step) : nlohmann::json()},
                      {"number", frame.number},
                      {"time", frame.time},
                      {"count", frame.all_balls},
                      {"balls", blobs.add(frame.balls)},
                      {"ids", blobs.add(frame.ids)},
                      {"pairs", blobs.add(frame.pairs)},
                      {"cubes", blobs.add(frame.cubes)},
                      {"types", blobs.add(frame.types)},
                      {"clumps", blobs.add(frame.clumps)},
                      {"chains", blobs.add(frame.chains)},
                      {"bonds", blobs.add(frame.bonds)},
                      {"walls", nlohmann::json::array()}});
  }
  add_earlier_walls(reel, blobs, frames);
  add_walls(reel, camera.bounds, blobs, frames);
  std::vector<float> bounds;
  reel.append_point(camera.bounds.min, bounds);
  reel.append_point(camera.bounds.max, bounds);
  return {{"title", backdrop.title},
          {"notes", reel.notes()},
          {"frames", frames},
          {"stride", reel.stride()},
          {"origin", as_array(reel.origin())},
          {"unit", reel.unit()},
          {"bounds", bounds},
          {"up", camera.up},
          {"turn", camera.turn},
          {"tilt", camera.tilt},
          {"cut", backdrop.look.cut ? std::to_string(*backdrop.look.cut) : ""},
          {"network",
           backdrop.look.network ? kNetworkNames[static_cast<std::size_t>(*backdrop.look.network)] : ""},
          {"palette", as_arrays(kPalette)},
          {"swatches", as_arrays(kSwatches)},
          {"noClumpColor", as_array(kNoClumpColor)},
          {"networkColors", as_arrays(kNetworkColors)},
          {"weakChainColor", as_array(kWeakChainColor)},
          {"strongChain", kStrongChain},
          {"shrunkShare", kShrunkShare},
          {"bondRadius", io::kBondRadius},
          {"coloring",
           kColoringNames[static_cast<std::size_t>(backdrop.look.coloring.value_or(reel.best_coloring()))]}};
}

}  // namespace

void write_page(const std::filesystem::path& path, const Backdrop& backdrop, const Reel& reel) {
  Blobs blobs;
  const std::string scene =
      describe(backdrop, reel, blobs).dump(-1, ' ', true, nlohmann::json::error_handler_t::replace);
  io::OutputFile file(path);
  file.write(kPageMarkup);
  file.write(kSceneOpening);
  // Only "<" could end the element early, and it stands only inside strings.
  for (const char& letter : scene) file.write(letter == '<' ? "\\u003c" : std::string_view(&letter, 1));
  file.write("</script>\n");
  blobs.write(file);
  file.write("<script>\n");
  file.write(kPageScript);
  file.write("</script>\n");
  file.commit();
}

}  // namespace carom::command
