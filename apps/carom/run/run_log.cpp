#include "run/run_log.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "io/results/log_columns.hpp"
#include "io/stream/input_file.hpp"
#include "io/stream/numbers.hpp"

namespace carom::command {
namespace {

std::string without_last_column(const std::string& line) { return line.substr(0, line.rfind(',')); }

/// The step, the balls and the contacts.
io::Fields counts_in(std::string_view row) {
  io::Fields fields = io::split(row, ',');
  fields.resize(3);
  return fields;
}

}  // namespace

LogRow::LogRow(const World& world) {
  for (const auto& [name, value] : io::log_columns(world)) {
    header += header.empty() ? name : ',' + name;
    text += (text.empty() ? "" : ",") + (value ? fmt::format("{}", *value) : "");
  }
}

void RunLog::check_extension(const std::string& path) {
  const std::string extension = io::lowered(std::filesystem::path(path).extension().string());
  constexpr std::array kOthers{".toml", ".npy", ".h5", ".html", ".png", ".gz", ".stl", ".obj"};
  if (std::ranges::count(kOthers, extension) > 0 || io::frame_writer_for(path) != nullptr)
    throw Error(fmt::format("{}: a log is plain CSV, and no {} file; choose a name that ends in .csv", path,
                            extension));
}

RunLog::RunLog(std::string path, const LogRow& first_row, std::optional<std::uint64_t> first_step,
               const Job& job)
    : path_(std::move(path)), header_(first_row.header) {
  if (!first_step || !io::is_replaceable(path_) || !std::filesystem::exists(path_)) return;
  io::InputFile earlier(path_, io::InputFile::Gzip::never);
  const std::optional<std::string_view> first = earlier.next_line();
  if (!first) return;
  lacks_last_column_ = *first == without_last_column(header_);
  if (*first != header_ && !lacks_last_column_)
    earlier.fail("this log has other columns, so the resumed run cannot add to it; choose another name");
  if (job.is_renumbered)
    earlier.fail(
        "the scene numbers its walls, pours or outlets otherwise than this log's columns do, so the resumed "
        "run cannot add to it; choose another name");
  if (earlier.line_has_end()) kept_bytes_ = earlier.offset();
  for (auto line = earlier.next_line(); line && earlier.line_has_end(); line = earlier.next_line()) {
    const std::optional<std::uint64_t> step = io::parse_whole(line->substr(0, line->find(',')));
    if (step == first_step && !job.has_changed && counts_in(*line) != counts_in(first_row.text))
      earlier.fail_here(
          "this row has other balls or contacts than the checkpoint, so the resumed run cannot add to it; "
          "choose another name");
    cut_.add(step.value_or(0), *first_step);
    if (step && step < first_step && cut_.last == 0) kept_bytes_ = earlier.offset();
  }
}

void RunLog::begin() {
  file_ = std::make_unique<io::OutputFile>(path_, io::OutputFile::Growing{kept_bytes_});
  if (kept_bytes_ == 0) file_->write((lacks_last_column_ ? without_last_column(header_) : header_) + '\n');
}

void RunLog::sync() { file_->commit(); }

void RunLog::add(const LogRow& row) {
  file_->write((lacks_last_column_ ? without_last_column(row.text) : row.text) + '\n');
  file_->flush();
}

}  // namespace carom::command
