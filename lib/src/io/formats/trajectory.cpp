#include "carom/io/trajectory.hpp"

#include <fmt/format.h>

#include "carom/error.hpp"
#include "io/formats/ball_columns.hpp"
#include "io/formats/vtk_series.hpp"
#include "io/stream/input_file.hpp"
#include "io/stream/numbers.hpp"
#include "io/stream/text.hpp"
#include "parallel/float_mode.hpp"

namespace carom::io {
namespace {

/// The lines above a frame's rows, as carom writes them.
struct FrameHead {
  std::optional<std::uint64_t> step, rows;
  /// The line that names the columns. Empty if the frame is another program's.
  std::string columns;
};

FrameHead head_of_dump(const std::vector<std::string>& lines) {
  const bool is_ours = lines[0] == "ITEM: TIMESTEP" &&
                       (lines[8].starts_with("ITEM: ATOMS id x y z radius") ||
                        lines[8].starts_with("ITEM: ENTRIES batom1 batom2 width")) &&
                       !lines[8].ends_with(' ');
  return {parse_whole(lines[1]), parse_whole(lines[3]), is_ours ? lines[8] : ""};
}

FrameHead head_of_xyz(const std::vector<std::string>& lines) {
  const std::string& keys = lines[1];
  if (!keys.starts_with("step=") || keys.find("species:S:1:id:I:1:pos:R:3:radius:R:1") == std::string::npos)
    return {};
  return {parse_whole(keys.substr(5, keys.find(' ') - 5)), parse_whole(lines[0]), keys};
}

/// Frames of text, one after another in one file.
class FrameFile final : public FrameSink {
 public:
  FrameFile(const std::filesystem::path& path, std::optional<std::uint64_t> first_step, FrameWriter write)
      : path_(path), write_(write) {
    if (!first_step || !is_replaceable(path) || !std::filesystem::exists(path)) return;
    InputFile file(path, InputFile::Gzip::never);
    while (const std::optional<FrameHead> head = pass_frame(file)) {
      const auto has = [&](std::string_view column) {
        return head->columns.find(column) != std::string::npos;
      };
      has_every_column_ = has_every_column_ && has("omega") && has("frozen");
      cut_.add(head->step.value_or(0), *first_step);
      if (head->step < first_step && cut_.last == 0) {
        kept_bytes_ = file.offset();
        numbering_ = {has(kOwnIdColumn), has(kOwnTypeColumn)};
        is_empty_ = false;
      }
    }
  }

  bool has_every_column() const override { return has_every_column_; }

  void begin() override { file_.emplace(path_, OutputFile::Growing{kept_bytes_}); }

  void add(FrameView frame) override {
    // Frames with loads are for a viewer, which finds their balls by id from other files.
    if (frame.loads == nullptr) numbering_.admit(frame.balls, std::exchange(is_empty_, false));
    frame.numbering = numbering_;
    write_(*file_, frame);
    file_->flush();
  }

  void sync() override { file_->commit(); }

 private:
  /// Nothing where the file ends, or was cut short by a kill.
  std::optional<FrameHead> pass_frame(InputFile& file) const {
    const bool is_dump = write_ != write_xyz;
    const bool is_first = file.offset() == 0;
    std::vector<std::string> lines;
    while (lines.size() < (is_dump ? 9U : 2U)) {
      const std::optional<std::string_view> line = file.next_line();
      if (is_first && file.offset() > 0 && (!line || !file.line_has_end())) refuse_foreign_trajectory(path_);
      if (!line || !file.line_has_end()) return std::nullopt;
      lines.emplace_back(*line);
    }
    FrameHead head = is_dump ? head_of_dump(lines) : head_of_xyz(lines);
    if (!head.step || !head.rows || head.columns.empty()) refuse_foreign_trajectory(path_);
    for (std::uint64_t row = 0; row < *head.rows; ++row) {
      if (!file.next_line() || !file.line_has_end()) return std::nullopt;
    }
    return head;
  }

  std::filesystem::path path_;
  FrameWriter write_;
  std::uint64_t kept_bytes_ = 0;
  bool is_empty_ = true;
  bool has_every_column_ = true;
  LammpsNumbering numbering_;
  std::optional<OutputFile> file_;
};

}  // namespace

void refuse_foreign_trajectory(const std::filesystem::path& path) {
  throw Error(path.string() +
              ": this is no trajectory of carom's, so a resumed run cannot add to it; choose another name");
}

void FrameSink::check_name(const std::filesystem::path& path) {
  const FrameWriter write = frame_writer_for(path);
  if (write == nullptr || write == write_lammps_data)
    throw Error(path.string() + ": a trajectory's name must end in .xyz, .extxyz, .dump, .lammpstrj or .vtk");
  if (write == write_vtk) VtkSeries::check_name(path);
}

std::unique_ptr<FrameSink> FrameSink::at(const std::filesystem::path& path,
                                         std::optional<std::uint64_t> first_step) {
  check_name(path);
  return at(path, first_step, frame_writer_for(path));
}

std::unique_ptr<FrameSink> FrameSink::at(const std::filesystem::path& path,
                                         std::optional<std::uint64_t> first_step, FrameWriter write) {
  if (frame_writer_for(path) == write_vtk) return std::make_unique<VtkSeries>(path, first_step, write);
  return std::make_unique<FrameFile>(path, first_step, write);
}

struct Trajectory::Impl {
  std::unique_ptr<FrameSink> sink;
};

Trajectory::Trajectory(const std::filesystem::path& path, std::uint64_t first_step)
    : impl_(std::make_unique<Impl>(
          FrameSink::at(path, first_step > 0 ? std::optional(first_step) : std::nullopt))) {
  impl_->sink->begin();
}
Trajectory::Trajectory(Trajectory&&) noexcept = default;
Trajectory& Trajectory::operator=(Trajectory&&) noexcept = default;
Trajectory::~Trajectory() = default;

void Trajectory::add(const Balls& balls, const Domain& domain, std::uint64_t step, double time) {
  const parallel::StandardFloatMode float_mode;
  check_column_lengths(balls);
  impl_->sink->add({balls, domain, step, time});
}

void Trajectory::sync() { impl_->sink->sync(); }

}  // namespace carom::io
