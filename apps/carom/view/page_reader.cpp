#include "view/page_reader.hpp"

#include <resolv.h>

#include <map>
#include <nlohmann/json.hpp>

#include "carom/error.hpp"
#include "io/stream/input_file.hpp"
#include "io/stream/json_count.hpp"
#include "io/stream/numbers.hpp"
#include "view/page.hpp"

namespace carom::command {
namespace {

using io::count_in;

constexpr std::size_t kMostPageMebibytes = 4096;

/// Thrown as the JSON library's errors are, for a part that is not as carom writes it.
struct ForeignPage : std::exception {};

/// Takes all up to the end of the next element that begins with `opening` off `page`, and returns what
/// follows `opening`.
std::string_view take_element(std::string_view& page, std::string_view opening) {
  const std::size_t start = page.find(opening);
  const std::size_t end = page.find("</script>", start);
  if (end == std::string_view::npos) return {};
  const std::string_view inside = page.substr(0, end).substr(start + opening.size());
  page.remove_prefix(end);
  return inside;
}

class PageArrays {
 public:
  explicit PageArrays(std::string_view page) {
    for (auto blob = take_element(page, kBlobOpening); !blob.empty(); blob = take_element(page, kBlobOpening))
      texts_[io::parse_whole(blob.substr(0, blob.find('"'))).value_or(0)] = blob.substr(blob.find('>') + 1);
  }

  template <class Number>
  std::vector<Number> numbers(const nlohmann::json& number) const {
    const std::size_t place = count_in(number);
    if (!texts_.contains(place)) throw ForeignPage();
    const std::string text(texts_.at(place));
    std::vector<Number> values(text.size() / sizeof(Number) + 1);
    const int bytes = b64_pton(text.c_str(), reinterpret_cast<unsigned char*>(values.data()),
                               values.size() * sizeof(Number));
    if (bytes < 0) throw ForeignPage();
    values.resize(bytes / sizeof(Number));
    values.shrink_to_fit();
    return values;
  }

  /// Many frames have the same.
  std::shared_ptr<const std::vector<float>> triangles(const nlohmann::json& place) {
    auto& shared = triangles_[count_in(place)];
    if (!shared) shared = std::make_shared<const std::vector<float>>(numbers<float>(place));
    return shared;
  }

 private:
  std::map<std::size_t, std::string_view> texts_;
  std::map<std::size_t, std::shared_ptr<const std::vector<float>>> triangles_;
};

Vec3 vector_in(const nlohmann::json& numbers, std::size_t first = 0) {
  return {numbers.at(first), numbers.at(first + 1), numbers.at(first + 2)};
}

Reel::Saved reel_in(std::string_view page) {
  const nlohmann::json scene = nlohmann::json::parse(take_element(page, kSceneOpening));
  PageArrays arrays(page);
  Reel::Saved reel{
      .stride = scene.contains("stride") ? std::max<std::uint64_t>(count_in(scene.at("stride")), 1) : 1,
      .origin = vector_in(scene.at("origin")),
      .unit = scene.at("unit")};
  reel.bounds = {reel.origin + reel.unit * vector_in(scene.at("bounds")),
                 reel.origin + reel.unit * vector_in(scene.at("bounds"), 3)};
  for (const nlohmann::json& stored : scene.at("frames")) {
    Reel::Frame frame{stored.contains("number") ? count_in(stored.at("number")) : reel.frames.size(),
                      count_in(stored.at("step")),
                      stored.at("time"),
                      count_in(stored.at("count")),
                      arrays.numbers<float>(stored.at("balls")),
                      arrays.numbers<Id>(stored.at("ids")),
                      arrays.numbers<Row>(stored.at("pairs")),
                      arrays.numbers<float>(stored.at("cubes"))};
    // The pages of release 0.1 have none of these.
    const auto read_if_there = [&]<class Number>(const char* key, std::vector<Number>& numbers) {
      if (stored.contains(key)) numbers = arrays.numbers<Number>(stored.at(key));
    };
    read_if_there("types", frame.types);
    read_if_there("clumps", frame.clumps);
    read_if_there("chains", frame.chains);
    read_if_there("bonds", frame.bonds);
    std::vector<Reel::ShownWall> walls;
    for (const nlohmann::json& wall : stored.at("walls")) {
      const nlohmann::json& axes = wall.at("axes");
      walls.push_back({arrays.triangles(wall.at("triangles")),
                       {vector_in(axes.at(0)), vector_in(axes.at(1)), vector_in(axes.at(2))},
                       vector_in(wall.at("shift"))});
    }
    frame.walls = std::move(walls);
    reel.frames.push_back(std::move(frame));
  }
  return reel;
}

}  // namespace

Reel::Saved read_page(const std::filesystem::path& path) {
  const std::string foreign =
      path.string() +
      ": this is no page of a run of carom's, so a resumed run cannot add to it; choose another name";
  try {
    return reel_in(io::InputFile(path).take_rest(kMostPageMebibytes));
  } catch (const nlohmann::json::exception&) {
    throw Error(foreign);
  } catch (const ForeignPage&) {
    throw Error(foreign);
  }
}

}  // namespace carom::command
