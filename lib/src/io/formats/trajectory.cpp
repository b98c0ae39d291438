#include "carom/io/trajectory.hpp"

#include <fmt/format.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <optional>

#include "carom/error.hpp"
#include "io/formats/ball_columns.hpp"
#include "io/formats/frame_writers.hpp"
#include "io/stream/fields.hpp"
#include "io/stream/input_file.hpp"
#include "parallel/float_mode.hpp"

namespace carom::io {
namespace {

constexpr std::string_view kNotOurs = "this is no trajectory of carom's, so a resumed run cannot add to it";

struct FrameStart {
  std::uint64_t step;
  std::uint64_t lines_left;
};

/// Nothing where the file ends, or is cut short.
std::optional<FrameStart> read_frame_start(InputFile& file, bool is_dump) {
  constexpr std::uint64_t kBoxAndHeaderLines = 5;
  std::vector<std::string> lines;
  while (lines.size() < (is_dump ? 4U : 2U)) {
    const auto line = file.next_line();
    if (!line || !file.line_has_end()) return std::nullopt;
    lines.emplace_back(*line);
  }
  const std::string_view second = lines[1];
  const auto step = parse_whole(is_dump                       ? second
                                : second.starts_with("step=") ? second.substr(5, second.find(' ') - 5)
                                                              : "");
  const auto count = parse_whole(lines[is_dump ? 3 : 0]);
  if (!step || !count) file.fail_here(kNotOurs);
  return FrameStart{*step, *count + (is_dump ? kBoxAndHeaderLines : 0)};
}

/// The size of the whole frames from before a step.
std::uint64_t bytes_before(std::uint64_t step, const std::filesystem::path& path, bool is_dump) {
  if (step == 0 || !std::filesystem::is_regular_file(path)) return 0;
  InputFile file(path);
  while (true) {
    const std::uint64_t whole = file.offset();
    const std::optional<FrameStart> start = read_frame_start(file, is_dump);
    if (!start || start->step >= step) return whole;
    for (std::uint64_t line = 0; line < start->lines_left; ++line) {
      if (!file.next_line() || !file.line_has_end()) return whole;
    }
  }
}

/// ParaView's list of the files of a series, and their times.
class VtkSeries {
 public:
  VtkSeries(const std::filesystem::path& path, std::uint64_t first_step)
      : path_(path), index_(path.string() + ".series") {
    nlohmann::json files = nlohmann::json::array();
    std::ifstream earlier(index_);
    try {
      const nlohmann::json index =
          first_step > 0 && earlier ? nlohmann::json::parse(earlier) : nlohmann::json{{"files", files}};
      for (const nlohmann::json& file : index.at("files")) {
        if (file.at("step").get<std::uint64_t>() < first_step) files.push_back(file);
      }
    } catch (const nlohmann::json::exception&) {
      throw Error(fmt::format("{}: {}", index_.string(), kNotOurs));
    }
    OutputFile index(index_);
    index.write(nlohmann::json{{"file-series-version", "1.0"}, {"files", files}}.dump());
    index.commit();
    is_empty_ = files.empty();
  }

  void add(const FrameView& frame) {
    const std::string name =
        fmt::format("{}_{:09}{}", path_.stem().string(), frame.step, path_.extension().string());
    OutputFile file(path_.parent_path() / name);
    write_vtk(file, frame);
    file.commit();
    list({{"name", name}, {"time", frame.time}, {"step", frame.step}});
  }

 private:
  /// One small write over the closing brackets, which a kill cannot split. A long index costs no more.
  void list(const nlohmann::json& file) {
    std::fstream index(index_, std::ios::in | std::ios::out | std::ios::binary);
    index.seekp(-2, std::ios::end) << (is_empty_ ? "" : ",") + file.dump() + "]}" << std::flush;
    if (!index) refuse_to_write(index_);
    is_empty_ = false;
  }

  std::filesystem::path path_, index_;
  bool is_empty_ = true;
};

}  // namespace

class Trajectory::Impl {
 public:
  Impl(const std::filesystem::path& path, std::uint64_t first_step) : write_(frame_writer_for(path)) {
    if (write_ == nullptr)
      throw Error(path.string() +
                  ": a trajectory's name must end in .xyz, .extxyz, .dump, .lammpstrj or .vtk");
    if (write_ == write_vtk) {
      series_.emplace(path, first_step);
    } else {
      file_.emplace(path, OutputFile::Growing{bytes_before(first_step, path, write_ == write_lammps_dump)});
    }
  }

  void add(const FrameView& frame) {
    check_column_lengths(frame.balls);
    if (series_) return series_->add(frame);
    write_(*file_, frame);
    file_->flush();
  }

 private:
  FrameWriter write_;
  std::optional<OutputFile> file_;
  std::optional<VtkSeries> series_;
};

Trajectory::Trajectory(const std::filesystem::path& path, std::uint64_t first_step)
    : impl_(std::make_unique<Impl>(path, first_step)) {}
Trajectory::Trajectory(Trajectory&&) noexcept = default;
Trajectory& Trajectory::operator=(Trajectory&&) noexcept = default;
Trajectory::~Trajectory() = default;

void Trajectory::add(const Balls& balls, const Domain& domain, std::uint64_t step, double time) {
  const parallel::StandardFloatMode float_mode;
  impl_->add({balls, domain, step, time});
}

}  // namespace carom::io
