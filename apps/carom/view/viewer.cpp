#include "view/viewer.hpp"

#include "carom/error.hpp"
#include "io/stream/output_file.hpp"
#include "io/stream/text.hpp"
#include "report.hpp"
#include "view/page.hpp"
#include "view/page_reader.hpp"
#include "view/picture.hpp"

namespace carom::command {

void Viewer::check_extension(const std::string& path) {
  const std::string name = io::lowered(path);
  if (!is_picture(path) && !name.ends_with(".html") && !name.ends_with(".htm"))
    throw Error(path + ": a view's name must end in .html or .png");
}

bool Viewer::is_picture(const std::string& path) { return io::lowered(path).ends_with(".png"); }

io::CutSteps Viewer::keep_frames_before(std::uint64_t step) {
  io::CutSteps cut;
  std::error_code missing;
  if (is_picture(path_) || !io::is_replaceable(path_) || std::filesystem::file_size(path_, missing) == 0 ||
      missing)
    return cut;
  Reel::Saved saved = read_page(path_);
  for (const Reel::Frame& frame : saved.frames) cut.add(frame.step.value_or(0), step);
  reel_ = Reel(std::move(saved), step);
  return cut;
}

void Viewer::save_progress() {
  if (is_picture(path_) || reel_.frames().empty() || since_saved_.seconds() < 10 * seconds_to_save_) return;
  since_saved_.lap();
  write_page(path_, backdrop_, reel_);
  seconds_to_save_ = since_saved_.lap();
}

void Viewer::add(Take take) {
  if (!take.links && backdrop_.look.network.value_or(Network::contacts) != Network::contacts)
    throw Error(
        "a file of balls has no forces or bonds to show; view a checkpoint, or give carom run --view");
  if (held_) reel_.pass_over();
  held_.reset();
  if (is_picture(path_) || !reel_.wants_next()) {
    held_ = std::move(take);
  } else {
    reel_.add(Shot(std::move(take)));
  }
}

void Viewer::finish() {
  if (held_) {
    const Shot last(std::move(*held_));
    if (is_picture(path_)) return write_picture(path_, backdrop_, last);
    reel_.add(last);
  }
  if (reel_.frames().empty()) throw Error(path_ + ": there is no frame to show");
  write_page(path_, backdrop_, reel_);
  print_notes(reel_.notes());
}

}  // namespace carom::command
