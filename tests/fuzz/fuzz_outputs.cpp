// For libFuzzer: the files that a resumed run reads to add to them. Any must be taken up or give an Error.
#include "harness.hpp"
#include "run/run_log.hpp"
#include "view/page.hpp"
#include "view/page_reader.hpp"

namespace {

using namespace carom;

constexpr std::uint64_t kFirstStep = 2;

void take_up_page(std::string_view text) {
  const command::Reel reel(command::read_page(fuzz::as_file(text)), kFirstStep);
  if (!reel.frames().empty()) command::write_page("/dev/null", {}, reel);
}

void take_up_log(std::string_view text) {
  static const command::Job job{World({.threads = 1}), kFirstStep};
  static const command::LogRow row(job.world);
  const command::RunLog log(fuzz::as_file(text), row, kFirstStep, job);
}

void take_up_trajectory(std::string_view text) {
  const bool is_series = text.starts_with('{');
  std::filesystem::path path = fuzz::as_file_named(is_series               ? "run.vtk.series"
                                                   : text.starts_with('I') ? "run.dump"
                                                                           : "run.xyz",
                                                   text);
  io::FrameSink::at(is_series ? path.replace_extension() : path, kFirstStep);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  const std::string_view text = fuzz::text_of(bytes, size);
  const auto take_up = text.starts_with('<')   ? take_up_page
                       : text.starts_with('s') ? take_up_log
                                               : take_up_trajectory;
  fuzz::allowing_refusal([&] { take_up(text); });
  return 0;
}
