#include "io/formats/vtk_series.hpp"

#include <array>
#include <fstream>

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "carom/error.hpp"
#include "io/formats/frame_title.hpp"
#include "io/stream/input_file.hpp"
#include "io/stream/json_count.hpp"
#include "io/stream/numbers.hpp"

namespace carom::io {
namespace {

constexpr std::size_t kMostIndexMebibytes = 1024;
constexpr std::size_t kStepDigits = 9;

std::vector<std::filesystem::path> frames_beside(const std::filesystem::path& path) {
  std::vector<std::filesystem::path> frames;
  std::error_code missing;
  for (const auto& entry :
       std::filesystem::directory_iterator(std::filesystem::absolute(path).parent_path(), missing)) {
    if (VtkSeries::is_frame_name(entry.path().filename(), path) && entry.is_regular_file(missing))
      frames.push_back(path.parent_path() / entry.path().filename());
  }
  return frames;
}

/// None unless carom has written it.
std::optional<std::uint64_t> step_in_title(const std::filesystem::path& path) {
  std::ifstream frame(path);
  std::array<char, 256> title{};
  frame.ignore(title.size(), '\n').getline(title.data(), title.size());
  return FrameTitle::parse(title.data()).step;
}

}  // namespace

VtkSeries::VtkSeries(const std::filesystem::path& path, std::optional<std::uint64_t> first_step,
                     FrameWriter write)
    : path_(path), write_(write) {
  if (!first_step) return;
  for (const std::filesystem::path& frame : frames_beside(path)) {
    if (!step_in_title(frame)) refuse_foreign_trajectory(frame);
  }
  if (!std::filesystem::is_regular_file(index_of(path))) return;
  try {
    const nlohmann::json index =
        nlohmann::json::parse(InputFile(index_of(path)).take_rest(kMostIndexMebibytes));
    for (const nlohmann::json& file : index.at("files")) {
      const std::uint64_t step = count_in(file.at("step"));
      cut_.add(step, *first_step);
      if (step < *first_step)
        list(nlohmann::json{{"name", file.at("name").get<std::string>()},
                            {"time", file.at("time").get<double>()},
                            {"step", step}}
                 .dump());
    }
  } catch (const nlohmann::json::exception&) {
    refuse_foreign_trajectory(index_of(path));
  }
}

void VtkSeries::remove_frames_from(std::uint64_t step, const std::filesystem::path& path) {
  std::error_code missing;
  for (const std::filesystem::path& frame : frames_beside(path)) {
    if (const auto own = step_in_title(frame); own && *own >= step) std::filesystem::remove(frame, missing);
  }
}

VtkSeries::~VtkSeries() {
  try {
    sync();
  } catch (const std::exception&) {
    unlisted_bytes_ = 0;  // Whoever wants to hear of it calls sync() first.
  }
}

bool VtkSeries::is_frame_name(const std::string& name, const std::filesystem::path& path) {
  const std::string before = path.stem().string() + '_';
  const std::string after = path.extension();
  return name.size() >= before.size() + kStepDigits + after.size() && name.starts_with(before) &&
         name.ends_with(after) &&
         parse_whole(name.substr(before.size(), name.size() - before.size() - after.size()), kNoMark);
}

void VtkSeries::check_name(const std::filesystem::path& path) {
  try {
    static_cast<void>(nlohmann::json(path.filename().string()).dump());
  } catch (const nlohmann::json::type_error&) {
    throw Error(path.string() +
                ": this name is not UTF-8, which the list of a VTK series needs; choose another");
  }
}

void VtkSeries::begin() {
  OutputFile index(index_of(path_));
  index.write(fmt::format(R"({{"file-series-version":"1.0","files":[{}]}})", entries_));
  index.commit();
  unlisted_bytes_ = 0;
}

void VtkSeries::add(FrameView frame) {
  const std::string name =
      fmt::format("{}_{:0{}}{}", path_.stem().string(), frame.step, kStepDigits, path_.extension().string());
  OutputFile file(path_.parent_path() / name);
  write_(file, frame);
  file.commit();
  list(nlohmann::json{{"name", name}, {"time", frame.time}, {"step", frame.step}}.dump());
  // The index is replaced whole. Past a thousand frames or so, that waits until it is no more work than they
  // were.
  constexpr std::size_t kShortIndex = 1 << 16;
  unlisted_bytes_ += 4096 + 100 * frame.balls.size();
  if (entries_.size() <= std::max<std::uint64_t>(kShortIndex, unlisted_bytes_)) sync();
}

void VtkSeries::sync() {
  if (unlisted_bytes_ > 0) VtkSeries::begin();
}

}  // namespace carom::io
